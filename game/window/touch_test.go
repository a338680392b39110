package window

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

func TestEveryTouchIsReportedInOrder(t *testing.T) {
	type touches = []input.Touch
	at := func(id int, x float32) input.Touch { return input.Touch{ID: id, Position: mgl32.Vec2{x, 0}} }
	var s touchTracker
	for _, frame := range []struct {
		name         string
		events, want []touches
	}{
		{"a tap between frames keeps where it landed", []touches{{at(0, 1)}, {at(0, 2)}, {at(0, 3)}, {}}, []touches{{at(0, 1)}, {at(0, 3)}}},
		{"and is lifted in the next frame", nil, []touches{{}}},
		{"a finger lands", []touches{{at(7, 1)}}, []touches{{at(7, 1)}}},
		{"it moves, and another lands, oldest first", []touches{{at(3, 5), at(7, 2)}}, []touches{{at(7, 2), at(3, 5)}}},
		{"both rest", nil, nil},
		{"one lifts and lands again with its ID", []touches{{at(3, 5)}, {at(7, 9), at(3, 5)}}, []touches{{at(3, 5)}, {at(3, 5), at(7, 9)}}},
		{"both lift", []touches{{}}, []touches{{}}},
	} {
		for _, down := range frame.events {
			s.update(down, false)
		}
		got := s.takeFrame()
		if !slices.EqualFunc(got, frame.want, func(s touchState, want touches) bool { return slices.Equal(s.down, want) }) {
			t.Fatalf("%s: the frame reports %v, want %v", frame.name, got, frame.want)
		}
	}
}
