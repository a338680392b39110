package ability_test

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
)

func Example() {
	g := game.New()
	bus := g.EventBus()
	eventbus.Subscribe(bus, func(e ability.Used) { fmt.Println(g.Engine().Tick(), "used", e.Ability) })
	eventbus.Subscribe(bus, func(e ability.Refused) { fmt.Println(g.Engine().Tick(), "refused:", e.Reason) })
	eventbus.Subscribe(bus, func(ability.Ready) { fmt.Println(g.Engine().Tick(), "ready") })

	hero, err := g.AddEntity(ability.Abilities{{Name: "dash", Cooldown: 30}})
	dash := ability.Trigger{Entity: hero, Ability: "dash"}
	fmt.Println(errors.Join(err,
		g.AddScene(scene.New("dunes")), g.AddSystem("dunes", ability.System()), g.Enter("dunes", hero), g.ActivateScene("dunes"),
		eventbus.Post(bus, dash), g.Step(10),
		eventbus.Post(bus, dash), g.Step(50)))
	// Output:
	// 1 used dash
	// 11 refused: cooling
	// 31 ready
	// <nil>
}

func ExampleTimers() {
	type Wave struct{ Size int }
	waves := system.New("waves", func(c *system.Context) error {
		timers := ability.NewTimers[Wave](c)
		system.On(c, func(e Wave) {
			fmt.Println("tick", c.Ticks(), "brings", e.Size)
			_, err := timers.After(0, 100, Wave{2 * e.Size})
			c.Fail(err)
		})
		_, err := timers.After(0, 10, Wave{3})
		return err
	})

	fmt.Println(game.New(game.Scenes(scene.New("siege", scene.Systems(ability.System(), waves)))).Step(250))
	// Output:
	// tick 10 brings 3
	// tick 110 brings 6
	// tick 210 brings 12
	// <nil>
}
