package collision

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// maxPushes is how often a body is pushed out of one solid before it counts as crushed.
const maxPushes = 8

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
// platforms that have risen into it count. It reports false if pushing was not enough.
//
// The body's centre never enters a solid on the way, so the body stays on its own side of every wall.
func (m *slider) separate(includeOneWay bool) bool {
	start := m.at
	for i := range maxPushes {
		deepest := m.deepest(includeOneWay && i == 0)
		if deepest.id == 0 {
			if m.separated = i == 0 || !m.barred(start, m.at, nil); m.separated {
				return true
			}
			break
		}
		m.at = m.at.Sub(deepest.normal.Mul(deepest.value))
	}
	cost := m.escape(start)
	m.separated = !math.IsInf(cost, 1)
	return cost <= m.bounds.Size().Len()/16 // as from a sharp wedge, where pushes only creep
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
