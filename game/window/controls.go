package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/input"
)

// How Ebitengine's keys, buttons, axes and gamepads are named and numbered for package input. The inputPoller uses these.

// keyControl returns the input.Control for a key, and whether the input package has one. The two packages name keys alike.
func keyControl(k ebiten.Key) (input.Control, bool) {
	c := input.Control(k.String())
	return c, c.Valid()
}

// These read-only tables map Ebitengine's mouse buttons, gamepad buttons and gamepad axes to controls.
var (
	mouseButtons = [...]input.Control{
		ebiten.MouseButtonLeft:   "MouseLeft",
		ebiten.MouseButtonMiddle: "MouseMiddle",
		ebiten.MouseButtonRight:  "MouseRight",
		ebiten.MouseButton3:      "MouseBack",
		ebiten.MouseButton4:      "MouseForward",
	}
	padButtons = [...]input.Control{
		ebiten.StandardGamepadButtonRightBottom:      "PadSouth",
		ebiten.StandardGamepadButtonRightRight:       "PadEast",
		ebiten.StandardGamepadButtonRightLeft:        "PadWest",
		ebiten.StandardGamepadButtonRightTop:         "PadNorth",
		ebiten.StandardGamepadButtonFrontTopLeft:     "PadLeftShoulder",
		ebiten.StandardGamepadButtonFrontTopRight:    "PadRightShoulder",
		ebiten.StandardGamepadButtonFrontBottomLeft:  "PadLeftTrigger",
		ebiten.StandardGamepadButtonFrontBottomRight: "PadRightTrigger",
		ebiten.StandardGamepadButtonCenterLeft:       "PadSelect",
		ebiten.StandardGamepadButtonCenterRight:      "PadStart",
		ebiten.StandardGamepadButtonCenterCenter:     "PadHome",
		ebiten.StandardGamepadButtonLeftStick:        "PadLeftStick",
		ebiten.StandardGamepadButtonRightStick:       "PadRightStick",
		ebiten.StandardGamepadButtonLeftTop:          "PadUp",
		ebiten.StandardGamepadButtonLeftBottom:       "PadDown",
		ebiten.StandardGamepadButtonLeftLeft:         "PadLeft",
		ebiten.StandardGamepadButtonLeftRight:        "PadRight",
	}
	// An axis is two controls, one for each direction.
	padAxes = [...]struct{ negative, positive input.Control }{
		ebiten.StandardGamepadAxisLeftStickHorizontal:  {"PadLeftStickLeft", "PadLeftStickRight"},
		ebiten.StandardGamepadAxisLeftStickVertical:    {"PadLeftStickUp", "PadLeftStickDown"},
		ebiten.StandardGamepadAxisRightStickHorizontal: {"PadRightStickLeft", "PadRightStickRight"},
		ebiten.StandardGamepadAxisRightStickVertical:   {"PadRightStickUp", "PadRightStickDown"},
	}
)

// gamepadSlots gives each gamepad a stable number: slot i holds the game's pad i+1.
// A gamepad takes the lowest free slot, and keeps it until it is unplugged.
type gamepadSlots [input.MaxPlayers]gamepadSlot

type gamepadSlot struct {
	id       ebiten.GamepadID
	occupied bool
}

// assign frees the slots of the gamepads that have gone, and gives each new gamepad a slot if one is free.
func (s *gamepadSlots) assign(connected []ebiten.GamepadID) {
	for i := range s {
		if !slices.Contains(connected, s[i].id) {
			s[i] = gamepadSlot{}
		}
	}
	for _, id := range connected {
		if free := slices.Index(s[:], gamepadSlot{}); free >= 0 && !slices.Contains(s[:], gamepadSlot{id, true}) {
			s[free] = gamepadSlot{id, true}
		}
	}
}
