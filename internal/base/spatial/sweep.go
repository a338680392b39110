package spatial

// Interval is a closed range of numbers. It usually holds times of a sweep: at time t,
// the thing that is swept has moved by t times its displacement.
type Interval struct{ From, To float64 }

// Empty reports whether the interval holds no number.
func (i Interval) Empty() bool { return i.From > i.To }

// Clip is the slab test for one axis. It returns the times t in i at which t*speed is from low to high.
func (i Interval) Clip(low, high, speed float64) Interval {
	switch {
	case speed > 0:
		return Interval{Max(i.From, low/speed), Min(i.To, high/speed)}
	case speed < 0:
		return Interval{Max(i.From, high/speed), Min(i.To, low/speed)}
	case low > 0 || high < 0:
		return Interval{1, 0}
	}
	return i
}

// Sweep is an AABB that moves in a straight line. At time t, it is Box translated by t times By.
// A Sweep with no displacement stands for a plain area, and one whose Box is a point stands for a ray.
type Sweep struct {
	Box Rect64
	By  Vec64
}

// OverlapTimes returns the times from 0 to limit at which the moving box overlaps a fixed one.
func (s *Sweep) OverlapTimes(fixed Rect64, limit float64) Interval {
	return Interval{To: limit}.
		Clip(fixed.Min.X-s.Box.Max.X, fixed.Max.X-s.Box.Min.X, s.By.X).
		Clip(fixed.Min.Y-s.Box.Max.Y, fixed.Max.Y-s.Box.Min.Y, s.By.Y)
}

// Hits reports whether the moving box overlaps a fixed one at any time from 0 to limit.
func (s *Sweep) Hits(fixed Rect64, limit float64) bool { return !s.OverlapTimes(fixed, limit).Empty() }

// bounds returns a box that contains the moving box at every time from 0 to limit.
func (s *Sweep) bounds(limit float64) Rect32 {
	swept := s.Box.Stretch(s.By.Mul(limit))
	low, high := swept.Min, swept.Max
	margin := low.Abs().Add(high.Abs()).Mul(0x1p-23) // for the rounding to float32
	low, high = low.Sub(margin), high.Add(margin)
	return Rect32{Vec32{float32(low.X), float32(low.Y)}, Vec32{float32(high.X), float32(high.Y)}}
}

// Substep cuts an interval of time into n equal steps. It returns when step i starts, and the bounds of the
// moving box during that step. A long diagonal sweep is searched in steps, whose bounds cover far less than those of the whole.
func (s *Sweep) Substep(times Interval, i, n int) (start float64, bounds Rect64) {
	const rounding = 1e-12 // as a share of the coordinates; it keeps gaps from opening between the steps
	step := (times.To - times.From) / float64(n)
	start = times.From + float64(step*float64(i))
	margin := float64(rounding * (s.Box.MaxAbsCoordinate() + float64(s.By.Len()*times.To)))
	return start, s.Box.Translate(s.By.Mul(start)).Swept(s.By.Mul(step)).Grow(margin)
}
