package main

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// showTextField replaces the showcase with a text field in the middle of the screen and touch controls, and prints what they do.
func showTextField(g *game.Game) error {
	bus, state, typing := g.EventBus(), input.Of(g.World()), false
	eventbus.Subscribe(bus, func(e ui.Changed) { fmt.Printf("changed %q\n", e.Text) })
	eventbus.Subscribe(bus, func(e ui.Submitted) { fmt.Printf("submitted %q\n", e.Text) })
	eventbus.Subscribe(bus, func(e input.Typed) {
		if e.Kind == input.TypedComposition {
			fmt.Printf("composing %q\n", e.Text)
		}
	})
	eventbus.Subscribe(bus, func(system.Computation) {
		if _, requested := state.TextRequested(); requested != typing {
			typing = requested
			fmt.Println("typing", typing)
		}
	})
	form := scene.New("form", scene.Systems(render.System()), ui.Menu(ui.TouchControls("jump"), ui.TextField("", "")))
	return errors.Join(g.AddScene(form), g.SwitchScene(day, "form"))
}
