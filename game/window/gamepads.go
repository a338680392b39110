package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/input"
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
