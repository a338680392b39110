// Package crowd moves circles by one tick, so that they keep apart and stay out of walls. It reads no component.
//
// A tick is one Jacobi iteration: each member's move depends only on where the others were when the tick began,
// so the members can be moved in any order and on any number of cores. The caller sizes a [Crowd] with Reset, fills
// its Members and Moves, calls Index, calls Step for each part and then Wake, and reads the results from Moves.
//
// # The model
//
// A crowd in which everyone pushes towards a goal is compressed by its own depth, and then shakes or jams. So a member does
// not walk into a neighbour that has the right of way: it slides round that neighbour, or waits. The right of way
// belongs to whichever of two is nearer to their goal, or else farther along their common direction, so the front of a queue can always move.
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
type Flags uint16

const (
	// Flying members ignore walls, and meet only each other.
	Flying Flags = 1 << iota
	// Arrived members are at their goal. The others of their group push them aside, unless they are Arriving.
	Arrived
	// Arriving members are near enough to their goal to queue behind those that have Arrived.
	Arriving
	// Impatient members have made no progress for a while. They push through all but their own group, and do not step aside.
	Impatient
	// Asleep members are not moved. [Crowd.Wake] marks those that others have run into.
	Asleep
	// Fresh members have just been spawned, teleported, resized or given a goal. They wake those that they overlap even if they do not move.
	Fresh
	// FlanksLeft members do not wait behind those that have the right of way. They walk round them, always on the left.
	FlanksLeft
	// FlanksRight members do the same on the right.
	FlanksRight
	// walking members have a heading. Index sets it in its own copies.
	walking
)

// Member is one circle of a crowd, as its neighbours see it. What they need not read is in its [Move].
type Member struct {
	At        Vec
	Heading   Vec     // of length 1, or zero if it does not want to move
	Radius    float32 // above 0
	Weight    float32 // above 0; of two that overlap, the lighter moves more
	Remaining float32 // how far it has yet to go
	Group     uint16  // the same for members with the same goal
	Flags     Flags
}

// Move is one member's move. The caller sets the first four fields and clears Woken.
type Move struct {
	Stride   float32 // how far it wants to walk along its heading
	External Vec     // a displacement that neighbours do not stop, such as a knock-back
	Last     Vec     // its step in the last tick; zero if that had an External part, or it has just stopped walking
	Trapped  bool    // it is stuck in a wall, with no way out on its own side; Step updates it

	To      Vec  // where it ends
	Walked  Vec  // the part of the move that was its own
	Stalled bool // walls, and not its neighbours, took nearly all of its walk
	Pushed  bool // it overlapped a neighbour
	Woken   bool // it is Asleep, and another member has run into it
	Queued  bool // it was held up by an arrived member of its group
}

// Crowd is the members of one scene. The zero value is ready, and its memory is reused from tick to tick.
type Crowd struct {
	Members  []Member
	Moves    []Move // by the same index as Members
	Walls    *Walls
	NewWalls NewWalls

	grid  grid
	parts []part
}

// partSize is the number of members in one part of a tick.
const partSize = 256

// part is the scratch memory of one call of Step.
type part struct {
	neighbourhood
	effects neighbourEffects
	escape  escapeSearch
	woken   []int32
	_       [64]byte // keeps two cores' parts off one cache line
}

// Reset makes room for n members, whose contents are unspecified.
func (c *Crowd) Reset(n int) {
	c.Members, c.Moves = grow.Resized(c.Members, n), grow.Resized(c.Moves, n)
}

// Index sorts the members into the grid that finds neighbours. It returns the number of parts for Step.
func (c *Crowd) Index() (parts int) {
	c.grid.build(c.Members)
	parts = c.partCount()
	grow.To(&c.parts, parts)
	return parts
}

func (c *Crowd) partCount() int { return (len(c.Members) + partSize - 1) / partSize }

// Step moves the members of one part, except those that are asleep. Different parts may run in parallel.
func (c *Crowd) Step(index int) {
	p, sorted := &c.parts[index], c.grid.sorted
	p.woken = p.woken[:0]
	for i := index * partSize; i < min((index+1)*partSize, len(sorted)); i++ {
		m := &sorted[i]
		if m.Flags&Asleep != 0 {
			continue
		}
		move := &c.Moves[c.grid.source[i]]
		woken := len(p.woken)
		c.gatherNeighbours(p, i)
		by := p.effects.avoid(m, move).Add(move.External)
		free := m.At.Add(by)
		if move.To = free; m.Flags&Flying == 0 {
			if to, ok := c.Walls.slide(m.At, by, m.Radius); ok {
				move.To, move.Trapped = to, false
			} else {
				move.To = c.escape(p, m, move)
			}
		}
		move.trimWalk(m, move.To != free)
		if move.To == m.At && m.Flags&Fresh == 0 { // or two that are wedged together would wake each other for ever
			p.woken = p.woken[:woken]
		}
	}
}

// trimWalk shortens a move's walk by what walls and pushes took back, and sets Stalled.
func (move *Move) trimWalk(m *Member, hitWall bool) {
	walk := move.Walked
	kept := move.To.Sub(m.At).Sub(move.External).Dot(walk) / (walk.Dot(walk) + 1e-30)
	move.Stalled = hitWall && kept < minWalk && walk.Dot(m.Heading) > float32(0.9*move.Stride)
	if kept < 0.9 {
		move.Walked = walk.Mul(keepIf(kept, oneIf(kept > minWalk)))
	}
}

// Wake sets Woken in the moves of the sleeping members that others have run into. Call it after the last Step.
func (c *Crowd) Wake() {
	for i := range c.partCount() {
		for _, member := range c.parts[i].woken {
			c.Moves[member].Woken = true
		}
	}
}
