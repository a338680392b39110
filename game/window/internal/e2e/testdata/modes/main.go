// Modes changes its window and its settings at a key, and prints what it hears.
package main

import (
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
	"github.com/diorama/diorama/system/render"
)

var count = settings.NewKey("count", 0)

func main() {
	g := game.New(
		settings.Open("modes", settings.OnError(func(err error) { fmt.Println(err) })),
		game.Setup(func(g *game.Game) error { return input.Install(g.Stage) }))
	w, bus := g.World(), g.EventBus()
	win := platform.WindowOf(w)
	fmt.Println("count", count.Get(w))
	eventbus.Subscribe(bus, func(e input.WindowChanged) { fmt.Printf("%+v\n", e) })
	eventbus.Subscribe(bus, func(e input.MouseMotion) { fmt.Printf("motion %.0f at %.0f\n", e.Delta, input.Of(w).Cursor) })
	eventbus.Subscribe(bus, func(input.CloseRequested) { fmt.Println("close requested") })
	eventbus.Subscribe(bus, func(e system.Computation) {
		if e.Tick%20 == 1 {
			fmt.Printf("running %+v at %v\n", *win, render.DisplayOf(w).Size())
		}
	})
	eventbus.Subscribe(bus, func(e input.ControlPressed) {
		switch e.Control {
		case "F":
			win.Fullscreen = !win.Fullscreen
		case "V":
			win.Cursor = platform.CursorVisible
		case "H":
			win.Cursor = platform.CursorHidden
		case "C":
			win.Cursor = platform.CursorCaptured
		case "U":
			win.Unsaved = !win.Unsaved
		case "P":
			g.Engine().Pause()
		case "X":
			panic("the game broke")
		case "Q", "S":
			for range 1000 {
				_ = count.Set(w, count.Get(w)+1)
			}
			if e.Control == "Q" {
				g.Stop()
			}
		}
		fmt.Println("control", e.Control)
	})
	fmt.Println("ended:", window.Run(g, window.Size(320, 180)))
}
