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

const (
	// maxCached is the most obstacles that a slider keeps between casts. Each is a pair of parts, so
	// two shapes of many parts can have a great many. Past the limit, each cast makes them one at a time.
	maxCached = 1024
	// partsInSearch is how many of a body's parts share one search of the broad phase.
	partsInSearch = 8
)

// near returns obstacles, among them all that the body could meet in moving by an offset and for which needed
// returns true. It may or may not call needed. One search serves all of a short move. The result is good until the next call.
func (m *slider) near(by geom.Vec, needed func(*obstacle) bool) []obstacle {
	path := geom.Around(m.at).Swept(by).Grow(4 * m.slack)
	if m.searched && m.region.Holds(path) {
		return m.obstacles
	}
	m.region, m.searched = geom.Around(m.at).Grow(m.margin), false
	if !m.crowded && m.region.Holds(path) {
		m.gatherSolids(m.margin, geom.Vec{}, func(*obstacle) bool {
			m.crowded = m.crowded || len(m.obstacles) > maxCached
			return !m.crowded
		})
		if m.searched = !m.crowded; m.searched {
			return m.obstacles
		}
	}
	m.gatherSolids(4*m.slack, by, needed)
	return m.obstacles
}

func (m *slider) gatherSolids(margin float64, by geom.Vec, keep func(*obstacle) bool) {
	m.obstacles = m.obstacles[:0]
	for _, scene := range m.scenes {
		m.gather(scene.space, m.at, margin, by, m.stoppedBy, keep)
	}
}

// gather makes an obstacle of each pair of parts that come within a margin as the body moves from one offset by another, and appends those to keep.
func (m *slider) gather(s *Space, from geom.Vec, margin float64, by geom.Vec, accept func(*member) bool, keep func(*obstacle) bool) {
	for first := 0; first < len(m.hulls); first += partsInSearch {
		last := min(first+partsInSearch, len(m.hulls))
		area := m.partBounds[first]
		for _, r := range m.partBounds[first+1 : last] {
			area = area.Union(r)
		}
		s.search(area.Add(from).Grow(margin), by, 1, accept, func(part solid) float64 {
			oneWay := part.oneWay && !part.owner.sensor
			if oneWay && m.drop {
				return 1
			}
			for i := first; i < last; i++ {
				if len(m.hulls) > 1 && m.partBounds[i].Add(from).Grow(margin).During(geom.Span{To: 1}, by, part.hull.Bounds()).Empty() {
					continue
				}
				if !keep(m.addObstacle(part, &m.hulls[i], oneWay)) {
					m.obstacles = m.obstacles[:len(m.obstacles)-1]
				}
			}
			return 1
		})
	}
}

func (m *slider) addObstacle(part solid, own *geom.Hull, oneWay bool) *obstacle {
	m.obstacles = slices.Grow(m.obstacles, 1)[:len(m.obstacles)+1] // with the memory that it had
	o := &m.obstacles[len(m.obstacles)-1]
	o.hull.Difference(part.hull, own)
	o.part, o.own = geom.Hull{Corners: append(o.part.Corners[:0], part.hull.Corners...), Radius: part.hull.Radius}, own
	o.bounds, o.id, o.top = o.hull.Bounds(), part.owner.id, geom.Vec{}
	if oneWay {
		o.top = widePose(&part.owner.pose).Y.Unit()
	}
	return o
}

func (m *slider) stoppedBy(other *member) bool {
	if c := m.group; other.sensor || c.displacement != (geom.Vec{}) && m.sameDisplacement(c.displacement, m.displacementOf(other.id)) != c.only {
		return false
	}
	if m.only != anySolid && m.isBody(other.id) != (m.only == onlyBodies) || m.movesAlong(other.id) {
		return false
	}
	return m.meets(other)
}

// meets leaves out the body's own descendants, which would push it for ever.
func (m *slider) meets(other *member) bool {
	return m.self.meets(&other.traits) && !m.isInTree(other.id, m.self.id)
}

// isInTree reports whether an entity is root or a descendant of root.
func (m *slider) isInTree(id, root entity.ID) bool {
	for ; id != 0; id = m.world.Parent(id) {
		if id == root {
			return true
		}
	}
	return false
}

// strike returns where a move from a place runs into one obstacle. One that the body is inside does not count.
func (m *slider) strike(o *obstacle, from, by geom.Vec) (bump, bool) {
	t, normal, ok := o.hull.Enter(from, by, 1, m.slack)
	if !ok || o.oneWay() && normal.Dot(o.top) < m.flattest {
		return bump{}, false
	}
	gap, _ := o.hull.Distance(from)
	return bump{t, gap, normal, o}, gap >= -m.slack
}

// block is strike, except that a solid which the body is partly inside still stops a disc round the
// body's centre. So a body that has no room cannot sink through the floor, or walk through a wall.
func (m *slider) block(o *obstacle, from, by geom.Vec) (bump, bool) {
	if m.separated || o.own != m.core || o.oneWay() {
		return m.strike(o, from, by)
	}
	if gap, _ := o.hull.Distance(from); gap >= -m.slack {
		return m.strike(o, from, by)
	}
	centre := m.centre.Add(from)
	switch gap, away := o.part.Distance(centre); {
	case gap < -m.slack: // it is too late to tell one side from the other
		return bump{}, false
	case gap <= m.coreRadius+m.slack:
		return bump{normal: away, with: o}, by.Dot(away) < -1e-12*by.Len()
	}
	grown := geom.Hull{Corners: o.part.Corners, Radius: o.part.Radius + m.coreRadius}
	t, normal, ok := grown.Enter(centre, by, 1, m.slack)
	return bump{t: t, normal: normal, with: o}, ok
}

// findBumps lists where a move runs into the obstacles that are near its first share, and returns the earliest time.
func (m *slider) findBumps(by geom.Vec, share float64) float64 {
	path, first, length := geom.Around(m.at).Swept(by), 1.0, by.Len()
	hits := func(o *obstacle) (bump, bool) {
		if o.id == m.carrier || !o.bounds.Meets(path) {
			return bump{}, false
		}
		b, hit := m.block(o, m.at, by)
		if hit {
			first = min(first, b.t)
		}
		return b, hit && (b.t-first)*length <= 2*m.slack
	}
	obstacles := m.near(by.Mul(share), func(o *obstacle) bool {
		_, hit := hits(o)
		return hit
	})
	m.bumps = m.bumps[:0]
	for i := range obstacles {
		if b, hit := hits(&obstacles[i]); hit {
			m.bumps = append(m.bumps, b)
		}
	}
	return first
}

// cast returns the first thing that the body would run into in moving by an offset.
func (m *slider) cast(by geom.Vec) (bump, bool) {
	share := 1.0
	if len(m.hulls) > partsInSearch { // each part would otherwise be paired with all that lies beyond the first bump
		share = min(max(4*m.short/by.Len(), 0x1p-16), 1)
	}
	for m.findBumps(by, share) > share {
		share = min(4*share, 1)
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
			_, blocked := m.block(other.with, at, along)
			return blocked
		}) {
			return b
		}
	}
	return tied[max(0, slices.IndexFunc(tied, func(b bump) bool { return m.sideOf(b.normal) == floorSide }))]
}
