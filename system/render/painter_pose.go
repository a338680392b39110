package render

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/transform"
)

// poseQueue holds the poses that are about to be copied, in parts. They are of one cache, so of different entities.
type poseQueue struct {
	parts []posePart
	count int
	copy  func(part int)
}

type posePart struct {
	batches []poseBatch
	count   int
	slots   []uint32
	woken   []uint32 // the shelved nodes that moved
}

type poseBatch struct {
	ids     []entity.ID
	globals []transform.GlobalTransform
}

func (q *poseQueue) add(b poseBatch) {
	if n := len(q.parts); n == 0 || q.parts[n-1].count >= partSize {
		q.parts = slices.Grow(q.parts, 1)[:n+1] // with the memory that it had
	}
	last := &q.parts[len(q.parts)-1]
	last.batches, last.count, q.count = append(last.batches, b), last.count+len(b.ids), q.count+len(b.ids)
}

// copyPoses empties the queue into the nodes that exist.
func (p *painter) copyPoses() {
	q := &p.poses
	p.share(len(q.parts), q.count, q.copy)
	for i := range q.parts {
		part := &q.parts[i]
		p.stirred = append(p.stirred, part.woken...)
		clear(part.batches)
		part.batches, part.count, part.woken = part.batches[:0], 0, part.woken[:0]
	}
	q.parts, q.count = q.parts[:0], 0
}

// copyPart finds all the slots of a part first, so that each node can be fetched well before its turn.
func (p *painter) copyPart(i int) {
	part := &p.poses.parts[i]
	part.slots = grow.Resized(part.slots, part.count)
	slots := part.slots
	n := 0
	for _, b := range part.batches {
		for _, id := range b.ids {
			slots[n] = uint32(id.Index())
			n++
		}
	}
	byIndex := p.slots
	prefetch.Fetch(byIndex, slots)
	for i, index := range slots {
		if slots[i] = 0; int(index) < len(byIndex) {
			slots[i] = byIndex[index]
		}
	}
	asked := min(prefetch.Batch, len(slots))
	prefetch.Fetch(p.nodes, slots[:asked])
	done := 0
	for _, b := range part.batches {
		for globals := range slices.Chunk(b.globals, 16) {
			more := min(asked+len(globals), len(slots))
			prefetch.Fetch(p.nodes, slots[asked:more])
			p.copyRun(part, slots[done:], globals)
			asked, done = more, done+len(globals)
		}
	}
}

func (p *painter) copyRun(part *posePart, slots []uint32, globals []transform.GlobalTransform) {
	nodes, tick := p.nodes, uint32(p.tick)
	for i, slot := range slots[:len(globals)] {
		n, g := &nodes[slot], &globals[i]
		a, b := &n.now, &n.before
		ax, ay, bx, by, x, y := g.Matrix2d()
		switch {
		case n.flags&solid != 0:
			p.solids[slot].move(g, n.moved != tick)
		case x == a.X && y == a.Y && ax == a.AX && ay == a.AY && bx == a.BX && by == a.BY:
			continue
		case n.flags&listed == 0:
			if slot == 0 {
				continue
			}
			part.woken = append(part.woken, slot)
		}
		if n.moved != tick {
			b.AX, b.AY, b.BX, b.BY, b.X, b.Y, n.moved = a.AX, a.AY, a.BX, a.BY, a.X, a.Y, tick
		}
		a.AX, a.AY, a.BX, a.BY, a.X, a.Y = ax, ay, bx, by, x, y
		if float32(b.AX*ax)+float32(b.AY*ay) <= 0 || float32(b.BX*bx)+float32(b.BY*by) <= 0 { // a blend would squash what is mirrored
			b.AX, b.AY, b.BX, b.BY = ax, ay, bx, by
		}
	}
}
