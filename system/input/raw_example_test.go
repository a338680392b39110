package input_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func ExampleRawControl_Claim() {
	cutscene := system.New("cutscene", func(c *system.Context) error {
		system.On(c, func(e input.RawControl) {
			if e.Phase == input.ControlDown && e.Is("confirm") && !e.Claimed() {
				e.Claim() // so PadSouth does not also jump
				fmt.Println("skipped")
			}
		})
		return nil
	})
	g := game.New()
	err := errors.Join(input.Install(g.Stage), g.Install(cutscene), eventbus.Post(g.EventBus(), input.Injected{Name: "PadSouth", Value: 1}), g.Step(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("jumps:", input.Of(g.World()).Player(1).Down("jump"))
	// Output:
	// skipped
	// jumps: false
}
