package collision

import (
	"math"

	"github.com/diorama/diorama/system/collision/internal/geom"
)

// measure sets the width and the arm of a member that has its pieces.
func (s *Space) measure(slot int32) {
	m, width, arm := &s.members[slot], math.Inf(1), 0.0
	for p := m.first; p != none; p = s.pieces[p].next {
		piece := &s.pieces[p]
		arm = max(arm, geom.Vec{X: float64(farther(piece.core.MinX, piece.core.MaxX)), Y: float64(farther(piece.core.MinY, piece.core.MaxY))}.Len())
		if m.tiled {
			tiles, _ := s.tilemap.Value(m.id)
			width = float64(min(tiles.CellSize[0], tiles.CellSize[1]))
		} else {
			s.details[slot].shape.place(&s.found, int(piece.part), geom.Identity())
			width = min(width, s.found.Width())
		}
	}
	m.width, m.arm = float32(width), float32(arm)
}

// scales returns about the least and the most that a member's pose scales a length by.
func (m *member) scales() (least, most float64) {
	pose := widePose(&m.pose)
	most = math.Sqrt(max(pose.X.Dot(pose.X), pose.Y.Dot(pose.Y)))
	return math.Abs(pose.X.Cross(pose.Y)) / most, most
}

// shortStep returns the longest move that cannot take anything near the middle of a member.
// That is a quarter of its narrowest part.
func (s *Space) shortStep(m *member) float64 {
	if m.absent {
		return math.Inf(1)
	}
	least, _ := m.scales()
	side := float64(float64(m.width)*least) * 1.001 // it is less than a side of the bounds only if a part lies at a slant
	for p := m.first; p != none; p = s.pieces[p].next {
		size := s.pieces[p].offsets.Rect().Size()
		side = min(side, size.X, size.Y)
	}
	return side / 4
}

// boundsOf returns the bounds of a member that is not absent.
func (s *Space) boundsOf(m *member) geom.Rect {
	bounds := s.grid.Box(m.first).Rect()
	for p := s.pieces[m.first].next; p != none; p = s.pieces[p].next {
		bounds = bounds.Union(s.grid.Box(p).Rect())
	}
	return bounds
}

// alongPath visits the members whose bounds a member's pieces have met on a path, some more than once. A visit must not use the grid.
func (s *Space) alongPath(m *member, path geom.Path, visit func(other *member)) {
	for p := m.first; p != none; p = s.pieces[p].next {
		r := s.grid.Box(p).Rect()
		s.grid.Sweep(r.Grow(path.Swing(r)), path.By.Neg(), 1, func(q int32) float64 {
			if other := s.ownerOf(q); other != m && m.meets(&other.traits) {
				visit(other)
			}
			return 1
		})
	}
}
