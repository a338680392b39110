package collision

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// maxLayers is how many solids a crushed body goes past, in each direction, in search of room.
const maxLayers = 256

// escape puts the body in the nearest free place that its centre can reach from a start in a straight line, and returns
// what going there cost. If there is none within reach, the body stays at the start and the cost is infinite.
//
// The centre enters no solid on the way, with two exceptions, in which there is no side to stay on. A body in a pile of
// others may climb out through them. A body that the game has buried deep in a collider of many parts may leave through those.
func (m *slider) escape(start geom.Vec, reach float64) float64 {
	up, left := m.up, m.up.Left()
	compass := [...]geom.Vec{up, left, left.Neg(), up.Neg(), up.Add(left), up.Sub(left), left.Sub(up), up.Add(left).Neg()}
	m.holders = m.holders[:0]
	m.eachHolder(start, func(part solid) { m.holders = append(m.holders, part.owner.id) })
	m.holders = distinct(m.holders, 0)
	inBody := slices.ContainsFunc(m.holders, m.isBody)
	var buriedIn entity.ID
	for _, id := range m.holders {
		if m.teleported && buriedIn == 0 && !m.isBody(id) && !slices.ContainsFunc(compass[:], func(way geom.Vec) bool { return m.surfaces(id, start, way.Unit()) }) {
			buriedIn = id
		}
	}
	passable := func(id entity.ID) bool { return id == buriedIn || inBody && m.isBody(id) }

	least, place := math.Inf(1), start
	try := func(way geom.Vec) {
		if cost, ok := m.escapeAlong(start, way.Unit(), reach, least, passable); ok {
			least, place = cost, m.at
		}
	}
	for _, way := range compass {
		try(way)
	}
	if math.IsInf(least, 1) { // a gap may lie between those directions
		for _, way := range geom.UnitCircle() {
			try(way.Turned(math.Pi / geom.EllipseCorners))
		}
	}
	m.at = place
	return least
}

// eachHolder visits the solid parts that hold the body's centre at an offset, edges included.
func (m *slider) eachHolder(at geom.Vec, visit func(solid)) {
	m.eachSolid(at, at, nil, func(part solid) {
		if gap, _ := part.hull.Distance(m.centre.Add(at)); gap <= 0 {
			visit(part)
		}
	})
}

// surfaces reports whether the centre is outside a collider once it has left, in a direction, the parts of that collider that hold it.
func (m *slider) surfaces(id entity.ID, from, way geom.Vec) bool {
	depth, outside := 0.0, true
	m.eachHolder(from, func(part solid) {
		if part.owner.id == id {
			depth = max(depth, part.hull.Leave(m.centre.Add(from), way))
		}
	})
	m.eachHolder(from.Add(way.Mul(depth+float64(16*m.slack))), func(part solid) { outside = outside && part.owner.id != id })
	return outside
}

// escapeAlong moves the body to the first free place in a direction, if that is within reach and costs less than below.
func (m *slider) escapeAlong(start, way geom.Vec, reach, below float64, passable func(entity.ID) bool) (cost float64, ok bool) {
	weight := 1.0
	if !m.topDown && way.Dot(m.up) < -0.5 {
		weight = 8 // under the floor is seldom a good place
	}
	for gone, i := 0.0, 0; i < maxLayers && gone <= reach && gone*weight < below; i++ {
		m.at = start.Add(way.Mul(gone))
		further := 0.0
		m.eachInside(func(o *obstacle, _ float64, _ geom.Vec) {
			if !o.oneWay() {
				further = max(further, o.hull.Leave(m.at, way))
			}
		})
		// Each check covers the whole way so far, so checks are spaced out by doubling.
		if (further == 0 || i&(i-1) == 0) && m.barred(start, m.at, passable) {
			break
		}
		if further == 0 {
			return gone * weight, !m.fallsThrough(start)
		}
		gone += further
	}
	return 0, false
}
