package render

import (
	"slices"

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
	parent      entity.ID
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
	traited         // it has more of its own than its look and its lift, so its parent's lineage does not serve
	ySorted         // it has a YSort
	solid           // it has a Transform3d
	boundless       // it is never shelved
)

// The low bits of a ticket say what its entry needs.
const (
	involved = 1 << iota // the node is more than a plain sprite
	mobile               // its key may change from frame to frame
	nextTicket
)

// tie is the rest of a painter's copy of an entity. A slot stays with the index of its id.
type tie struct {
	id    entity.ID
	reach float32 // how far from its origin it has ever drawn, along either axis
	lift  float32 // the Offset of its YSort
}

// slot returns the place of an entity's node and tie, which may be empty.
func (p *painter) slot(id entity.ID) uint32 {
	if i := id.Index(); i < len(p.slots) && p.slots[i] != 0 {
		return p.slots[i]
	}
	return p.newSlot(id)
}

func (p *painter) newSlot(id entity.ID) uint32 {
	i := max(1, len(p.nodes))
	p.slots, p.nodes, p.ties = reaching(p.slots, id.Index()), reaching(p.nodes, i), reaching(p.ties, i)
	p.slots[id.Index()], p.ties[i].id = uint32(i), id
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

// tidy moves the listed nodes to the first slots, in the order of drawing, so
// that a frame reads memory from end to end. The order must hold only good entries.
func (p *painter) tidy() {
	entries := p.order.entries
	for i := range entries {
		entries[i].slot = uint32(p.ties[entries[i].slot].id.Index())
	}
	p.heritage.forgetParents()
	for i := range entries {
		from, to := p.slots[entries[i].slot], uint32(i+1)
		entries[i].slot = to
		p.nodes[from], p.nodes[to] = p.nodes[to], p.nodes[from]
		p.heritage.note(p.nodes[to].parent)
		p.ties[from], p.ties[to] = p.ties[to], p.ties[from]
		p.slots[p.ties[from].id.Index()], p.slots[p.ties[to].id.Index()] = from, to
		if len(p.solids) > 0 {
			p.solids = reaching(p.solids, int(max(from, to)))
			p.solids[from], p.solids[to] = p.solids[to], p.solids[from]
		}
	}
	slices.SortFunc(p.heritage.parents, func(a, b entity.ID) int { return a.Index() - b.Index() })
	p.strays = 0
}

func (n *node) unlist() {
	n.flags &^= listed
	n.ticket += nextTicket
}

// drop takes one kind from an entity's node.
func (p *painter) drop(id entity.ID, kind uint8) {
	i := p.existing(id)
	if i == 0 {
		return
	}
	n := &p.nodes[i]
	if n.kinds &^= kind; n.kinds == 0 {
		n.unlist()
		p.shelves.take(uint32(id.Index()))
		*n, p.ties[i] = node{ticket: n.ticket}, tie{id: id}
	}
}

// bounds holds all that a node may draw in the world during this tick.
func (p *painter) bounds(i uint32) Rect {
	n, reach := &p.nodes[i], p.ties[i].reach
	a, b := &n.now, &n.before
	w := float32(reach * greater(magnitude(a.AX)+magnitude(a.BX), magnitude(b.AX)+magnitude(b.BX)))
	h := float32(reach * greater(magnitude(a.AY)+magnitude(a.BY), magnitude(b.AY)+magnitude(b.BY)))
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
	return p.heritage.of(p.nodes[i].parent)
}

// shelve files a node if it can be left out of the order, and reports whether it did.
func (p *painter) shelve(i uint32) bool {
	if f := p.nodes[i].flags; f&(solid|boundless) != 0 || f&(parented|traited) != 0 && p.lineage(i).setting != 0 {
		return false
	}
	r := p.bounds(i)
	return !r.touches(p.zone) && p.shelves.file(uint32(p.ties[i].id.Index()), r)
}

// place shelves or lists a node that is not listed.
func (p *painter) place(i uint32) {
	n := &p.nodes[i]
	if n.kinds == 0 || p.shelve(i) {
		return
	}
	p.shelves.take(uint32(p.ties[i].id.Index()))
	p.strays++
	n.flags |= listed
	n.ticket &^= involved | mobile
	if n.flags&^ySorted != listed || n.kinds != spriteKind {
		n.ticket |= involved
	}
	if n.flags != listed {
		n.ticket |= mobile
	}
	p.mobile = p.mobile || n.flags&^parented != listed
	p.heritage.note(n.parent)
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
	for _, index := range p.found {
		if i := p.slots[index]; p.bounds(i).touches(p.zone) {
			p.place(i)
		}
	}
}
