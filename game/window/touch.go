package window

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

// touchTracker follows the fingers on a browser's page, from its touch events. Ebitengine's own list will not do:
// it keeps a touch that the browser has cancelled, and misses one that begins and ends between two frames.
type touchTracker struct {
	current touchState   // the state that was last reported
	queue   []touchState // the states since, in order
}

// touchState is the fingers that are down after a touch event, oldest first, in screen pixels.
type touchState struct {
	down      []input.Touch
	cancelled bool // the browser has taken away the fingers that the event removed
	moved     bool // the event added and removed no finger
}

// update is called after each touch event with the fingers that are down, in any order. It retains the slice.
func (s *touchTracker) update(down []input.Touch, cancelled bool) {
	last := &s.current
	if len(s.queue) > 0 {
		last = &s.queue[len(s.queue)-1]
	}
	age := func(t input.Touch) uint { return uint(indexOfTouch(last.down, t.ID)) } // -1, for a new finger, becomes the greatest
	slices.SortStableFunc(down, func(a, b input.Touch) int { return cmp.Compare(age(a), age(b)) })
	next := touchState{down, cancelled, slices.EqualFunc(down, last.down, func(a, b input.Touch) bool { return a.ID == b.ID })}
	if len(s.queue) > 0 && last.moved && next.moved {
		*last = next
	} else {
		s.queue = append(s.queue, next)
	}
}

// takeFrame returns the states that this frame reports, in order, and makes the last of them current.
// It stops before a finger that landed in this frame is lifted, so that the shortest touch lasts a frame.
func (s *touchTracker) takeFrame() []touchState {
	before, n := s.current.down, 0
	for ; n < len(s.queue); n++ {
		next := s.queue[n]
		if slices.ContainsFunc(s.current.down, func(t input.Touch) bool { return indexOfTouch(next.down, t.ID) < 0 && indexOfTouch(before, t.ID) < 0 }) {
			break
		}
		s.current = next
	}
	frame := s.queue[:n]
	s.queue = s.queue[n:]
	return frame
}

func indexOfTouch(touches []input.Touch, id int) int {
	return slices.IndexFunc(touches, func(t input.Touch) bool { return t.ID == id })
}

// appendTouches appends touches to a list, with their positions converted.
func appendTouches(list, touches []input.Touch, convert func(mgl32.Vec2) mgl32.Vec2) []input.Touch {
	for _, t := range touches {
		list = append(list, input.Touch{ID: t.ID, Position: convert(t.Position)})
	}
	return list
}
