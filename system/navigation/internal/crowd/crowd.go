// Package crowd moves circles by one tick, so that they keep apart and stay out of walls. It reads no component.
//
// A tick is one Jacobi iteration: each member's move depends only on where the others were when the tick began,
// so the members can be moved in any order and on any number of cores. The caller sizes a [Crowd] with Reset, fills
// its Members and Moves, calls Index, calls Step for each part, and reads the results from Moves.
//
// # The model
//
// A crowd in which everyone pushes towards a goal is compressed by its own depth, and then shakes or jams. So a member does
// not walk into a neighbour that has the right of way: it slides round that neighbour, or waits. The right of way
// belongs to whichever of two is farther along their common direction, so the front of a queue can always move.
// Members that go different ways step aside instead, and can squeeze past each other where there is no room.
// Any overlap that is left is removed by moving positions, with no velocity to overshoot.
package crowd

import (
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// Vec is a position or a displacement in the world.
type Vec = spatial.Vec32

// Flags describe a [Member].
type Flags uint8

const (
	// Flying members ignore walls, and meet only each other.
	Flying Flags = 1 << iota
	// Arrived members are at their goal. The others of their group queue behind them.
	Arrived
	// Asleep members are not moved. [Crowd.Woken] lists those that others have run into.
	Asleep
)

// Member is what a member's neighbours see of it.
type Member struct {
	At      Vec
	Heading Vec     // of length 1, or zero if it does not want to move
	Radius  float32 // above 0
	Weight  float32 // above 0; of two that overlap, the lighter moves more
	Group   int32   // the same for members with the same goal
	Flags   Flags
}

// Move is one member's move: two inputs, and what Step made of them.
type Move struct {
	Stride float32 // how far it wants to walk along its heading
	Shove  Vec     // a displacement that neighbours do not stop, such as a knock-back

	To      Vec  // where it ends
	Walked  Vec  // the part of the move that was its own, before walls stopped it
	Crowded bool // it overlapped a neighbour deeply
	Queued  bool // it was held up by an arrived member of its group
	Buried  bool // it is inside a wall, with no free place near
}

// Crowd is the members of one scene. The zero value is ready, and its memory is reused from tick to tick.
type Crowd struct {
	Members []Member
	Moves   []Move // by the same index as Members
	Walls   *Walls

	grid  grid
	parts []part
}

// PartSize is the number of members in one part of a tick.
const PartSize = 256

// part is the scratch memory of one call of Step.
type part struct {
	near     []int32 // the neighbours of one member, as indexes in grid.sorted
	blockers []blocker
	woken    []int32
	_        [56]byte // keeps two cores' parts off one cache line
}

// Reset makes room for n members, whose contents are unspecified.
func (c *Crowd) Reset(n int) {
	c.Members, c.Moves = grow.Resized(c.Members, n), grow.Resized(c.Moves, n)
}

// Index sorts the members into the grid that finds neighbours. It returns the number of parts for Step.
func (c *Crowd) Index() (parts int) {
	c.grid.build(c.Members)
	parts = (len(c.Members) + PartSize - 1) / PartSize
	grow.To(&c.parts, parts)
	return parts
}

// Step moves the members of one part, except those that are asleep. Different parts may run in parallel.
func (c *Crowd) Step(index int) {
	p, sorted := &c.parts[index], c.grid.sorted
	p.woken = p.woken[:0]
	for i := index * PartSize; i < min((index+1)*PartSize, len(sorted)); i++ {
		m := &sorted[i]
		if m.Flags&Asleep != 0 {
			continue
		}
		move := &c.Moves[c.grid.source[i]]
		p.near = c.grid.appendNeighbours(p.near[:0], i)
		by := c.avoid(p, i, move).Add(move.Shove)
		if m.Flags&Flying != 0 {
			move.To, move.Buried = m.At.Add(by), false
		} else {
			move.To, move.Buried = c.Walls.Slide(m.At, by, m.Radius)
		}
	}
}

// Woken returns the indexes in Members of the sleeping members that were overlapped in one part. Some may be repeated.
func (c *Crowd) Woken(part int) []int32 { return c.parts[part].woken }
