package collision

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

const (
	// maxPushes is how often a body is pushed out of one solid before a free place is searched for instead.
	maxPushes = 8
	// maxEscape is how far that search goes, in diagonals of the body's bounds.
	maxEscape = 2
)

// eachInside visits the obstacles that the body is in, with the depth and the way out.
func (m *slider) eachInside(visit func(o *obstacle, depth float64, out geom.Vec)) {
	try := func(o *obstacle) (keep bool) {
		if o.bounds.Grow(-m.slack).Holds(geom.Rect{Min: m.at, Max: m.at}) {
			if gap, out := o.hull.Distance(m.at); gap < -m.slack {
				visit(o, -gap, out)
			}
		}
		return false
	}
	obstacles := m.near(geom.Vec{}, try)
	for i := range obstacles {
		try(&obstacles[i])
	}
}

// passing reports whether the body is partly through a one-way platform.
func (m *slider) passing() (passing bool) {
	m.eachInside(func(o *obstacle, _ float64, _ geom.Vec) { passing = passing || o.oneWay() })
	return passing || m.drop
}

// deepest returns the solid that the body is farthest in. With includeOneWay, one-way platforms that its feet are in count.
func (m *slider) deepest(includeOneWay bool) (deepest best) {
	m.eachInside(func(o *obstacle, depth float64, out geom.Vec) {
		if !o.oneWay() || includeOneWay && out.Dot(o.top) >= m.flattest {
			deepest.offer(-depth, o.id, out, geom.Vec{})
		}
	})
	return deepest
}

// separate takes the body out of the solids that have moved into it, or that it was put in. With includeOneWay, one-way
// platforms that have risen into it count. It reports false if the body is crushed:
// a moving solid has squeezed it against another, or it can reach no free place. Overrun says that a fast solid has done so already.
//
// The body's centre never enters a solid on the way, so the body stays on its own side of every wall.
// Nor does the body go down through a one-way platform.
func (m *slider) separate(includeOneWay, overrun bool) bool {
	start := m.at
	for i := range maxPushes {
		deepest := m.deepest(includeOneWay && i == 0)
		if deepest.id == 0 {
			if m.separated = i == 0 || !m.barred(start, m.at, nil) && !m.fallsThrough(start); m.separated {
				return !overrun
			}
			break
		}
		by := deepest.normal.Mul(-deepest.value)
		if moved, placed := m.changeOf(deepest.id); !m.teleported && (moved || placed && !m.isBody(deepest.id)) {
			m.clearWay(by, deepest.id)
		}
		m.at = m.at.Add(by)
	}
	// Only a body or a solid that has just been placed is worth a long way out. Anything else would be seen as a jump.
	m.at = start
	squeezed, reach := false, float64(maxEscape*m.bounds.Size().Len())
	m.eachInside(func(o *obstacle, _ float64, _ geom.Vec) {
		if moved, placed := m.changeOf(o.id); !o.oneWay() {
			squeezed = squeezed || moved && !m.teleported
			if (placed || m.teleported) && !overrun {
				reach = math.Inf(1)
			}
		}
	})
	cost := m.escape(start, reach)
	m.separated = !math.IsInf(cost, 1)
	// A squeeze is forgiven a short way out, as from a sharp wedge, where pushes only creep.
	return m.separated && !overrun && (!squeezed || cost <= m.bounds.Size().Len()/16)
}

// fallsThrough reports whether the body would pass down through a one-way platform in coming straight to where it is from an offset.
func (m *slider) fallsThrough(from geom.Vec) (falls bool) {
	by := m.at.Sub(from)
	for _, scene := range m.scenes {
		m.obstacles, m.searched = m.obstacles[:0], false
		m.gather(scene.space, from, 4*m.slack, by, m.stoppedBy, func(o *obstacle) bool {
			if o.oneWay() && !falls {
				_, falls = m.strike(o, from, by)
			}
			return false
		})
	}
	return falls
}

func (m *slider) isBody(id entity.ID) bool {
	return slices.ContainsFunc(m.scenes, func(scene *bodies) bool { return scene.cache.Has(id) })
}

// eachSolid visits the parts that stop the body from all sides, near the line that its centre takes between two offsets.
// It leaves out the colliders for which passable, if given, returns true.
func (m *slider) eachSolid(from, to geom.Vec, passable func(entity.ID) bool, visit func(solid)) {
	accept := func(other *member) bool { return (passable == nil || !passable(other.id)) && m.stoppedBy(other) }
	for _, scene := range m.scenes {
		scene.space.search(geom.Around(m.centre.Add(from)).Grow(4*m.slack), to.Sub(from), 1, accept, func(part solid) float64 {
			if !part.oneWay {
				visit(part)
			}
			return 1
		})
	}
}

// barred reports whether the body's centre would enter a solid in going straight from one offset to another.
// It may leave a part that it starts in, and pass through the colliders for which passable, if given, returns true.
func (m *slider) barred(from, to geom.Vec, passable func(entity.ID) bool) (barred bool) {
	centre, by := m.centre.Add(from), to.Sub(from)
	m.eachSolid(from, to, passable, func(part solid) {
		if barred {
			return
		}
		switch gap, away := part.hull.Distance(centre); {
		case gap < -m.slack:
		case gap <= m.slack:
			barred = against(by, away)
		default:
			_, _, barred = part.hull.Ray(centre, by, 1)
		}
	})
	return barred
}
