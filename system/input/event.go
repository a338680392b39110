package input

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
)

// Pressed is published to every running scene when a player's action goes down:
// once for each press, in order, as the tick's Input phase begins.
type Pressed struct {
	Action string
	Player int
	Cursor mgl32.Vec2 // where the cursor was at that moment
}

// Released is [Pressed] for an action that comes up.
type Released Pressed

// ControlPressed is published when a control goes down, bound or not. A menu that rebinds actions waits for it.
type ControlPressed struct {
	Control Control
	Pad     int // from 1; 0 unless the control is a gamepad's
}

// Acted is emitted by [System], in its scene, when an action of a [Controller]
// goes down or comes up, whether a player or code drives it.
type Acted struct {
	Entity entity.ID
	Action string
	Down   bool
}

// FocusChanged is the event that a back end posts when the game's window or page gains or loses the
// keyboard focus, and when it is hidden or shown. A game that pauses when the player leaves waits for !Focused.
//
// Like all input it arrives at the start of a tick, and recordings replay it. A game starts visible
// and not yet focused, and the runtime keeps no record of either, so a restore or a load changes neither.
type FocusChanged struct {
	// Focused is true while keys and gamepads reach the game.
	Focused bool
	// Hidden is true while the window is minimised or the page's tab is in the background. Focused is then false.
	Hidden bool
}
