package window

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

// touchTracker follows the fingers on a browser's page, from its touch events. Ebitengine's own list will not do:
// it keeps a touch that the browser has cancelled, and misses one that begins and ends between two frames.
type touchTracker struct {
	held   []input.Touch // touches already reported in a frame and still down, oldest first
	began  []input.Touch // touches begun since the last frame, even if they have already ended
	latest []input.Touch // the fingers that were down after the latest event
}

// update is called after each touch event with the fingers that are down, in screen pixels. It retains the slice.
func (s *touchTracker) update(down []input.Touch) {
	s.latest, s.held = down, stillDown(s.held, down)
	for _, t := range down {
		if i := indexOfTouch(s.held, t.ID); i >= 0 {
			s.held[i] = t
		} else if i := indexOfTouch(s.began, t.ID); i >= 0 {
			s.began[i] = t
		} else {
			s.began = append(s.began, t)
		}
	}
}

// endFrame is called once a frame has reported the new touches. Those that are still down become held.
func (s *touchTracker) endFrame() {
	s.held, s.began = append(s.held, stillDown(s.began, s.latest)...), s.began[:0]
}

// stillDown removes, in place, the touches whose IDs are not in down.
func stillDown(touches, down []input.Touch) []input.Touch {
	return slices.DeleteFunc(touches, func(t input.Touch) bool { return indexOfTouch(down, t.ID) < 0 })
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
