package render

import (
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// stride is the number of nodes that a pass reads ahead. A short loop that only
// touches them has many fetches from memory under way at once, as the long loop that follows could not.
const stride = 64

// poseQueue holds entities whose poses are about to be copied. They have one kind of component, and of transform.
type poseQueue struct {
	kind  uint8
	space flags
	count int
	items [stride]queuedPose
}

type queuedPose struct {
	id     entity.ID
	global *transform.GlobalTransform
	slot   uint32
}

func (p *painter) queuePoses(ids []entity.ID, globals []transform.GlobalTransform) {
	q := &p.poses
	for i, id := range ids {
		item := &q.items[q.count]
		item.id, item.global = id, &globals[i]
		if q.count++; q.count == stride {
			p.copyPoses()
		}
	}
}

func (p *painter) copyPoses() {
	q := &p.poses
	items, tick := q.items[:q.count], uint32(p.tick)
	q.count = 0
	slots := p.slots
	for i := range items {
		item := &items[i]
		if index := item.id.Index(); index < len(slots) && slots[index] != 0 {
			item.slot = slots[index]
		} else {
			item.slot = p.slot(item.id)
		}
	}
	nodes, touched := p.nodes, uint32(0)
	for i := range items {
		n, g := &nodes[items[i].slot], items[i].global
		first, _, _, _, _, _ := g.Matrix2d() // with the layer, both ends: it may lie across two lines of the cache
		touched += math.Float32bits(n.now.AX) + uint32(n.kinds) + math.Float32bits(first) + math.Float32bits(float32(g.ReadLayer()))
	}
	p.touched = touched
	for i := 0; q.space == solid && i < len(items); i++ {
		n := &nodes[items[i].slot]
		p.poseSolid(items[i].slot, items[i].global, n.kinds == 0 || n.flags&solid == 0, n.moved != tick)
	}
	for i := range items {
		n := &nodes[items[i].slot]
		a, b := &n.now, &n.before
		if n.moved != tick {
			b.AX, b.AY, b.BX, b.BY, b.X, b.Y, n.moved = a.AX, a.AY, a.BX, a.BY, a.X, a.Y, tick
		}
		ax, ay, bx, by, x, y := items[i].global.Matrix2d()
		a.AX, a.AY, a.BX, a.BY, a.X, a.Y = ax, ay, bx, by, x, y
		if float32(b.AX*ax)+float32(b.AY*ay) <= 0 || float32(b.BX*bx)+float32(b.BY*by) <= 0 { // a blend would squash what is mirrored
			b.AX, b.AY, b.BX, b.BY = ax, ay, bx, by
		}
	}
	p.refile(items)
}

// refile sees to those whose new pose may change their entry, or their shelf.
func (p *painter) refile(items []queuedPose) {
	nodes, w, kind, space := p.nodes, p.world, p.poses.kind, p.poses.space
	for i := range items {
		item := &items[i]
		n, layer, parent := &nodes[item.slot], float32(item.global.ReadLayer()), w.Parent(item.id)
		if n.kinds&kind == 0 || n.layer != layer || n.flags&solid != space || n.parent != parent {
			p.recast(item.slot, item.id, parent, layer)
		}
		if n.flags&listed == 0 {
			p.place(item.slot)
		}
	}
}

// recast changes what an entity's entry depends on. The caller places it again.
func (p *painter) recast(slot uint32, id, parent entity.ID, layer float32) {
	n, t := &p.nodes[slot], &p.ties[slot]
	if n.kinds == 0 {
		n.before = n.now
	}
	n.unlist()
	t.id, n.parent = id, parent
	n.layer, n.kinds, n.flags = layer, n.kinds|p.poses.kind, n.flags&^(parented|solid)|p.poses.space
	if parent != 0 {
		n.flags |= parented
	}
}
