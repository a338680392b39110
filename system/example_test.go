package system_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func ExampleEach() {
	type Regeneration struct{ Points int }
	type healing struct {
		Health       []Health
		Regeneration []Regeneration `cache:"read"`
		_            []Frozen       `cache:"without"`
	}
	heal := system.Each("heal", func(_ system.Computation, h healing) {
		for i, r := range h.Regeneration {
			h.Health[i].Points += r.Points
		}
	})

	g := game.New(game.Scenes(scene.New("cave", scene.Systems(heal), scene.Entity(entity.Name("troll"), Health{10}, Regeneration{2}))))
	if err := g.Step(3); err != nil {
		log.Fatal(err)
	}
	troll, _ := g.World().Named("troll")
	fmt.Println(entity.Get[Health](g.World(), troll).Points)
	// Output: 16
}

func ExampleOn() {
	type Tally struct{ Total int }
	tally := system.New("tally", func(c *system.Context) error {
		state := system.State[Tally](c)
		system.On(c, func(d Damage) { state.Total += d.Points })
		system.On(c, func(e system.Computation) { fmt.Println("tick", e.Tick, "total", state.Total) }, system.Every(2))
		return nil
	})

	g := game.New(game.Scenes(scene.New("arena", scene.Systems(tally))))
	if err := eventbus.Post(g.EventBus(), Damage{Points: 7}); err != nil {
		log.Fatal(err)
	}
	if err := g.Step(4); err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 2 total 7
	// tick 4 total 7
}

func ExampleCache_OnEnter() {
	greet := system.New("greet", func(c *system.Context) error {
		cache := system.NewCache[struct{ Health []Health }](c)
		cache.OnEnter(func(id entity.ID) { fmt.Println("hello,", c.World().Name(id)) })
		cache.OnLeave(func(id entity.ID) { fmt.Println("goodbye,", c.World().Name(id)) })
		return nil
	})

	g := game.New(game.Scenes(scene.New("cave", scene.Systems(greet), scene.Entity(entity.Name("bat"), Health{1}))))
	bat, _ := g.World().Named("bat")
	if err := g.RemoveEntity(bat); err != nil {
		log.Fatal(err)
	}
	// Output:
	// hello, bat
	// goodbye, bat
}
