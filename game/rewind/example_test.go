package rewind_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rewind"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// While Backspace is held, the game runs backwards at twice its speed.
func Example() {
	g := game.New()
	history, err := rewind.New(g, 300)
	if err != nil {
		log.Fatal(err)
	}
	rewinder := system.New("rewind", func(c *system.Context) error {
		afterTick := func() {
			if input.Of(c.World()).Player(1).Down("cancel") {
				c.Fail(history.Back(2))
			} else {
				c.Fail(history.Mark())
			}
		}
		system.On(c, func(system.Computation) { g.Do(afterTick) })
		return nil
	})

	check(input.Install(g.Stage))
	check(g.Install(rewinder))
	check(g.Step(100))
	check(eventbus.Post(g.EventBus(), input.Injected{Name: "Backspace", Value: 1}))
	check(g.Step(10))
	fmt.Println("tick", g.Engine().Tick())
	// Output: tick 80
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
