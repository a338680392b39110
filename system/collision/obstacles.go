package collision

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// obstacle is a solid part near a body, paired with one part of the body.
type obstacle struct {
	// hull holds the offsets from the body's start at which the two would meet.
	hull   geom.Hull
	bounds geom.Rect
	part   geom.Hull  // in the world
	own    *geom.Hull // the body's
	id     entity.ID
	// top is the way that a one-way part faces, and zero for others.
	top geom.Vec
}

func (o *obstacle) oneWay() bool { return o.top != geom.Vec{} }

// bump is where a move runs into an obstacle.
type bump struct {
	t      float64 // the share of the move that is free
	gap    float64 // between the two before it
	normal geom.Vec
	with   *obstacle
}

func compareBumps(a, b bump) int {
	if a.t != b.t {
		return cmp.Compare(a.t, b.t)
	}
	return cmp.Or(cmp.Compare(a.gap, b.gap), compareVecs(a.normal, b.normal), cmp.Compare(a.with.id, b.with.id))
}

// near returns obstacles, among them all that the body could meet in moving by an offset.
// One search serves all of a short move. What it returns is good until the next call.
func (m *slider) near(by geom.Vec) []obstacle {
	path := geom.Around(m.at).Swept(by).Grow(4 * m.slack)
	if m.searched && m.region.Holds(path) {
		return m.obstacles
	}
	m.region, m.searched = geom.Around(m.at).Grow(m.margin), true
	if m.region.Holds(path) {
		m.gather(m.bounds.Add(m.at).Grow(m.margin), geom.Vec{}, m.stoppedBy)
	} else {
		m.gather(m.bounds.Add(m.at).Grow(4*m.slack), by, m.stoppedBy)
		m.searched = false
	}
	return m.obstacles
}

func (m *slider) gather(r geom.Rect, by geom.Vec, accept func(*member) bool) {
	m.obstacles = m.obstacles[:0]
	m.space.search(r, by, 1, accept, func(part solid) float64 {
		oneWay := part.oneWay && !part.owner.sensor
		if oneWay && m.drop {
			return 1
		}
		for i := range m.hulls {
			m.obstacles = slices.Grow(m.obstacles, 1)[:len(m.obstacles)+1] // with the memory that it had
			o := &m.obstacles[len(m.obstacles)-1]
			o.hull.Difference(part.hull, &m.hulls[i])
			o.part, o.own = geom.Hull{Corners: append(o.part.Corners[:0], part.hull.Corners...), Radius: part.hull.Radius}, &m.hulls[i]
			o.bounds, o.id, o.top = o.hull.Bounds(), part.owner.id, geom.Vec{}
			if oneWay {
				o.top = widePose(&part.owner.pose).Y.Unit()
			}
		}
		return 1
	})
}

func (m *slider) stoppedBy(other *member) bool {
	if c := m.convoy; other.sensor || c.stride != (geom.Vec{}) && (m.strides.of[other.id].made == c.stride) != c.only {
		return false
	}
	return m.meets(other)
}

// meets leaves out the body's own descendants, which would push it for ever.
func (m *slider) meets(other *member) bool {
	if !m.self.meets(&other.traits) {
		return false
	}
	for id, w := other.id, m.space.c.World(); id != 0; id = w.Parent(id) {
		if id == m.self.id {
			return false
		}
	}
	return true
}

// strike returns where a move from a place runs into one obstacle. One that the body is inside does not stop it.
func (m *slider) strike(o *obstacle, from, by geom.Vec) (bump, bool) {
	t, normal, ok := o.hull.Enter(from, by, 1, m.slack)
	if !ok || o.oneWay() && normal.Dot(o.top) < m.flattest {
		return bump{}, false
	}
	gap, _ := o.hull.Distance(from)
	return bump{t, gap, normal, o}, gap >= -m.slack
}

// cast returns the first thing that the body would run into in moving by an offset.
func (m *slider) cast(by geom.Vec) (bump, bool) {
	obstacles, path := m.near(by), geom.Around(m.at).Swept(by)
	m.bumps = m.bumps[:0]
	for i := range obstacles {
		if o := &obstacles[i]; o.id != m.carrier && o.bounds.Meets(path) {
			if b, ok := m.strike(o, m.at, by); ok {
				m.bumps = append(m.bumps, b)
			}
		}
	}
	if len(m.bumps) == 0 {
		return bump{}, false
	}
	slices.SortFunc(m.bumps, compareBumps)
	tied, length := 1, by.Len()
	for tied < len(m.bumps) && (m.bumps[tied].t-m.bumps[0].t)*length <= 2*m.slack {
		tied++
	}
	chosen := m.choose(m.bumps[:tied], by)
	chosen.t = m.bumps[0].t
	return chosen, true
}

// choose picks among surfaces that are met at once. At a seam one of them is
// the hidden side of a neighbour, and sliding along that would run into another. So
// the true surface is one along which the way is clear; in a corner, the floor comes first.
func (m *slider) choose(tied []bump, by geom.Vec) bump {
	if !slices.ContainsFunc(tied, func(b bump) bool { return b.normal != tied[0].normal }) {
		return tied[0]
	}
	at := m.at.Add(by.Mul(tied[0].t))
	for _, b := range tied {
		// A slide too short to leave the slack would always be clear.
		along := m.follow(m.deflect(by, b.normal), b.normal).Unit().Mul(max(by.Len(), 16*m.slack))
		if along != (geom.Vec{}) && !slices.ContainsFunc(tied, func(other bump) bool {
			_, blocked := m.strike(other.with, at, along)
			return blocked
		}) {
			return b
		}
	}
	return tied[max(0, slices.IndexFunc(tied, func(b bump) bool { return m.sideOf(b.normal) == floorSide }))]
}
