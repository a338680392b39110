package spatial

// Rect is an axis-aligned bounding box (AABB). It includes its edges.
type Rect[T Float] struct{ Min, Max Vec[T] }

// Rect32 is a Rect in the precision in which a [Grid] stores boxes.
type Rect32 = Rect[float32]

// Rect64 is a Rect in the precision of exact geometry.
type Rect64 = Rect[float64]

// PointRect returns the rectangle that holds just one point.
func PointRect[T Float](p Vec[T]) Rect[T] { return Rect[T]{p, p} }

// BoundsOf returns the smallest rectangle that holds some points, of which there must be at least one.
func BoundsOf[T Float](points ...Vec[T]) Rect[T] {
	r := Rect[T]{points[0], points[0]}
	for _, p := range points[1:] {
		r = r.Union(Rect[T]{p, p})
	}
	return r
}

// RoundOutward converts r to float32, with enough margin that the result contains r.
func RoundOutward(r Rect64) Rect32 {
	r = r.Grow(r.MaxAbsCoordinate() * 0x1p-23)
	return Rect32{Vec32{float32(r.Min.X), float32(r.Min.Y)}, Vec32{float32(r.Max.X), float32(r.Max.Y)}}
}

// Float64 converts r exactly.
func (r Rect[T]) Float64() Rect64 {
	return Rect64{Vec64{float64(r.Min.X), float64(r.Min.Y)}, Vec64{float64(r.Max.X), float64(r.Max.Y)}}
}

// Union returns the smallest rectangle that holds both r and o.
func (r Rect[T]) Union(o Rect[T]) Rect[T] {
	return Rect[T]{Vec[T]{min(r.Min.X, o.Min.X), min(r.Min.Y, o.Min.Y)}, Vec[T]{max(r.Max.X, o.Max.X), max(r.Max.Y, o.Max.Y)}}
}

// Grow returns r with a margin on every side. A negative margin shrinks it.
func (r Rect[T]) Grow(margin T) Rect[T] { return r.GrowXY(margin, margin) }

// GrowXY returns r with a margin of x on its left and right, and of y above and below.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (r Rect[T]) GrowXY(x, y T) Rect[T] {
	return Rect[T]{Vec[T]{T(r.Min.X) - T(x), T(r.Min.Y) - T(y)}, Vec[T]{T(r.Max.X) + T(x), T(r.Max.Y) + T(y)}}
}

// Translate returns r moved by an offset.
func (r Rect[T]) Translate(by Vec[T]) Rect[T] { return Rect[T]{r.Min.Add(by), r.Max.Add(by)} }

// Swept returns the bounds of everything that r covers as it moves by an offset.
func (r Rect[T]) Swept(by Vec[T]) Rect[T] { return r.Union(r.Translate(by)) }

// Stretch is Swept for a finite offset. It has no branch, which the sign of a heading would mispredict,
// and no call of min or max: half of by-|by| is the lesser of by and 0, and half of by+|by| the greater.
func (r Rect[T]) Stretch(by Vec[T]) Rect[T] {
	size := by.Abs()
	return Rect[T]{r.Min.Add(by.Sub(size).Mul(0.5)), r.Max.Add(by.Add(size).Mul(0.5))}
}

// Size returns the width and the height.
func (r Rect[T]) Size() Vec[T] { return r.Max.Sub(r.Min) }

// Overlaps reports whether r and o share a point. It is false if either has a NaN.
func (r Rect[T]) Overlaps(o Rect[T]) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

// Contains reports whether all of o is in r. It is false if either has a NaN.
func (r Rect[T]) Contains(o Rect[T]) bool {
	return r.Min.X <= o.Min.X && o.Max.X <= r.Max.X && r.Min.Y <= o.Min.Y && o.Max.Y <= r.Max.Y
}

// ContainsPoint reports whether p is in r or on its edge. It is false if either has a NaN.
func (r Rect[T]) ContainsPoint(p Vec[T]) bool {
	return r.Min.X <= p.X && p.X <= r.Max.X && r.Min.Y <= p.Y && p.Y <= r.Max.Y
}

// DistanceSquared returns the square of the distance from p to r, which is 0 inside r.
func (r Rect[T]) DistanceSquared(p Vec[T]) T {
	// Half of v+|v| is the greater of v and 0, with no branch. On each axis, p is outside one of the two edges at most.
	before, after := r.Min.Sub(p), p.Sub(r.Max)
	outside := before.Add(before.Abs()).Add(after.Add(after.Abs())).Mul(0.5)
	return outside.Dot(outside)
}

// MaxAbsCoordinate returns the largest absolute value of any coordinate of r, or NaN if r has one.
// Rounding errors are proportional to this, so tolerances are scaled by it.
func (r Rect[T]) MaxAbsCoordinate() T { return max(-r.Min.X, -r.Min.Y, r.Max.X, r.Max.Y) }

// AppendCorners appends the four corners, anticlockwise from Min.
func (r Rect[T]) AppendCorners(to []Vec[T]) []Vec[T] {
	return append(to, r.Min, Vec[T]{r.Max.X, r.Min.Y}, r.Max, Vec[T]{r.Min.X, r.Max.Y})
}
