package render

import (
	"image/color"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// node is a painter's copy of one entity: all that moving or drawing a plain sprite touches, in one line of
// the processor's cache. Nodes start in the order of storage, so a frame's only scattered access is one read of each.
//
// A node with any kinds is either listed, and so is in the order, or is on the shelves.
// Those that touch the painter's zone, or have moved lately, are listed.
type node struct {
	now, before Affine // its pose after the tick moved, and before that tick
	moved       uint32
	colour      color.RGBA
	cut         uint32 // an index in painter.cuts
	kinds       uint8  // a bit for each kind of component that it has
	flags       flags
}

type flags uint8

const (
	listed     flags = 1 << iota // it is in the order
	patronised                   // an ancestor has a say in how it looks
	displaced                    // a ScreenAnchor or a Parallax moves it on the screen
	displacing                   // it has that component itself
	solid                        // it has a Transform3d
	deep                         // and is seen through the 3D camera

	standing = patronised | displaced | displacing | solid | deep // what follows from its components and ancestors
)

// tie is the rest of a painter's copy of an entity. A slot stays with the index of its id.
type tie struct {
	id    entity.ID
	reach float32 // how far from its origin it has ever drawn, along either axis
	layer float32
	// patron is the nearest ancestor with a say in its looks, and leader the entity by whose Y it is sorted.
	patron, leader entity.ID
	// group is one more than the serial of the entity that gives it a row, or 0 if it has none.
	group uint64
}

// kin has the indexes of a listed node's patron and leader, packed for the loops that read them all.
type kin struct{ patron, leader uint32 }

// slot returns the place of an entity's node and tie, which may be empty.
func (p *painter) slot(id entity.ID) uint32 {
	if i := id.Index(); i < len(p.slots) && p.slots[i] != 0 {
		return p.slots[i]
	}
	return p.newSlot(id)
}

func (p *painter) newSlot(id entity.ID) uint32 {
	i := len(p.nodes)
	grow.To(&p.slots, id.Index())
	p.nodes, p.ties, p.kin = append(p.nodes, node{}), append(p.ties, tie{id: id}), append(p.kin, kin{})
	p.slots[id.Index()] = uint32(i)
	return uint32(i)
}

// existing returns the slot of an entity's node, or 0 if it has none.
func (p *painter) existing(id entity.ID) uint32 {
	if id.Index() < len(p.slots) {
		if i := p.slots[id.Index()]; i != 0 && p.ties[i].id == id && p.nodes[i].kinds != 0 {
			return i
		}
	}
	return 0
}

// drop takes one kind from an entity's node.
func (p *painter) drop(id entity.ID, kind uint8) {
	i := p.existing(id)
	if i == 0 {
		return
	}
	if p.nodes[i].kinds &^= kind; p.nodes[i].kinds == 0 {
		p.unlist(i)
		p.shelves.take(i)
		p.ties[i].reach = 0
	}
}

// recast gives an entity's node a kind, and all that follows from its components and ancestors.
func (p *painter) recast(id entity.ID, g *transform.GlobalTransform, kind uint8, f flags) {
	slot := p.slot(id)
	n, t := &p.nodes[slot], &p.ties[slot]
	above := *p.heritage.of(p.world.Parent(id))
	own := p.heritage.of(id)
	next := tie{id, t.reach, float32(g.Layer()), above.patron, own.leader, 0}
	if above.patron != 0 {
		f |= patronised
	}
	if own.setting != 0 {
		f |= displaced
	}
	if own.setting != above.setting {
		f |= displacing
	}
	if f&solid != 0 && !p.heritage.settings[own.setting].anchored {
		f, next.leader, next.group = f|deep, 0, 1+intrinsic.SpawnOrder(p.world, id)
	} else if next.leader != 0 {
		next.group = 1 + intrinsic.SpawnOrder(p.world, next.leader)
	}
	if n.kinds&kind != 0 && n.flags&standing == f && *t == next {
		return
	}
	if f&solid != 0 && (n.kinds == 0 || n.flags&solid == 0) {
		grow.To(&p.solids, int(slot))
		p.solids[slot] = solidPose{frameOf(g), frameOf(g)}
	}
	if a := &n.now; n.kinds == 0 {
		a.AX, a.AY, a.BX, a.BY, a.X, a.Y = g.Matrix2d()
		n.before, n.moved = *a, uint32(p.tick)-restTicks
	}
	p.unlist(slot)
	*t, n.kinds, n.flags = next, n.kinds|kind, n.flags&^standing|f
	p.place(slot)
}

// between returns the node's pose in this frame.
func (n *node) between(lag float32) Affine {
	a, b := &n.now, &n.before
	if lag == 0 {
		return *a
	}
	return Affine{
		AX: blend(a.AX, b.AX, lag), AY: blend(a.AY, b.AY, lag),
		BX: blend(a.BX, b.BX, lag), BY: blend(a.BY, b.BY, lag),
		X: blend(a.X, b.X, lag), Y: blend(a.Y, b.Y, lag),
	}
}
