package narrowphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
)

// This file tests two convex shapes against each other. A [Hull] is such a shape in the world, and a [Primitive] is one in its own space.

// touchTolerance is the depth to which two shapes only touch, and do not overlap, given the largest absolute coordinate of each.
// It is twice the character controller's tolerance, so a body that rests on a slope never overlaps the slope.
func touchTolerance(reachA, reachB float64) float64 {
	return float64(2 * Epsilon32 * min(reachA, reachB))
}

// Probe is a shape that is tested against one hull after another, with the scratch memory for the tests.
type Probe struct {
	Hull       Hull
	Bounds     spatial.Rect64 // of Hull
	difference Hull           // the Minkowski difference of the last test
}

// Set makes the probe a primitive as it lies under a pose.
func (p *Probe) Set(shape Primitive, pose Pose) {
	p.Hull.Set(&shape, pose)
	p.Bounds = p.Hull.Bounds()
}

// Penetration reports whether the probe overlaps a hull by more than touching.
// If so, moving the probe by depth along normal is the shortest way to part them.
func (p *Probe) Penetration(fixed *Hull) (depth float64, normal spatial.Vec64, overlaps bool) {
	own, other := p.Bounds, fixed.Bounds()
	if other.Min.X >= own.Max.X || other.Min.Y >= own.Max.Y || own.Min.X >= other.Max.X || own.Min.Y >= other.Max.Y {
		return 0, normal, false
	}
	p.difference.SetDifference(fixed, &p.Hull)
	distance, normal := p.difference.SignedDistance(spatial.Vec64{})
	return -distance, normal, -distance > touchTolerance(own.MaxAbsCoordinate(), other.MaxAbsCoordinate())
}

// Cast returns the time of impact, from 0 to 1, of the probe with a hull as the probe moves by an offset.
// It is 0 if they start with an overlap. The normal points out of the hull.
func (p *Probe) Cast(fixed *Hull, by spatial.Vec64) (t float64, normal spatial.Vec64, hit bool) {
	p.difference.SetDifference(fixed, &p.Hull)
	tolerance := touchTolerance(p.Bounds.MaxAbsCoordinate(), fixed.Bounds().MaxAbsCoordinate())
	if distance, normal := p.difference.SignedDistance(spatial.Vec64{}); -distance > tolerance {
		return 0, normal, true
	}
	return p.difference.TimeOfImpact(spatial.Vec64{}, by, tolerance)
}

// CirclesOverlap is a fast path that decides as [Probe.Penetration] does, for two circles.
func CirclesOverlap(a spatial.Vec64, radiusA float64, b spatial.Vec64, radiusB float64) bool {
	square, limit := b.Sub(a).Dot(b.Sub(a)), radiusA+radiusB
	if square >= limit*limit {
		return false
	}
	limit -= touchTolerance(max(math.Abs(a.X), math.Abs(a.Y))+radiusA, max(math.Abs(b.X), math.Abs(b.Y))+radiusB)
	return limit > 0 && square < limit*limit
}

// OrientedBox is a box under any pose, which makes it a parallelogram.
type OrientedBox struct {
	centre, halfX, halfY spatial.Vec64 // its corners are centre ± halfX ± halfY
	reach                float64       // at least the magnitude of any of its coordinates
}

// Set makes b an axis-aligned box as it lies under a pose.
func (b *OrientedBox) Set(box spatial.Rect64, pose *Pose) {
	half, axes := box.Size().Mul(0.5), pose.X.Abs().Add(pose.Y.Abs())
	b.centre, b.halfX, b.halfY = pose.Point(box.Min.Add(half)), pose.X.Mul(half.X), pose.Y.Mul(half.Y)
	b.reach = max(math.Abs(pose.Origin.X), math.Abs(pose.Origin.Y)) + float64((axes.X+axes.Y)*box.MaxAbsCoordinate())
}

// Overlaps is a fast path for two boxes, by the separating axis test. If it is sure, it has decided as
// [Probe.Penetration] would. It is unsure if the boxes are nearly flush, and the caller must then test their hulls.
func (b *OrientedBox) Overlaps(o *OrientedBox) (overlap, sure bool) {
	// The margin is twice what touchTolerance and the rounding of the boxes to float32 can come to.
	margin, between := float64(4*Epsilon32*(b.reach+o.reach)), o.centre.Sub(b.centre)
	sure = true
	for _, side := range [...]spatial.Vec64{b.halfX, b.halfY, o.halfX, o.halfY} {
		// These distances are all multiplied by the side's length, which is at most |side.X| + |side.Y|.
		extent := math.Abs(side.Cross(b.halfX)) + math.Abs(side.Cross(b.halfY)) + math.Abs(side.Cross(o.halfX)) + math.Abs(side.Cross(o.halfY))
		depth, doubt := extent-math.Abs(side.Cross(between)), float64(margin*(math.Abs(side.X)+math.Abs(side.Y)))
		if depth < -doubt {
			return false, true
		}
		sure = sure && depth > doubt
	}
	return sure, sure
}
