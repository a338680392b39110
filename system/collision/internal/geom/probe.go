package geom

import "math"

// noise is the share of a length that rounding in float64 may account for.
const noise = 1e-12

// Distance returns how far p is outside h, negative inside it, and the direction in which that grows.
func (h *Hull) Distance(p Vec) (float64, Vec) {
	corners := h.Corners
	if len(corners) == 1 {
		return fromCorner(p.Sub(corners[0].At), Vec{0, 1}, h.Radius)
	}
	height, face := math.Inf(-1), 0
	for i, c := range corners {
		if above := p.Sub(c.At).Dot(c.Normal); above > height {
			height, face = above, i
		}
	}
	normal := corners[face].Normal
	if off := p.Sub(corners[face].At).Abs(); height < -noise*(off.X+off.Y) {
		return height - h.Radius, normal
	}
	// The nearest point is on the highest face if p is over that, and otherwise a corner.
	nearest, least := Vec{}, math.Inf(1)
	for i, c := range corners {
		off, along := p.Sub(c.At), c.Normal.Left()
		if off.Dot(along) >= 0 && p.Sub(corners[next(i, len(corners))].At).Dot(along) <= 0 {
			if above := off.Dot(c.Normal); above >= height-float64(noise*off.Dot(along)) || above > 0 {
				return max(above, 0) - h.Radius, c.Normal
			}
		}
		if d := off.Dot(off); d < least {
			nearest, least = off, d
		}
	}
	return fromCorner(nearest, normal, h.Radius)
}

func fromCorner(off, otherwise Vec, radius float64) (float64, Vec) {
	if l := off.Len(); l > 0 {
		return l - radius, Vec{off.X / l, off.Y / l}
	}
	return -radius, otherwise
}

// Enter returns the least t from 0 to limit at which p plus t times by comes into h, and the normal there.
// The start must not be deeper than slack. A path that never gets deeper than
// slack only grazes h, and does not count: that is what lets a shape slide over seams.
func (h *Hull) Enter(p, by Vec, limit, slack float64) (t float64, normal Vec, ok bool) {
	if h.Radius <= slack && !h.flat() {
		return h.enterSharp(p, by, limit, slack-h.Radius)
	}
	t, normal, ok = h.enterRound(p, by, max(h.Radius-slack, 0))
	if !ok || t > limit {
		return 0, Vec{}, false
	}
	if gap, away := h.Distance(p); gap <= 0 {
		return 0, away, true
	}
	if sooner, outer, ok := h.enterRound(p, by, h.Radius); ok {
		return sooner, outer, true
	}
	return t, normal, true
}

// Ray is Enter for a path that counts even if it only grazes h, and that may start inside.
func (h *Hull) Ray(p, by Vec, limit float64) (t float64, normal Vec, ok bool) {
	if gap, away := h.Distance(p); gap < 0 || gap == 0 && by.Dot(away) <= 0 {
		return 0, away, true
	}
	t, normal, ok = h.enterRound(p, by, h.Radius)
	return t, normal, ok && t <= limit
}

// flat reports whether the core has no area.
func (h *Hull) flat() bool {
	for _, c := range h.Corners[1:] {
		if math.Abs(c.Normal.Cross(h.Corners[0].Normal)) > noise {
			return false
		}
	}
	return true
}

// enterSharp clips the path by each face, sunk by depth.
func (h *Hull) enterSharp(p, by Vec, limit, depth float64) (t float64, normal Vec, ok bool) {
	in, out := math.Inf(-1), limit
	for _, c := range h.Corners {
		height, closing := p.Sub(c.At).Dot(c.Normal), -by.Dot(c.Normal)
		switch {
		case closing > 0:
			if at := (height + depth) / closing; at > in {
				in, t, normal = at, (height-h.Radius)/closing, c.Normal
			}
		case height+depth >= 0:
			return 0, Vec{}, false
		case closing < 0:
			out = min(out, (height+depth)/closing)
		}
	}
	return max(t, 0), normal, out > 0 && in <= out && normal != Vec{}
}

// enterRound casts against the faces and corners of the core, grown by a radius.
func (h *Hull) enterRound(p, by Vec, radius float64) (t float64, normal Vec, ok bool) {
	t, speed := math.Inf(1), by.Dot(by)
	for i, c := range h.Corners {
		off := p.Sub(c.At)
		if height, closing := off.Dot(c.Normal)-radius, -by.Dot(c.Normal); closing > 0 && height >= 0 {
			at, along := height/closing, c.Normal.Left()
			length, across := h.Corners[next(i, len(h.Corners))].At.Sub(c.At).Dot(along), off.Add(by.Mul(at)).Dot(along)
			if margin := float64(noise * (length + height)); at < t && across >= -margin && across <= length+margin {
				t, normal, ok = at, c.Normal, true
			}
		}
		if closing := -off.Dot(by); closing > 0 && radius > 0 {
			aside := off.Cross(by)
			if room := float64(float64(radius*radius)*speed) - float64(aside*aside); room > 0 {
				if at := max((closing-math.Sqrt(room))/speed, 0); at < t {
					t, normal, ok = at, off.Add(by.Mul(at)).Unit(), true
				}
			}
		}
	}
	return t, normal, ok
}

// Leave returns how far p, which is in h, must go along a unit direction to be out of it.
func (h *Hull) Leave(p, along Vec) float64 {
	beyond := h.Corners[farthest(h.Corners, along)].At.Sub(p).Dot(along) + h.Radius
	far := float64(2 * beyond)
	if back, _, ok := h.enterRound(p.Add(along.Mul(far)), along.Neg(), h.Radius); ok && back < far {
		return far - back
	}
	return beyond
}
