package window

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/input"
)

func TestEveryControlIsMappedOnce(t *testing.T) {
	mapped := slices.Concat(mouseButtons[:], padButtons[:], []input.Control{"Touch", "WheelUp", "WheelDown"}) // input derives these three
	for _, axis := range padAxes {
		mapped = append(mapped, axis.negative, axis.positive)
	}
	for key := range ebiten.KeyMax + 1 {
		if c, known := keyControl(key); known {
			mapped = append(mapped, c)
		}
	}
	if slices.Sort(mapped); !slices.Equal(mapped, input.Controls()) {
		t.Errorf("the window maps\n%q\nand input has\n%q", mapped, input.Controls())
	}
}

func TestAGamepadKeepsItsNumber(t *testing.T) {
	type ids = []ebiten.GamepadID
	const free = -1
	for name, c := range map[string]struct {
		frames []ids
		want   ids
	}{
		"in the order of arrival":     {[]ids{{7}, {0, 7}}, ids{7, 0}},
		"when another leaves":         {[]ids{{0, 1}, {1}}, ids{free, 1}},
		"and a newcomer fills a gap":  {[]ids{{4, 5, 6}, {4, 6}, {4, 6, 9}}, ids{4, 9, 6}},
		"and one too many is ignored": {[]ids{{0, 1, 2, 3, 4, 5, 6, 7, 8}}, ids{0, 1, 2, 3, 4, 5, 6, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			var got, want gamepadSlots
			for _, plugged := range c.frames {
				got.assign(plugged)
			}
			for i, id := range c.want {
				if id != free {
					want[i] = gamepadSlot{id, true}
				}
			}
			if got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
