package broadphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file decides whether a collider is fast: whether it moved so far in one tick that it could have tunnelled through
// something, and so needs continuous collision detection (a sweep). [Collider.IsFast] is the full test, and the others are shortcuts.

// FastWidthFraction is the fraction of its own width that a collider must move in a tick to need a sweep. Two slower
// colliders cannot pass through each other between ticks; at most they clip a corner unnoticed.
const FastWidthFraction = 0.75

// PerColliderThreshold is a sentinel to pass as a threshold in place of a distance. Each collider
// then uses its own threshold: [FastWidthFraction] of its width in the world.
const PerColliderThreshold = 0

// IsFast reports whether a path may take some point of the collider farther than threshold, which is in world
// units or is [PerColliderThreshold]. It is false for a path that has a NaN or is longer than narrowphase.MaxMove:
// no move between two valid positions is that long, so there is nothing meaningful to sweep.
func (c *Collider) IsFast(p narrowphase.Path, threshold float64) bool {
	least, greatest := c.ScaleRange()
	if threshold == PerColliderThreshold {
		threshold = float64(float64(c.Width) * least * FastWidthFraction)
	}
	if p.Rotation != 0 { // what is left of the threshold after the arc of the point farthest from the pivot
		arm := c.Position().Sub(p.Pivot).Len() + float64(float64(c.RotationRadius)*greatest)
		threshold -= float64(arm * math.Abs(p.Rotation))
	}
	// A negative threshold means that the arc alone is too long. WorthSweeping then serves only to check that the whole
	// distance is within MaxMove and not NaN. It takes a vector, so the distance is passed as one along X.
	fastByRotation := threshold < 0 && narrowphase.WorthSweeping(spatial.Vec64{X: p.Translation.Len() - threshold}, 0)
	return !c.Empty && (fastByRotation || narrowphase.WorthSweeping(p.Translation, threshold))
}

// IsSurelySlow is a cheap test, in float32 and without square roots, for a collider with no parent that has moved
// by (x, y) and rotated about its origin. If it reports true, IsFast would report false. Each limit has 1% to spare for rounding.
// A NaN fails every comparison, and so gives false. The conversions to float32 forbid fused multiply-adds, which round differently.
func (c *Collider) IsSurelySlow(x, y, rotation, threshold float32) bool {
	stepSquared := float32(x*x) + float32(y*y)
	if threshold == PerColliderThreshold && slowStepOfCircle(c.CircleRadius).Allows(stepSquared, rotation) {
		return true
	}
	ax, ay, bx, by := c.Matrix[0], c.Matrix[1], c.Matrix[2], c.Matrix[3]
	scaleSquared, area := float32(ax*ax)+float32(ay*ay), float32(ax*by)-float32(ay*bx)
	if other := float32(bx*bx) + float32(by*by); other > scaleSquared {
		scaleSquared = other
	}
	if rotation != 0 {
		step := abs(x) + abs(y) + float32(float32(abs(rotation)*c.RotationRadius)*(1+scaleSquared)*0.5) // (1 + s²) / 2 is at least s
		stepSquared = step * step
	}
	if threshold > 0 {
		return stepSquared < threshold*threshold*0.99
	}
	limit := c.Width * area * FastWidthFraction // the least scale is the area over the greatest
	return stepSquared*scaleSquared < limit*limit*0.99
}

// SlowStep is 99% of the square of the longest translation for which [Collider.IsFast] reports false at [PerColliderThreshold].
// The other 1% allows for rounding. It is 0 if that length is not known. It holds only without rotation, unless it is
// stored negated, as for a circle, which rotation does not move. The sign stands in for a flag, to keep an array of them small.
type SlowStep float32

// Allows reports whether a translation with a squared length, together with a rotation, is surely slow. It is false for a NaN length.
func (s SlowStep) Allows(stepSquared, rotation float32) bool {
	return stepSquared < -float32(s) || stepSquared < float32(s) && rotation == 0
}

// SlowStep returns the collider's SlowStep for translations alone.
func (c *Collider) SlowStep() SlowStep {
	least, _ := c.ScaleRange()
	limit := float64(c.Width) * least * FastWidthFraction
	return SlowStep(limit * limit * 0.99)
}

func slowStepOfCircle(radius float32) SlowStep {
	return SlowStep(float32(radius*radius) * (-4 * FastWidthFraction * FastWidthFraction * 0.99))
}
