package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/input"
)

// keyControl returns a key's name, which is Ebitengine's own, and whether games know it.
func keyControl(k ebiten.Key) (input.Control, bool) {
	c := input.Control(k.String())
	return c, c.Valid()
}

// These tables are never written.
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
	padAxes = [...]struct{ negative, positive input.Control }{
		ebiten.StandardGamepadAxisLeftStickHorizontal:  {"PadLeftStickLeft", "PadLeftStickRight"},
		ebiten.StandardGamepadAxisLeftStickVertical:    {"PadLeftStickUp", "PadLeftStickDown"},
		ebiten.StandardGamepadAxisRightStickHorizontal: {"PadRightStickLeft", "PadRightStickRight"},
		ebiten.StandardGamepadAxisRightStickVertical:   {"PadRightStickUp", "PadRightStickDown"},
	}
)
