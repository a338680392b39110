package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// A slow solid that moves into the body is handled by depenetration. A fast one moved so far in the tick that it may have passed
// the body's centre, or the whole body, so it is swept instead. This file does that for one solidGroup at a time: the solids that
// share a displacement, as the colliders of one vehicle do. The body's SafeStep is the longest move that needs no sweep.

// push is the fast move of a solidGroup that may have run into the body.
type push struct {
	Paths
	displacement spatial.Vec64 // the group's
	solid        entity.ID     // one of the group
}

func (c *Controller) pushOf(solid entity.ID) push {
	motion := c.motionOf(solid)
	return push{motion.Fast, c.displacementOf(&motion), solid}
}

// applyPushes lets the fast solids push the body, and reports whether the body got out of the way of them all.
func (c *Controller) applyPushes(floorDisplacement spatial.Vec64, includeOneWay bool) (escaped bool) {
	c.pushers, c.pushes = c.world.AppendPushers(c.pushers[:0]), c.pushes[:0]
	for _, solid := range c.pushers {
		if p := c.pushOf(solid); !p.displacement.IsZero() {
			c.pushes = append(c.pushes, p)
		}
	}
	// Sorting brings the solids of a group together, and the first of them stands for all.
	slices.SortStableFunc(c.pushes, func(a, b push) int { return narrowphase.CompareVecs(a.displacement, b.displacement) })
	escaped = true
	for i, p := range c.pushes {
		if i == 0 || !c.sameDisplacement(p.displacement, c.pushes[i-1].displacement) {
			aboard := c.sameDisplacement(p.displacement, floorDisplacement) || c.sameDisplacement(p.displacement, c.carried)
			escaped = c.applyPush(p, aboard, includeOneWay) && escaped
		}
	}
	return escaped
}

// applyPush keeps the body ahead of a solidGroup, and reports false if something else left no room for that.
// A body that is aboard the group, as a rider or a child, has followed its arc already, unless something stopped the body.
func (c *Controller) applyPush(p push, aboard, includeOneWay bool) (escaped bool) {
	start := c.Offset
	relative := p.displacement.Sub(c.carried).Sub(start) // how much farther the group has gone than the body
	if !narrowphase.WorthSweeping(relative, c.body.SafeStep) {
		return true
	}
	c.crowd.pusher = p.solid
	c.filterGroup(solidGroup{p.displacement, true})
	defer c.filterGroup(solidGroup{})
	if aboard {
		p.Total.Rotation = 0
	}
	sliding, sticking := c.measurePush(p.Total, relative, includeOneWay)
	if sliding.Len() <= c.body.tolerance {
		return true
	}
	c.CarriedBy, c.Pushed = p.displacement, true
	// The path of a solid that rotated, or whose transform the game wrote, is a guess, whereas its final pose is exact. So if
	// the solid still overlaps the body from the side that it came from, to within about 45° (a cosine of 0.7), depenetration does better.
	if p.Total != p.Simulated || p.Total.Rotation != 0 || aboard {
		if c.deepestOverlap(includeOneWay).Normal.Dot(sliding.Unit()) > 0.7 && !c.centreIsBlocked(start.Add(relative), start, nil) {
			return true
		}
	}
	c.filterGroup(solidGroup{p.displacement, false})
	for _, by := range [...]spatial.Vec64{sliding, sticking} {
		c.Offset = start
		c.slidePassively(by, 0, pushBodies)
		if start.Add(by).Sub(c.Offset).Len() <= 4*c.body.tolerance {
			return true
		}
	}
	shortfall := start.Add(sticking).Sub(c.Offset)
	if shortfall.Dot(relative.Unit()) <= c.body.SafeStep {
		return true
	}
	// Being pressed into other bodies is better than being left behind the solid.
	c.filterBodies(onlyNonBodies)
	c.slidePassively(shortfall, 0, stopAtBodies)
	c.filterBodies(anySolid)
	return false
}

// measurePush works out how far a group that follows a path pushes the body, and leaves the body as it was.
//
// It works in the group's frame, where the group stands still at its final pose, and the body comes towards it from
// an offset of relative. It returns two offsets that would keep the body ahead of the group: one for a body
// that slides along the group's surface, and one for a body that sticks where it first touches.
func (c *Controller) measurePush(path narrowphase.Path, relative spatial.Vec64, includeOneWay bool) (sliding, sticking spatial.Vec64) {
	start, velocity, touches, skipOneWay := c.Offset, c.Velocity, c.Touches, c.obstacles.skipOneWay
	c.Offset, c.obstacles.skipOneWay = start.Add(relative), skipOneWay || !includeOneWay
	// Rounding, or a rotation, may have left the two a little in each other where they were flush.
	if overlap := c.deepestOverlap(false); -overlap.Score < c.body.SafeStep {
		c.Offset = c.Offset.Add(overlap.Normal.Mul(-overlap.Score))
	}
	// An arc is followed as a series of straight chords.
	chords, touched := narrowphase.Chords(path.Rotation), false
	for i, from := 1, relative; i <= chords; i++ {
		var to spatial.Vec64
		if remaining := 1 - float64(i)/float64(chords); i < chords {
			back := c.carried.Add(start).Mul(-remaining)
			to = back.Add(path.DisplacementFrom(c.body.centre.Add(start).Add(back), remaining))
		}
		chord := to.Sub(from)
		c.slide(chord)
		if !touched && len(c.legs) > 0 {
			first := c.legs[0]
			sticking, touched = first.from.Add(first.by).Sub(start), first.by != chord
		}
		from = to
	}
	sliding = c.Offset.Sub(start)
	c.Offset, c.Velocity, c.Touches, c.obstacles.skipOneWay = start, velocity, touches, skipOneWay
	return sliding, sticking
}
