package input

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// blockedTicks is the Ticks of a [rawControl] that is claimed only by [RawDone.Block].
const blockedTicks = -1

// Block keeps all input from the game for this tick, as a modal dialog does. Call it in every tick for as long as that lasts.
// The game sees what it held released, and hears of no press or turn of the wheel. Only the cursor and [RawDone.Hold] still work.
//
// A control that is still held when the blocking ends is down again, with no press event. A finger stays claimed until it lifts.
func (e RawDone) Block() {
	s := e.tracker.orScratch()
	for _, l := range s.appendRawLevels(make([]Level, 0, 4*MaxActive)) {
		if s.rawControl(string(l.Control), l.Pad) == nil { // a stick that is tilted too little to be down
			s.Raw.Controls = append(s.Raw.Controls, rawControl{Name: string(l.Control), Pad: l.Pad})
		}
		if c := s.rawControl(string(l.Control), l.Pad); !c.Claimed {
			s.claim(c)
			c.Ticks = blockedTicks
		}
	}
	for _, t := range s.Touches {
		s.Raw.ClaimedFingers, s.dirty = append(s.Raw.ClaimedFingers, t.ID), true
	}
	s.Touches, s.Turned = slices.DeleteFunc(s.Touches, s.fingerClaimed), mgl32.Vec2{}
	s.dropPresses(0)
}

// unblock ends the claims that Block made in the last tick, and reports whether there were any.
func (s tracker) unblock() (found bool) {
	for i := range s.Raw.Controls {
		if c := &s.Raw.Controls[i]; c.Ticks == blockedTicks {
			c.Claimed, c.Ticks, found = false, 0, true
		}
	}
	return found
}
