// E2e is the program that this folder's tests run in a real window and in a browser.
// It prints a line for each input event that its game receives. The tests need Xvfb,
// xdotool and Chromium, so they are built only with a tag:
//
//	go test -tags e2e ./game/window/internal/e2e
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

func main() {
	bare := flag.Bool("bare", false, "draw nothing, which is quick, and give the function keys no meaning")
	effects := flag.Bool("effects", false, "show the grid of effects, and print the faults of its assets")
	typing := flag.Bool("typing", false, "show a text field and touch controls, and print what is typed")
	flag.Parse()
	log.SetOutput(os.Stdout)
	g, err := showcase()
	printEvents(g)
	switch {
	case *effects:
		g, err = effectGrid(true)
		render.DisplayOf(g.World()).OnAssetError = func(err error) { fmt.Println("asset:", err) }
		fmt.Println("effects")
	case *typing:
		err = errors.Join(err, showTextField(g))
	case *bare:
		err = errors.Join(err, g.DeactivateScene(day))
	default:
		bindFunctionKeys(g)
	}
	if err == nil {
		err = window.Run(g, window.Title("Showcase"), window.Size(640, 360))
	}
	fmt.Println("ended:", err)
	if err != nil {
		os.Exit(1)
	}
	fmt.Println("again:", window.Run(g))
}

// printEvents prints the lines that the tests wait for, with "running" every 20 ticks as a heartbeat.
func printEvents(g *game.Game) {
	bus, state := g.EventBus(), input.Of(g.World())
	eventbus.Subscribe(bus, func(e input.ControlPressed) { fmt.Println("control", e.Control, e.Pad) })
	eventbus.Subscribe(bus, func(e input.Pressed) { fmt.Printf("pressed %s at %.0f\n", e.Action, e.Cursor) })
	eventbus.Subscribe(bus, func(e input.Released) { fmt.Println("released", e.Action) })
	eventbus.Subscribe(bus, func(e input.FocusChanged) { fmt.Printf("%+v\n", e) })
	eventbus.Subscribe(bus, func(e system.Computation) {
		if e.Tick%20 == 1 {
			fmt.Println("running")
		}
		if state.Wheel.Len() > 0 {
			fmt.Printf("wheel %d %d\n", int(state.Wheel[0]), int(state.Wheel[1]))
		}
	})
}

// bindFunctionKeys makes F2 play a sound, F3 fail the game, F4 stop it, and F6 use files that are missing.
func bindFunctionKeys(g *game.Game) {
	eventbus.Subscribe(g.EventBus(), func(e input.ControlPressed) {
		switch e.Control {
		case "F2":
			eventbus.Publish(g.EventBus(), sound.Play{File: "hum.wav", Loop: true})
		case "F6":
			_, _ = g.Spawn(day, transform.Transform2d{}, render.Sprite{Image: "gone.png"}, render.Text{Value: "?", Font: "gone.ttf"})
			eventbus.Publish(g.EventBus(), sound.Play{File: "gone.ogg"})
		case "F3":
			panic(errors.New("the game broke"))
		case "F4":
			go func() {
				g.Do(func() { fmt.Println("saved") })
				g.Stop()
			}()
		}
	})
}
