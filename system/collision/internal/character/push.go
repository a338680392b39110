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

// pushResolver measures how far each group of fast solids pushes the body, and slides the body that far.
type pushResolver struct {
	outcome *Outcome // of the move in progress; the resolver writes Offset, CarriedBy and Pushed
	world   World
	body    *bodyShape
	motions *solidMotions
	solids  *solidQuery
	slider  *slider

	pushes  []push      // scratch for applyPushes
	pushers []entity.ID // scratch for applyPushes
}

// push is the fast move of a solidGroup that may have run into the body.
type push struct {
	Paths
	displacement spatial.Vec64 // the group's
	solid        entity.ID     // one of the group
}

func (r *pushResolver) pushOf(solid entity.ID) push {
	motion := r.motions.motionOf(solid)
	return push{motion.Fast, r.motions.displacementOf(&motion), solid}
}

// applyPushes lets the fast solids push the body, and reports whether the body got out of the way of them all.
func (r *pushResolver) applyPushes(floorDisplacement spatial.Vec64, includeOneWay bool) (escaped bool) {
	r.pushers, r.pushes = r.world.AppendPushers(r.pushers[:0]), r.pushes[:0]
	if len(r.pushers) == 0 {
		return true
	}
	for _, solid := range r.pushers {
		if p := r.pushOf(solid); !p.displacement.IsZero() {
			r.pushes = append(r.pushes, p)
		}
	}
	// Sorting brings the solids of a group together, and the first of them stands for all.
	slices.SortStableFunc(r.pushes, func(a, b push) int { return narrowphase.CompareVecs(a.displacement, b.displacement) })
	escaped = true
	for i, p := range r.pushes {
		if i == 0 || !r.motions.sameDisplacement(p.displacement, r.pushes[i-1].displacement) {
			aboard := r.motions.sameDisplacement(p.displacement, floorDisplacement) || r.motions.sameDisplacement(p.displacement, r.motions.bodyCarried)
			escaped = r.applyPush(p, aboard, includeOneWay) && escaped
		}
	}
	return escaped
}

// applyPush keeps the body ahead of a solidGroup, and reports false if something else left no room for that.
// A body that is aboard the group, as a rider or a child, has followed its arc already, unless something stopped the body.
func (r *pushResolver) applyPush(p push, aboard, includeOneWay bool) (escaped bool) {
	start := r.outcome.Offset
	relative := p.displacement.Sub(r.motions.bodyCarried).Sub(start) // how much farther the group has gone than the body
	if !narrowphase.WorthSweeping(relative, r.body.SafeStep) {
		return true
	}
	r.slider.pusher = p.solid
	r.solids.filterGroup(solidGroup{p.displacement, true})
	defer r.solids.filterGroup(solidGroup{})
	if aboard {
		p.Total.Rotation = 0
	}
	sliding, sticking := r.measurePush(p.Total, relative, includeOneWay)
	if sliding.Len() <= r.body.tolerance {
		return true
	}
	r.outcome.CarriedBy, r.outcome.Pushed = p.displacement, true
	// The path of a solid that rotated, or whose transform the game wrote, is a guess, whereas its final pose is exact. So if
	// the solid still overlaps the body from the side that it came from, to within about 45° (a cosine of 0.7), depenetration does better.
	if p.Total != p.Simulated || p.Total.Rotation != 0 || aboard {
		if r.solids.deepestOverlap(start, includeOneWay).Normal.Dot(sliding.Unit()) > 0.7 && !r.solids.centreIsBlocked(start.Add(relative), start, nil) {
			return true
		}
	}
	r.solids.filterGroup(solidGroup{p.displacement, false})
	for _, by := range [...]spatial.Vec64{sliding, sticking} {
		r.outcome.Offset = start
		r.slider.slidePassively(by, 0, pushBodies)
		if start.Add(by).Sub(r.outcome.Offset).Len() <= 4*r.body.tolerance {
			return true
		}
	}
	shortfall := start.Add(sticking).Sub(r.outcome.Offset)
	if shortfall.Dot(relative.Unit()) <= r.body.SafeStep {
		return true
	}
	// Being pressed into other bodies is better than being left behind the solid.
	r.solids.filterBodies(onlyNonBodies)
	r.slider.slidePassively(shortfall, 0, stopAtBodies)
	r.solids.filterBodies(anySolid)
	return false
}

// measurePush works out how far a group that follows a path pushes the body, and leaves the body as it was.
//
// It works in the group's frame, where the group stands still at its final pose, and the body comes towards it from
// an offset of relative. It returns two offsets that would keep the body ahead of the group: one for a body
// that slides along the group's surface, and one for a body that sticks where it first touches.
func (r *pushResolver) measurePush(path narrowphase.Path, relative spatial.Vec64, includeOneWay bool) (sliding, sticking spatial.Vec64) {
	start, velocity, touches, skipOneWay := r.outcome.Offset, r.outcome.Velocity, r.outcome.Touches, r.solids.obstacles.skipOneWay
	r.outcome.Offset, r.solids.obstacles.skipOneWay = start.Add(relative), skipOneWay || !includeOneWay
	// Rounding, or a rotation, may have left the two a little in each other where they were flush.
	if overlap := r.solids.deepestOverlap(r.outcome.Offset, false); -overlap.Score < r.body.SafeStep {
		r.outcome.Offset = r.outcome.Offset.Add(overlap.Normal.Mul(-overlap.Score))
	}
	// An arc is followed as a series of straight chords.
	chords, touched := narrowphase.Chords(path.Rotation), false
	for i, from := 1, relative; i <= chords; i++ {
		var to spatial.Vec64
		if remaining := 1 - float64(i)/float64(chords); i < chords {
			back := r.motions.bodyCarried.Add(start).Mul(-remaining)
			to = back.Add(path.DisplacementFrom(r.body.centre.Add(start).Add(back), remaining))
		}
		chord := to.Sub(from)
		r.slider.slide(chord)
		if !touched && len(r.slider.legs) > 0 {
			first := r.slider.legs[0]
			sticking, touched = first.from.Add(first.by).Sub(start), first.by != chord
		}
		from = to
	}
	sliding = r.outcome.Offset.Sub(start)
	r.outcome.Offset, r.outcome.Velocity, r.outcome.Touches, r.solids.obstacles.skipOneWay = start, velocity, touches, skipOneWay
	return sliding, sticking
}
