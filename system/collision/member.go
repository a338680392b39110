package collision

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
	"github.com/diorama/diorama/system/internal/checked"
	"github.com/diorama/diorama/transform"
)

// none ends a list of pieces.
const none = -1

// member is the index's copy of a collider or a tile map.
type member struct {
	id   entity.ID // zero in a free slot
	pose mgl32.Mat2x3
	// lone has the offsets of its piece if it has just one and is not absent, which spares a move the list. It is otherwise zero.
	lone  grid.Box
	first int32   // piece
	disc  float32 // its radius in the world if it is one circle round its origin, and otherwise 0
	// width is that of its narrowest part, and arm is how far the cores of its parts reach from its origin. Both are in its own space.
	width, arm float32
	traits
	tiled  bool
	absent bool // it has collapsed, or has no solid tiles
}

type traits struct {
	layer, mask    Layers
	sensor, oneWay bool
}

func traitsOf(c *Collider) traits {
	return traits{asLayer(c.Layer), asMask(c.Mask), c.Sensor, c.OneWay}
}

func (t *traits) meets(o *traits) bool { return t.mask&o.layer != 0 && o.mask&t.layer != 0 }

// detail is what is seldom read of a member.
type detail struct {
	shape       Shape
	overhang    float64  // how far a tile's shapes may reach outside its cell
	overhanging []uint32 // the numbers of the tiles whose shapes do, in order
	validChunks checked.Slices[renderdata.Chunk]
	moveState
}

// piece is a convex part of a member, or all of a tile map. It is one item of the grid.
type piece struct {
	offsets     grid.Box // its bounds, from the member's position
	owner, next int32
	part        int32
	radius      float32
	core        grid.Box // its bounds in the member's space, without the radius
	dot         bool     // the core is just the origin
	box         bool     // it is its core, with no radius
}

// seat is what the index knows of an entity, by its Index.
type seat struct {
	id      entity.ID // of its member
	slot    int32     // of that, plus 1
	changed bool      // since the contacts were last found
}

// index mirrors a scene's colliders. Nothing in it is state.
type index struct {
	seats      []seat
	members    []member
	details    []detail
	pieces     []piece
	freeSlots  []int32
	freePieces []int32
	grid       grid.Index
	slowBelow  []float32 // by an entity's Index: its member's slowSquare, cached by travel until place sets it to 0
	changed    []int32   // the seats that say so
	own        notes     // empty, except during a change by the game's goroutine
}

func globalPose(g *transform.GlobalTransform) (m mgl32.Mat2x3) {
	m[0], m[1], m[2], m[3], m[4], m[5] = g.Matrix2d()
	return m
}

func widePose(m *mgl32.Mat2x3) geom.Pose {
	return geom.Pose{
		X:  geom.Vec{X: float64(m[0]), Y: float64(m[1])},
		Y:  geom.Vec{X: float64(m[2]), Y: float64(m[3])},
		At: geom.Vec{X: float64(m[4]), Y: float64(m[5])},
	}
}

func (x *index) slotOf(id entity.ID) (slot int32, ok bool) {
	if i := id.Index(); i < len(x.seats) {
		seat := &x.seats[i]
		return seat.slot - 1, seat.slot > 0 && seat.id == id
	}
	return none, false
}

// member returns an entity's member, or nil.
func (x *index) member(id entity.ID) *member {
	if slot, ok := x.slotOf(id); ok {
		return &x.members[slot]
	}
	return nil
}

// memberAt returns the member of whichever entity has an Index, or nil.
func (x *index) memberAt(seat int32) *member {
	if int(seat) < len(x.seats) && x.seats[seat].slot > 0 {
		return &x.members[x.seats[seat].slot-1]
	}
	return nil
}

func (x *index) ownerOf(piece int32) *member { return &x.members[x.pieces[piece].owner] }

// notes holds what a change to some members means for all of them, so that several cores can make changes at once.
type notes struct {
	edits   grid.Edits
	changed []int32 // seats
}

func (x *index) markChanged(n *notes, id entity.ID) {
	if seat := &x.seats[id.Index()]; !seat.changed {
		seat.changed, n.changed = true, append(n.changed, int32(id.Index()))
	}
}

// file completes the changes that have been noted.
func (x *index) file(n *notes) {
	x.grid.File(&n.edits)
	x.changed, n.changed = append(x.changed, n.changed...), n.changed[:0]
}

// admit returns the slot of a new member, which has no pieces yet.
func (x *index) admit(id entity.ID, tiled bool) (slot int32) {
	grow.To(&x.seats, id.Index())
	if old := x.seats[id.Index()].slot - 1; old >= 0 {
		x.evict(x.members[old].id)
	}
	if n := len(x.freeSlots); n > 0 {
		slot, x.freeSlots = x.freeSlots[n-1], x.freeSlots[:n-1]
	} else {
		slot, x.members, x.details = int32(len(x.members)), append(x.members, member{}), append(x.details, detail{})
	}
	x.members[slot] = member{id: id, first: none, tiled: tiled, absent: true}
	x.seats[id.Index()].id, x.seats[id.Index()].slot = id, slot+1
	return slot
}

func (x *index) evict(id entity.ID) {
	if slot, ok := x.slotOf(id); ok {
		x.dropPieces(&x.members[slot])
		x.members[slot], x.details[slot] = member{}, detail{}
		x.seats[id.Index()].slot, x.freeSlots = 0, append(x.freeSlots, slot)
	}
}

func (x *index) dropPieces(m *member) {
	for p := m.first; p != none; p = x.pieces[p].next {
		x.grid.Unset(&x.own.edits, p)
		x.freePieces = append(x.freePieces, p)
	}
	m.first, m.absent, m.lone = none, true, grid.Box{}
	x.markChanged(&x.own, m.id)
	x.file(&x.own)
}

func (x *index) addPiece(slot int32, part int, core geom.Rect, radius float32) *piece {
	var p int32
	if n := len(x.freePieces); n > 0 {
		p, x.freePieces = x.freePieces[n-1], x.freePieces[:n-1]
	} else {
		p, x.pieces = x.grid.Add(), append(x.pieces, piece{})
	}
	m := &x.members[slot]
	x.pieces[p] = piece{owner: slot, next: m.first, part: int32(part), radius: radius, core: grid.Cover(core), dot: core == geom.Rect{}}
	m.first = p
	return &x.pieces[p]
}

// reshape gives a member a copy of a collider. It must then be placed.
func (x *index) reshape(slot int32, c *Collider) error {
	x.dropPieces(&x.members[slot])
	if err := c.Shape.Validate(); err != nil {
		return err
	}
	x.members[slot].traits, x.details[slot].shape = traitsOf(c), c.Shape.clone()
	var room [MaxPoints]geom.Vec
	for i := range c.Shape.count() {
		part, at := c.Shape.part(i)
		p := x.addPiece(slot, i, geom.Around(part.appendCore(room[:0], at)...), part.Radius)
		p.box = part.Size[0] != 0 && part.Radius == 0
	}
	return nil
}
