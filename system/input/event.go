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
	Cursor mgl32.Vec2 // where it was at that moment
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
