package rollback

import (
	"math"

	"github.com/diorama/diorama/internal/gamestate"
)

const (
	// paceGain is the change of speed for each tick by which a peer is out of step. A clock that is 1% fast
	// then settles half a tick ahead, and the correction is slow enough not to overshoot at a second's round trip.
	paceGain = 0.02
	// maxPaceChange keeps a correction from being seen as slow or fast motion.
	maxPaceChange = 0.1
	// catchUpBeyond is how many ticks a peer may be behind before it runs extra ticks, and not just a faster clock.
	catchUpBeyond = 8
	// maxExtraTicks is the most extra ticks in a frame, so that catching up never freezes the window.
	maxExtraTicks = 8
)

// pacer keeps a peer in step with the others, by setting the speed of the game's clock.
type pacer struct {
	clock *gamestate.Clock
	// drift adds up the changes of speed under Game.Step, which has no clock to change.
	// Each time it comes to a whole tick, one is skipped or added.
	drift     float64
	lastFrame uint64 // the latest frame that had extra ticks
}

// ticksDue returns how many ticks to run for this tick of the clock, for a peer that is ahead by some ticks.
func (p *pacer) ticksDue(ahead float64) int {
	change := min(max(-paceGain*ahead, -maxPaceChange), maxPaceChange)
	p.clock.Speed = 1 + change
	due, frame := 1, p.clock.Frame
	if frame == 0 {
		var whole float64
		whole, p.drift = math.Modf(p.drift + change)
		due += int(whole)
	}
	if ahead < -catchUpBeyond && (frame == 0 || frame != p.lastFrame) {
		p.lastFrame = frame
		due += int(min(-ahead-catchUpBeyond/2, maxExtraTicks))
	}
	return due
}
