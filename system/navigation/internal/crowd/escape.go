package crowd

import (
	"image"

	"github.com/diorama/diorama/internal/base/grow"
)

// How far a circle that is stuck in a wall looks for a free place, in cells along each axis.
const (
	// placedReach is for one that the game has put inside a wall. It searches again on every tick on which it is awake.
	placedReach = 32
	// enclosedReach is for any other. It searches again only when the walls change.
	enclosedReach = 256
)

// NewWalls tells which solid cells were open in the last tick. Its methods are called in parallel.
type NewWalls interface {
	Any() bool
	Has(x, y int) bool
}

// escapeSearch is the scratch memory of a flood fill that looks for a free place.
type escapeSearch struct {
	queue []image.Point // offsets from the first cell
	seen  []bool        // all false between searches
}

// escape returns the nearest free place for a member that is stuck in a wall, or its own position if it has none. It updates move.Trapped.
//
// The member may cross only the walls that have appeared in this tick, so it stays on its own side of every older one.
// The exception is a member that the game has put inside an old wall. That has no side, and may cross any.
func (c *Crowd) escape(p *part, m *Member, move *Move) Vec {
	if move.Trapped && !c.NewWalls.Any() {
		return m.At
	}
	if x, y, _, _ := c.Walls.cellsAround(m.At, m.At); !move.Trapped && c.Walls.isSolid(x, y) && !c.NewWalls.Has(x, y) {
		to, _ := p.escape.nearest(c.Walls, m, placedReach, func(int, int) bool { return true })
		return to
	}
	to, found := p.escape.nearest(c.Walls, m, enclosedReach, c.NewWalls.Has)
	move.Trapped = !found
	return to
}

// nearest floods outwards from a member's cell, through open cells and the solid ones that mayCross accepts.
// It returns the nearest place among those cells at which the member fits, and whether there is one.
func (s *escapeSearch) nearest(w *Walls, m *Member, reach int, mayCross func(x, y int) bool) (to Vec, found bool) {
	side := 2*reach + 1
	grow.To(&s.seen, side*side)
	index := func(offset image.Point) int { return (offset.Y+reach)*side + offset.X + reach }
	window := image.Rect(-reach, -reach, reach+1, reach+1)
	firstX, firstY, _, _ := w.cellsAround(m.At, m.At)
	s.queue, s.seen[index(image.Point{})], to = append(s.queue[:0], image.Point{}), true, m.At
	var least float32
	for i := 0; i < len(s.queue); i++ {
		offset := s.queue[i]
		centre := w.Origin.Add(Vec{X: float32(firstX+offset.X) + 0.5, Y: float32(firstY+offset.Y) + 0.5}.Mul(w.CellSize))
		if found && centre.Sub(m.At).Len() > least+w.CellSize {
			continue
		}
		if place, free := w.depenetrate(centre, m.Radius); free && (!found || place.Sub(m.At).Len() < least) {
			to, least, found = place, place.Sub(m.At).Len(), true
		}
		for _, step := range [...]image.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
			next := offset.Add(step)
			if x, y := firstX+next.X, firstY+next.Y; next.In(window) && !s.seen[index(next)] && (!w.isSolid(x, y) || mayCross(x, y)) {
				s.queue, s.seen[index(next)] = append(s.queue, next), true
			}
		}
	}
	for _, offset := range s.queue {
		s.seen[index(offset)] = false
	}
	return to, found
}
