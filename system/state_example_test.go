package system_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// A restart zeroes the scene's state, and leaves the pointer to it good.
func ExampleState() {
	type Waves struct{ Sent int }
	waves := system.New("waves", func(c *system.Context) error {
		state := system.State[Waves](c)
		system.On(c, func(system.Computation) {
			state.Sent++
			fmt.Println("wave", state.Sent)
		}, system.Every(60))
		return nil
	})

	g := game.New(game.Scenes(scene.New("siege", scene.Systems(waves))))
	if err := g.Step(120); err != nil {
		log.Fatal(err)
	}
	if err := g.RestartScene("siege"); err != nil {
		log.Fatal(err)
	}
	if err := g.Step(60); err != nil {
		log.Fatal(err)
	}
	// Output:
	// wave 1
	// wave 2
	// wave 1
}
