package window

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

func TestEveryTouchIsReportedInAFrame(t *testing.T) {
	type touches = []input.Touch
	at := func(id int, x float32) input.Touch { return input.Touch{ID: id, Position: mgl32.Vec2{x, 0}} }
	var s touchTracker
	for _, frame := range []struct {
		name        string
		events      []touches
		held, began touches
	}{
		{"a tap between frames", []touches{{at(0, 1)}, {at(0, 2)}, {}}, nil, touches{at(0, 2)}},
		{"the frame after it", nil, nil, nil},
		{"a finger lands", []touches{{at(7, 1)}}, nil, touches{at(7, 1)}},
		{"it moves, and another lands", []touches{{at(3, 5), at(7, 2)}}, touches{at(7, 2)}, touches{at(3, 5)}},
		{"both rest, oldest first", nil, touches{at(7, 2), at(3, 5)}, nil},
		{"one lifts and lands again with its ID", []touches{{at(3, 5)}, {at(3, 5), at(7, 9)}}, touches{at(3, 5)}, touches{at(7, 9)}},
		{"both lift", []touches{{}}, nil, nil},
	} {
		for _, down := range frame.events {
			s.update(down)
		}
		if !slices.Equal(s.held, frame.held) || !slices.Equal(s.began, frame.began) {
			t.Fatalf("%s: %v are held and %v new, want %v and %v", frame.name, s.held, s.began, frame.held, frame.began)
		}
		s.endFrame()
	}
}
