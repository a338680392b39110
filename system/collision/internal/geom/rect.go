package geom

// Rect is a rectangle along the axes, edges included.
type Rect struct{ Min, Max Vec }

// Around returns the bounds of at least one point.
func Around(points ...Vec) Rect {
	r := Rect{points[0], points[0]}
	for _, p := range points[1:] {
		r = r.Union(Rect{p, p})
	}
	return r
}

// Union returns the bounds of both.
func (r Rect) Union(o Rect) Rect {
	return Rect{Vec{min(r.Min.X, o.Min.X), min(r.Min.Y, o.Min.Y)}, Vec{max(r.Max.X, o.Max.X), max(r.Max.Y, o.Max.Y)}}
}

// Grow returns r with a margin on each side.
func (r Rect) Grow(by float64) Rect { return Rect{r.Min.Sub(Vec{by, by}), r.Max.Add(Vec{by, by})} }

// Add returns r moved.
func (r Rect) Add(by Vec) Rect { return Rect{r.Min.Add(by), r.Max.Add(by)} }

// Swept returns the bounds of r as it moves.
func (r Rect) Swept(by Vec) Rect { return r.Union(r.Add(by)) }

// Size returns the width and height.
func (r Rect) Size() Vec { return r.Max.Sub(r.Min) }

// Meets reports whether the two share a point.
func (r Rect) Meets(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

// Holds reports whether all of o is in r.
func (r Rect) Holds(o Rect) bool {
	return r.Min.X <= o.Min.X && o.Max.X <= r.Max.X && r.Min.Y <= o.Min.Y && o.Max.Y <= r.Max.Y
}

// Reach returns the greatest magnitude of a coordinate.
func (r Rect) Reach() float64 { return max(-r.Min.X, -r.Min.Y, r.Max.X, r.Max.Y) }

// AppendCorners appends the four corners, anticlockwise.
func (r Rect) AppendCorners(to []Vec) []Vec {
	return append(to, r.Min, Vec{r.Max.X, r.Min.Y}, r.Max, Vec{r.Min.X, r.Max.Y})
}

// Span is a range of the progress along a path. It is empty if From is above To.
type Span struct{ From, To float64 }

// Empty reports whether the span holds nothing.
func (s Span) Empty() bool { return s.From > s.To }

// Clip keeps the part of the span at which t times speed is from low to high.
func (s Span) Clip(low, high, speed float64) Span {
	switch {
	case speed > 0:
		return Span{max(s.From, low/speed), min(s.To, high/speed)}
	case speed < 0:
		return Span{max(s.From, high/speed), min(s.To, low/speed)}
	case low > 0 || high < 0:
		return Span{1, 0}
	}
	return s
}

// During keeps the part of a span at which r, moved by so many times by, meets o.
func (r Rect) During(s Span, by Vec, o Rect) Span {
	return s.Clip(o.Min.X-r.Max.X, o.Max.X-r.Min.X, by.X).Clip(o.Min.Y-r.Max.Y, o.Max.Y-r.Min.Y, by.Y)
}

// Stage cuts a span of r's path into n equal stages. It returns where the i-th starts, and the bounds of r during it.
func (r Rect) Stage(s Span, by Vec, i, n int) (from float64, bounds Rect) {
	step := (s.To - s.From) / float64(n)
	from = s.From + float64(step*float64(i))
	return from, r.Add(by.Mul(from)).Swept(by.Mul(step)).Grow(float64(noise * (r.Reach() + float64(by.Len()*s.To))))
}
