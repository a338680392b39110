package input

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
)

// A back end posts the events in this file in answer to a platform.Window. Like all input,
// they arrive at the start of a tick, and recordings replay them. The runtime keeps no record of them.

// CloseRequested is posted in place of closing a desktop window, while the platform.Window has Unsaved set.
// The game may ask the player, and calls its Stop to close.
type CloseRequested struct{}

// WindowChanged is posted when the game enters or leaves fullscreen, or captures or loses the cursor, whoever caused that.
// A game starts with neither.
type WindowChanged struct{ Fullscreen, Captured bool }

// MouseMotion is posted when the mouse moves while the cursor is captured. A tick may get several.
type MouseMotion struct {
	// Delta is in the logical screen's pixels, with Y down.
	Delta mgl32.Vec2
}

// declareWindowEvents lets a game with no handlers for these events still read a recording that has them.
func declareWindowEvents(bus *eventbus.Bus) {
	eventbus.Of[CloseRequested](bus)
	eventbus.Of[WindowChanged](bus)
	eventbus.Of[MouseMotion](bus)
}
