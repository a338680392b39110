package collision

import (
	"math"

	"github.com/diorama/diorama/system/collision/internal/geom"
)

const (
	// maxPushes is how often a body is pushed out of one solid before it counts as crushed.
	maxPushes = 8
	// maxLayers is how many solids a crushed body goes through, in each direction, in search of room.
	maxLayers = 256
)

// eachInside visits the obstacles that the body is in, with the depth and the way out.
func (m *slider) eachInside(visit func(o *obstacle, depth float64, out geom.Vec)) {
	obstacles := m.near(geom.Vec{})
	for i := range obstacles {
		if o := &obstacles[i]; o.bounds.Grow(-m.slack).Holds(geom.Rect{Min: m.at, Max: m.at}) {
			if gap, out := o.hull.Distance(m.at); gap < -m.slack {
				visit(o, -gap, out)
			}
		}
	}
}

// passing reports whether the body is partly through a one-way platform.
func (m *slider) passing() (passing bool) {
	m.eachInside(func(o *obstacle, _ float64, _ geom.Vec) { passing = passing || o.oneWay() })
	return passing || m.drop
}

// deepest returns the solid that the body is farthest in. With lift, one-way platforms that its feet are in count.
func (m *slider) deepest(lift bool) (deepest best) {
	m.eachInside(func(o *obstacle, depth float64, out geom.Vec) {
		if !o.oneWay() || lift && out.Dot(o.top) >= m.flattest {
			deepest.offer(-depth, o.id, out, geom.Vec{})
		}
	})
	return deepest
}

// separate takes the body out of the solids that have moved into it, or that it was put in. With
// lift, one-way platforms that have risen into it count. It reports false if pushing was not enough.
func (m *slider) separate(lift bool) bool {
	start := m.at
	for i := range maxPushes {
		deepest := m.deepest(lift && i == 0)
		if deepest.id == 0 {
			return true
		}
		m.at = m.at.Sub(deepest.normal.Mul(deepest.value))
	}
	return m.escape(start) <= m.bounds.Size().Len()/16 // as from a sharp wedge, where pushes only creep
}

// escape puts the body in the nearest free place in eight directions from a start, and returns what going there cost.
// It stays at the start if there is none.
func (m *slider) escape(start geom.Vec) float64 {
	up, left := m.up, m.up.Left()
	least, place := math.Inf(1), start
	for _, way := range [...]geom.Vec{up, left, left.Neg(), up.Neg(), up.Add(left), up.Sub(left), left.Sub(up), up.Add(left).Neg()} {
		way, cost := way.Unit(), 1.0
		if !m.topDown && way.Dot(up) < -0.5 {
			cost = 8 // under the floor is seldom a good place
		}
		for gone, i := 0.0, 0; i < maxLayers && gone*cost < least; i++ {
			m.at = start.Add(way.Mul(gone))
			further := 0.0
			m.eachInside(func(o *obstacle, _ float64, _ geom.Vec) {
				if !o.oneWay() {
					further = max(further, o.hull.Leave(m.at, way))
				}
			})
			if further == 0 {
				least, place = gone*cost, m.at
			}
			gone += further
		}
	}
	m.at = place
	return least
}
