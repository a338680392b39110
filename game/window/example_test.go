package window_test

import (
	"context"
	"image"
	"log"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/window"
	"github.com/diorama/diorama/system/render"
)

// Pixel art is drawn at a small resolution, which the window enlarges by whole numbers.
func ExampleRun() {
	g := game.New()
	display := render.DisplayOf(g.World())
	display.Resolution, display.PixelPerfect = image.Pt(320, 180), true
	if err := window.Run(g, window.Title("Desert")); err != nil {
		log.Fatal(err)
	}
}

// One program can serve a desktop and a server.
func ExampleAvailable() {
	g := game.New()
	var err error
	if window.Available() {
		err = window.Run(g)
	} else {
		err = g.Start(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}
