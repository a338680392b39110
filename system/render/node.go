package render

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// node is a painter's copy of one entity: all that drawing a plain sprite reads.
//
// A node with any kinds is either listed, and so has one good entry in the
// order, or is on the shelves. Those that touch the painter's zone are listed.
type node struct {
	now, before Affine // its pose after the tick moved, and before that tick
	moved       uint32
	ticket      uint32
	layer       float32
	look
	flags flags
	kinds uint8 // a bit for each kind of component that it has
}

// look is a sprite, ready to draw.
type look struct {
	left, top, width, height float32 // in the entity's units; negative where it is flipped, with height running down
	u0, v0, u1, v1           uint16
	colour                   color.RGBA
	texture                  uint16 // an index in painter.textures
}

type flags uint8

const (
	listed    flags = 1 << iota
	parented        // it may inherit
	traited         // its lineage is not just its parent's, with its own opacity in its look
	solid           // it has a Transform3d
	boundless       // it is never shelved
)

// involved is the bit of a ticket which says that the node is more than a plain sprite.
const involved = 1

// tie is the rest of a painter's copy of an entity.
type tie struct {
	id, parent entity.ID
	reach      float32 // how far from its origin it has ever drawn, along either axis
}

// node returns an entity's node, which may be empty.
func (p *painter) node(id entity.ID) *node {
	if i := id.Index(); i >= len(p.nodes) {
		p.nodes, p.ties = reaching(p.nodes, i), reaching(p.ties, i)
	}
	return &p.nodes[id.Index()]
}

// existing returns an entity's node, or nil if it has none.
func (p *painter) existing(id entity.ID) *node {
	if i := id.Index(); i < len(p.ties) && p.ties[i].id == id && p.nodes[i].kinds != 0 {
		return &p.nodes[i]
	}
	return nil
}

// pose copies the poses of entities that have one kind of component.
func (p *painter) pose(ids []entity.ID, globals []transform.GlobalTransform, kind uint8, space flags) {
	tick, w := uint32(p.tick), p.world
	globals = globals[:len(ids)]
	for i, id := range ids {
		n, g := p.node(id), &globals[i]
		if space == solid {
			p.poseSolid(id, g, n.kinds == 0 || n.flags&solid == 0, n.moved != tick)
		}
		if n.moved != tick {
			n.before, n.moved = n.now, tick
		}
		ax, ay, bx, by, x, y := g.Matrix2d()
		n.now.AX, n.now.AY, n.now.BX, n.now.BY, n.now.X, n.now.Y = ax, ay, bx, by, x, y
		if b := &n.before; b.AX*ax+b.AY*ay <= 0 || b.BX*bx+b.BY*by <= 0 { // a blend would squash what is mirrored
			b.AX, b.AY, b.BX, b.BY = ax, ay, bx, by
		}
		layer, parent := float32(g.Layer()), w.Parent(id)
		if n.kinds&kind == 0 || n.layer != layer || n.flags&solid != space ||
			(parent != 0 || n.flags&parented != 0) && parent != p.ties[id.Index()].parent {
			p.recast(id, parent, layer, kind, space)
		}
		if n.flags&listed == 0 {
			p.place(uint32(id.Index()))
		}
	}
}

// recast changes what an entity's entry depends on. The caller places it again.
func (p *painter) recast(id, parent entity.ID, layer float32, kind uint8, space flags) {
	n, t := &p.nodes[id.Index()], &p.ties[id.Index()]
	if n.kinds == 0 {
		n.before = n.now
	}
	n.unlist()
	t.id, t.parent = id, parent
	n.layer, n.kinds, n.flags = layer, n.kinds|kind, n.flags&^(parented|solid)|space
	if parent != 0 {
		n.flags |= parented
	}
}

func (n *node) unlist() {
	n.flags &^= listed
	n.ticket += 2
}

// drop takes one kind from an entity's node.
func (p *painter) drop(id entity.ID, kind uint8) {
	n := p.existing(id)
	if n == nil {
		return
	}
	if n.kinds &^= kind; n.kinds == 0 {
		n.unlist()
		p.shelves.take(uint32(id.Index()))
		*n, p.ties[id.Index()] = node{ticket: n.ticket}, tie{}
	}
}

// bounds holds all that a node may draw in the world during this tick.
func (p *painter) bounds(i uint32) Rect {
	n, reach := &p.nodes[i], p.ties[i].reach
	a, b := &n.now, &n.before
	w := reach * greater(magnitude(a.AX)+magnitude(a.BX), magnitude(b.AX)+magnitude(b.BX))
	h := reach * greater(magnitude(a.AY)+magnitude(a.BY), magnitude(b.AY)+magnitude(b.BY))
	return Rect{
		mgl32.Vec2{-greater(-a.X, -b.X) - w, -greater(-a.Y, -b.Y) - h},
		mgl32.Vec2{greater(a.X, b.X) + w, greater(a.Y, b.Y) + h},
	}
}

// greater is max without the cost of its care for NaN and -0.
func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

// lineage is good until the next call.
func (p *painter) lineage(i uint32) *lineage {
	if p.nodes[i].flags&traited != 0 {
		return p.heritage.of(p.ties[i].id)
	}
	return p.heritage.of(p.ties[i].parent)
}

// shelve files a node if it can be left out of the order, and reports whether it did.
func (p *painter) shelve(i uint32) bool {
	if f := p.nodes[i].flags; f&(solid|boundless) != 0 || f&(parented|traited) != 0 && p.lineage(i).setting != 0 {
		return false
	}
	r := p.bounds(i)
	return !r.touches(p.zone) && p.shelves.file(i, r)
}

// place shelves or lists a node that is not listed.
func (p *painter) place(i uint32) {
	n := &p.nodes[i]
	if n.kinds == 0 || p.shelve(i) {
		return
	}
	p.shelves.take(i)
	n.flags |= listed
	n.ticket &^= involved
	if n.flags != listed || n.kinds != spriteKind {
		n.ticket |= involved
		p.involved = true
	}
	serial := transform.Serial(p.world, p.ties[i].id)
	p.order.added = append(p.order.added, entry{uint64(ordered(n.layer)) << 32, serial, serial, i, n.ticket})
}

// rezone keeps the zone a little larger than the view, and lists what has come into it.
func (p *painter) rezone(view Rect) {
	size, had := view.Size(), p.zone.Size()
	if p.zone.Contains(view.Min) && p.zone.Contains(view.Max) && had[0]*had[1] <= 4*size[0]*size[1] {
		return
	}
	p.zone = view.grown(size[0]/8, size[1]/8)
	p.found = p.shelves.near(p.found[:0], p.zone)
	for _, i := range p.found {
		if p.bounds(i).touches(p.zone) {
			p.place(i)
		}
	}
}
