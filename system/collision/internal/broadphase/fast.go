package broadphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// FastShare is the share of its own width that a collider must go in a tick to need a sweep. Two slower
// ones cannot pass through each other between ticks; at most they clip a corner unnoticed.
const FastShare = 0.75

// IsFast reports whether a path takes some point of the collider farther than a threshold, and stays in range.
// A threshold of 0 stands for [FastShare] of the collider's width in the world.
func (c *Collider) IsFast(p narrowphase.Path, threshold float64) bool {
	least, greatest := c.ScaleRange()
	if threshold == 0 {
		threshold = float64(float64(c.Width) * least * FastShare)
	}
	if p.Rotation != 0 { // what is left of the threshold after the arc of the point farthest from the pivot
		arm := c.Position().Sub(p.Pivot).Len() + float64(float64(c.Arm)*greatest)
		threshold -= float64(arm * math.Abs(p.Rotation))
	}
	fastByRotation := threshold < 0 && narrowphase.WorthSweeping(spatial.Vec64{X: p.Translation.Len() - threshold}, 0)
	return !c.Absent && (fastByRotation || narrowphase.WorthSweeping(p.Translation, threshold))
}

// IsSurelySlow is a cheap test, in float32 and without square roots, for a collider with no parent that has moved
// by (x, y) and rotated about its origin. If it reports true, IsFast would report false. Each limit has 1% to spare for rounding.
func (c *Collider) IsSurelySlow(x, y, rotation, threshold float32) bool {
	stepSquared := float32(x*x) + float32(y*y)
	if threshold == 0 && stepSquared < float32(c.CircleRadius*c.CircleRadius)*(4*FastShare*FastShare*0.99) { // rotation does not move a circle
		return true
	}
	ax, ay, bx, by := c.Matrix[0], c.Matrix[1], c.Matrix[2], c.Matrix[3]
	scaleSquared, area := float32(ax*ax)+float32(ay*ay), float32(ax*by)-float32(ay*bx)
	if other := float32(bx*bx) + float32(by*by); other > scaleSquared {
		scaleSquared = other
	}
	if rotation != 0 {
		step := abs(x) + abs(y) + float32(float32(abs(rotation)*c.Arm)*(1+scaleSquared)*0.5) // (1 + s²) / 2 is at least s
		stepSquared = step * step
	}
	if threshold > 0 {
		return stepSquared < threshold*threshold*0.99
	}
	limit := c.Width * area * FastShare // the least scale is the area over the greatest
	return stepSquared*scaleSquared < limit*limit*0.99
}

// SlowStepSquared returns a little less than the square of the longest straight step that the collider can make without being fast.
func (c *Collider) SlowStepSquared() float32 {
	least, _ := c.ScaleRange()
	limit := float64(c.Width) * least * FastShare
	return float32(limit * limit * 0.99)
}
