package navigation

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
)

// Followers that arrive form a ring round their target, starting on the side that they come from.
// Those just behind them flank: they walk round the outside of the ring until they find a gap.
const (
	// flankRange is how near the ring a follower must be to flank, in its own radii. At twice that, it forgets that it has flanked.
	flankRange = 6
	// flankLaps is how many times it could walk round the ring before it gives up and stands. Walls may keep it from the gaps that are left.
	flankLaps = 1.5
)

// flankFlags returns the crowd flag with which a follower that is near its target flanks, or 0 if it is to wait
// behind the others. It updates Flanked in the agent's Progress, so it must be called once a tick.
func (t *agentTick) flankFlags(stats *groupStats) crowd.Flags {
	p := &t.Progress
	ring := t.stop
	if t.group.TargetExtent > 0 {
		ring = spatial.Max(ring, t.group.TargetExtent+t.Radius)
	}
	hasGap := stats.arrivedRadii > 0 && stats.arrivedRadii+t.Radius < float32(math.Pi*ring)
	if !hasGap || t.remaining-t.stop > float32(flankRange*t.Radius) {
		return 0
	}
	if p.Flanked > float32(flankLaps*2*math.Pi*(ring+float32(2*t.Radius))) {
		if stats.targetMoved {
			p.Flanked = 0
		}
		return 0
	}
	if p.Flanked == 0 { // it turns away from where most of the ring is, and keeps to that side so as not to dither
		p.Flags.set(flanksLeft, t.target.Sub(t.at).Cross(stats.arrivedOffset) < 0)
	}
	if p.Flanked += t.stride; p.Flags&flanksLeft != 0 {
		return crowd.FlanksLeft
	}
	return crowd.FlanksRight
}

// isFlankingSolid reports whether a follower is on its way round a solid target. Its route must then
// be found again and again, so that it ends at the place on the solid that is nearest now.
func (t *agentTick) isFlankingSolid() bool {
	return t.group.TargetExtent > 0 && t.Progress.Flanked > 0 && t.Progress.Waited <= patience
}
