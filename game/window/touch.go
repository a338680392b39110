package window

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/input"
)

// touchScreen follows the fingers on a page from its touch events. Ebitengine's own list will not do:
// it keeps a touch that the browser has cancelled, and misses one that begins and ends between two frames.
type touchScreen struct {
	held    []input.Touch // those that a frame has reported, and that are still down; oldest first
	fresh   []input.Touch // those that have begun since the latest frame, even if they have ended
	current []input.Touch // those of the latest event
}

// update takes the fingers that are down after a touch event, in the screen's pixels, and keeps the slice.
func (s *touchScreen) update(down []input.Touch) {
	s.current, s.held = down, stillDown(s.held, down)
	for _, t := range down {
		if i := indexOfTouch(s.held, t.ID); i >= 0 {
			s.held[i] = t
		} else if i := indexOfTouch(s.fresh, t.ID); i >= 0 {
			s.fresh[i] = t
		} else {
			s.fresh = append(s.fresh, t)
		}
	}
}

// endFrame notes that a frame has reported the fresh touches.
func (s *touchScreen) endFrame() {
	s.held, s.fresh = append(s.held, stillDown(s.fresh, s.current)...), s.fresh[:0]
}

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
