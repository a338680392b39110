package character

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// bodyShape is the moving body's shape, placed in the world where its move starts, and the lengths that are derived from it.
type bodyShape struct {
	Body

	hulls      []narrowphase.Hull // one for each convex part of the shape
	hullBounds []spatial.Rect64   // by part
	bounds     spatial.Rect64     // of all the parts

	thickest *narrowphase.Hull // the part whose centre is farthest from its own surface
	centre   spatial.Vec64     // of the thickest part; this point decides which side of a solid the body is on

	tolerance float64 // how deep the body may be in a solid and still count as flush with it
}

func (b *bodyShape) begin(body *Body) {
	b.Body = *body
	b.place(b.Pose)
	b.tolerance = toleranceOf(b.bounds, b.Pose.Origin)
}

// toleranceOf returns the tolerance of a body with a given AABB and position. It is one float32
// rounding of the largest coordinate, but never a large share of a small body that is far from the origin.
func toleranceOf(bounds spatial.Rect64, position spatial.Vec64) float64 {
	reach := maxMagnitude(maxMagnitude(maxMagnitude(bounds.Min.X, bounds.Max.X), maxMagnitude(bounds.Min.Y, bounds.Max.Y)), maxMagnitude(position.X, position.Y))
	size := bounds.Size()
	return spatial.Min(float64(narrowphase.Epsilon32*reach), float64(spatial.Max(size.X, size.Y)/16))
}

// maxMagnitude returns the greater of |a| and |b|. It compares their bits, which needs no branch.
func maxMagnitude(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a)<<1, math.Float64bits(b)<<1) >> 1)
}

// place puts the hulls under a pose, and measures their bounds and their centre.
func (b *bodyShape) place(pose narrowphase.Pose) {
	b.hulls, b.hullBounds = b.hulls[:0], b.hullBounds[:0]
	for i := range b.Parts {
		hull := extend(&b.hulls)
		hull.Set(&b.Parts[i], pose)
		b.hullBounds = append(b.hullBounds, hull.Bounds())
	}
	b.bounds = unionOf(b.hullBounds)
	if len(b.hulls) == 1 {
		b.thickest, b.centre = &b.hulls[0], b.hulls[0].Centre()
		return
	}
	thickness := math.Inf(-1)
	for i := range b.hulls {
		hull := &b.hulls[i]
		centre := hull.Centre()
		// A later part must be 1% thicker to win, so that rounding does not choose differently as the body moves.
		if distance, _ := hull.SignedDistance(centre); -distance > thickness*1.01 {
			b.thickest, b.centre, thickness = hull, centre, -distance
		}
	}
}

// innerRadius returns the radius of a circle round the centre that is well inside the thickest part.
func (b *bodyShape) innerRadius() float64 {
	distance, _ := b.thickest.SignedDistance(b.centre)
	return float64(-distance / 2)
}

func (b *bodyShape) longerSide() float64 {
	size := b.bounds.Size()
	return spatial.Max(size.X, size.Y)
}

func (b *bodyShape) diagonal() float64 { return b.bounds.Size().Len() }

// partsPerSearch is how many of a body's parts share one search for solids.
const partsPerSearch = 8

// hasManyParts reports whether the body needs several searches. Searches for such a body are
// kept short, since each of its parts would otherwise be paired with a great many solids.
func (b *bodyShape) hasManyParts() bool { return len(b.hulls) > partsPerSearch }

func unionOf(rects []spatial.Rect64) spatial.Rect64 {
	union := rects[0]
	for _, r := range rects[1:] {
		union = union.Union(r)
	}
	return union
}
