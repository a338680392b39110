package ecs

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/ecs/layout"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// deferredBit marks an entity whose move to another archetype is deferred. It is set in the location that the entity
// index holds, which is normally a page number and a row. The other bits are then a position in CommandBuffer.moves.
// No row has a location with this bit.
const deferredBit = 1 << 31

// CommandBuffer holds the structural changes that wait for the outermost event handler to return, because no row
// may move while a handler runs. Lookups by ID consult the buffer, so they see each change at once.
// Queries see the changes only after the flush has called apply.
type CommandBuffer struct {
	dispatcher *dispatch.Dispatcher
	entities   *entityindex.Index
	storage    *Storage

	spawns     []hiddenSpawn
	spawnRound uint64   // advances at each flush and each checkpoint; an archetype joins spawns once in a round
	removals   []uint32 // the ID.Index of each of the killed entities whose rows are still in place
	moves      []deferredMove
	staged     []stagedComponent // the values of added components, which wait here for their entities' new rows
	arenas     []*ComponentInfo  // the components whose staging arenas are in use
}

// hiddenSpawn records that an archetype got new rows in one spawn round. They are hidden from queries until the flush.
type hiddenSpawn struct {
	archetype    *Archetype
	hiddenBefore int // how many hidden rows the archetype had from earlier rounds
}

// deferredMove is an entity whose row is not yet in the archetype where it belongs.
// Further changes to the entity only update this, so the entity moves once.
type deferredMove struct {
	id     ID
	loc    uint32 // where its row is now
	staged uint32 // the head of its list in CommandBuffer.staged: a position plus one, or zero
	to     *Archetype
}

// stagedComponent is a component that an entity has gained, and for which its present row has no column.
type stagedComponent struct {
	info  *ComponentInfo
	value unsafe.Pointer // in the component's staging arena
	next  uint32         // the entity's next staged component: a position plus one, or zero
}

// PendingMoves is the number of entities whose components or memberships have changed since the last flush.
func (b *CommandBuffer) PendingMoves() int { return len(b.moves) }

// willMoveRows reports whether applying the buffer could move a row.
func (b *CommandBuffer) willMoveRows() bool { return len(b.moves)+len(b.removals) > 0 }

// hide keeps an archetype's last n rows from queries until the flush, which also queues their hooks and audits them.
func (b *CommandBuffer) hide(a *Archetype, n int) {
	if a.spawnRound != b.spawnRound {
		a.spawnRound, b.spawns = b.spawnRound, append(b.spawns, hiddenSpawn{a, a.hiddenRows}) // its first spawn in this round
		b.dispatcher.RequestFlush()
	}
	a.hiddenRows += n
}

// checkpoint starts a new spawn round, and returns the argument for spawnedSince.
func (b *CommandBuffer) checkpoint() int {
	b.spawnRound++
	return len(b.spawns)
}

// spawnedSince lists the living entities that the running handler has spawned since a checkpoint.
func (b *CommandBuffer) spawnedSince(checkpoint int) (ids []ID) {
	firstNewRow := map[*Archetype]int{}
	for _, s := range slices.Backward(b.spawns[checkpoint:]) { // so that the earliest round of each archetype wins
		firstNewRow[s.archetype] = s.archetype.visibleRows() + s.hiddenBefore
	}
	for _, s := range b.spawns {
		if first, ok := firstNewRow[s.archetype]; ok {
			delete(firstNewRow, s.archetype)
			s.archetype.eachID(first, func(id ID) { ids = append(ids, id) })
		}
	}
	return slices.DeleteFunc(ids, func(id ID) bool { return !b.entities.Alive(id) })
}

// deferRemoval kills the entity with an index at once, but leaves its row and its entity index record in place until the flush.
func (b *CommandBuffer) deferRemoval(index uint32) {
	b.entities.Kill(index)
	b.removals = append(b.removals, index)
	b.dispatcher.RequestFlush()
}

// move takes an entity from its archetype to one for which it needs no new component value.
// Inside a handler the move is deferred, and otherwise it happens at once.
func (b *CommandBuffer) move(id ID, from, to *Archetype) {
	if b.dispatcher.Depth() > 0 {
		b.deferMove(id).to = to
	} else if to != from {
		b.storage.move(id, to)
	}
}

// deferMove returns an entity's deferred move, which it adds if need be. The caller sets the destination.
func (b *CommandBuffer) deferMove(id ID) *deferredMove {
	loc := b.entities.Loc(entity.IndexOf(id))
	if loc&deferredBit == 0 {
		b.moves = append(b.moves, deferredMove{id: id, loc: loc})
		loc = deferredBit | uint32(len(b.moves)-1)
		b.entities.SetLoc(entity.IndexOf(id), loc)
		b.dispatcher.RequestFlush()
	}
	return &b.moves[loc&^deferredBit]
}

// deferAdd defers the move of an entity that gains a component, and returns the address for the component's value.
// If the handler removed that component from the entity earlier, its old place is used again.
func (b *CommandBuffer) deferAdd(id ID, to *Archetype, c *ComponentInfo, changes *ChangeTracker) unsafe.Pointer {
	m := b.deferMove(id)
	m.to = to
	if derived := c.implies; derived != nil && b.find(m, derived) == nil { // a transform brings a GlobalTransform; see Derive
		derived.Zero(b.stage(m, derived))
	}
	if value := b.find(m, c); value != nil {
		changes.recordWrite(c, m.loc)
		return value
	}
	return b.stage(m, c)
}

// find returns where a moving entity keeps or last kept a component: in the staging arena or in its present row.
// It returns nil if neither has the component.
func (b *CommandBuffer) find(m *deferredMove, c *ComponentInfo) unsafe.Pointer {
	if value := b.findStaged(m, c); value != nil {
		return value
	}
	return c.At(m.loc)
}

func (b *CommandBuffer) findStaged(m *deferredMove, c *ComponentInfo) unsafe.Pointer {
	for i := m.staged; i != 0; i = b.staged[i-1].next {
		if s := &b.staged[i-1]; s.info == c {
			return s.value
		}
	}
	return nil
}

// stage returns room for a moving entity's new component. The address is stable until the flush.
func (b *CommandBuffer) stage(m *deferredMove, c *ComponentInfo) unsafe.Pointer {
	arena := &c.staging
	if arena.free == 0 {
		if len(arena.blocks) == 0 {
			b.arenas = append(b.arenas, c)
		}
		arena.addBlock(&c.Type)
	}
	arena.free--
	value := c.Elem(arena.blocks[len(arena.blocks)-1], arena.free)
	b.staged = append(b.staged, stagedComponent{c, value, m.staged})
	m.staged = uint32(len(b.staged))
	return value
}

// apply carries out the buffered changes and empties the buffer. It queues OnEnter and OnLeave hooks, but runs none.
func (b *CommandBuffer) apply(matcher *queryMatcher, hooks *hookQueue) {
	for _, s := range b.spawns {
		a := s.archetype
		matcher.add(a)
		if a.hookCount > 0 {
			a.eachID(a.visibleRows(), func(id ID) { hooks.queueAll(id, a) })
		}
		a.hiddenRows = 0
	}
	for i := range b.moves { // the storage reads and updates real locations as it moves rows
		b.entities.SetLoc(entity.IndexOf(b.moves[i].id), b.moves[i].loc)
	}
	for _, index := range b.removals {
		loc := b.entities.Loc(index)
		b.storage.removeRow(b.storage.PageAt(loc), loc&rowMask)
		b.entities.Recycle(index)
	}
	for i := range b.moves {
		b.applyMove(&b.moves[i])
	}
	for _, c := range b.arenas {
		c.staging.reset(&c.Type)
	}
	clear(b.staged)
	b.spawnRound++
	b.spawns, b.removals, b.moves = b.spawns[:0], b.removals[:0], b.moves[:0]
	b.staged, b.arenas = b.staged[:0], b.arenas[:0]
}

func (b *CommandBuffer) applyMove(m *deferredMove) {
	index := entity.IndexOf(m.id)
	if b.entities.IDAt(index) != m.id || b.storage.PageAt(b.entities.Loc(index)).archetype == m.to {
		return // the entity was removed, or its changes cancelled out
	}
	b.storage.move(m.id, m.to)
	for i := m.staged; i != 0; i = b.staged[i-1].next {
		s := &b.staged[i-1]
		if dst := s.info.At(b.entities.Loc(index)); dst != nil { // nil if the component was removed again
			s.info.Copy(dst, s.value)
		}
	}
}

// stagingArena holds the values of one component type that handlers have added to entities, until the
// [CommandBuffer] moves them into rows. It grows by whole blocks, sized like the pages of an
// archetype, so a pointer to a staged value stays valid however many more are added.
type stagingArena struct {
	blocks      []unsafe.Pointer // those in use; after a reset the small ones stay in the slice's capacity
	free        uint32           // the unused values in the last block, which is filled from its end
	spareBlocks sync.Pool        // full-sized blocks, which the garbage collector may take
}

// addBlock appends an empty block: one from before the last reset if there is one, or else a new one.
func (s *stagingArena) addBlock(t *layout.Type) {
	i := len(s.blocks)
	s.blocks = slices.Grow(s.blocks, 1)[:i+1]
	size := pageSize(i)
	if size == PageRows {
		s.blocks[i], _ = s.spareBlocks.Get().(unsafe.Pointer)
	}
	if s.blocks[i] == nil {
		s.blocks[i] = t.Allocate(size)
	}
	s.free = uint32(size)
}

// reset empties the arena, so that the staged values keep nothing alive.
func (s *stagingArena) reset(t *layout.Type) {
	for i, block := range s.blocks {
		if t.ClearPointers(block, pageSize(i)); pageSize(i) == PageRows {
			s.spareBlocks.Put(block)
			s.blocks[i] = nil
		}
	}
	s.blocks, s.free = s.blocks[:0], 0
}
