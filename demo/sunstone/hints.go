package sunstone

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// The hints that are not on a sign.
const (
	titleHint    = "Up and Down choose. Enter confirms."
	controlsHint = "Arrows run    Space jumps    X throws\nC drinks    R rewinds    Up opens doors"
)

// hints rewords each text that names keys. The keyboard's wording is the key, since that is what the maps and old saves hold.
var hints = map[string]struct{ gamepad, touch string }{
	titleHint: {"Up and Down choose. A confirms.", "Tap a button to choose."},
	controlsHint: {
		"The stick runs    A jumps    X throws\nY drinks    LB rewinds    Up opens doors",
		"The stick runs. Push it up to open a door,\nand down to drop through a plank.",
	},
	"The arrow keys run. Find the Sunstone!": {"The stick runs. Find the Sunstone!", "The stick runs. Find the Sunstone!"},
	"Space jumps. Hold it to go higher.":     {"A jumps. Hold it to go higher.", "Tap Jump, or hold it to go higher."},
	"X throws a stone. Heaps never run out.": {"X throws a stone. Heaps never run out.", "Tap Throw. Heaps of stones never run out."},
	"Missed? Hold R to turn back time.":      {"Missed? Hold LB to turn back time.", "Missed? Hold Rewind to turn back time."},
	"Escape pauses, and lets you save.":      {"Start pauses, and lets you save.", "Tap II to pause, and to save."},
	"Hurt? C drinks a flask of water.":       {"Hurt? Y drinks a flask of water.", "Hurt? Tap Drink for a flask of water."},
	"Up lays the Sunstone on this altar.":    {"Up lays the Sunstone on this altar.", "Push the stick up to lay the Sunstone here."},
	"Up opens a door.":                       {"Up opens a door.", "Push the stick up to open a door."},
	"Hold Up to throw high.":                 {"Hold Up to throw high.", "Hold the stick up to throw high."},
	"Down drops through a plank.":            {"Down drops through a plank.", "Push the stick down to drop through a plank."},
}

// hint returns a text in the wording for the device that the player last used.
func hint(c *system.Context, text string) string {
	switch wording, namesKeys := hints[text]; {
	case namesKeys && uses(c, input.DeviceGamepad):
		return wording.gamepad
	case namesKeys && uses(c, input.DeviceTouch):
		return wording.touch
	}
	return text
}

func uses(c *system.Context, d input.Device) bool { return input.Of(c.World()).LastDevice == d }
