package render

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/order"
)

// painter draws one scene from its own copy of the entities, which it brings up
// to date from what changed. Nothing in it is game state. A frame has four steps:
//
//   - sync copies what changed into nodes, and lists those that are near the view;
//   - drawingOrder sorts the listed nodes;
//   - draftStrip, on all cores, turns those that are plain sprites into quads;
//   - emit gathers the quads into batches, and draws the other nodes between them.
type painter struct {
	c         *system.Context
	world     *entity.World
	display   *Display
	kinds     []*kind
	boundless uint8 // the bits of the kinds that are never shelved

	active  bool   // frames are being drawn, so it follows each tick
	stale   bool   // its copy must be made afresh
	still   bool   // the last tick's motion is not to be shown
	unseen  int    // ticks since the last frame
	tick    uint64 // of the scene, that its copy shows
	jumps   []jump
	broken  map[part]error
	cameras *system.Cache[cameras2d]
	eyes    *system.Cache[cameras3d]

	starting *startingCameras // only read

	slots    []uint32 // by the index of an entity; 0 is none
	nodes    []node   // by slot, like the next three
	ties     []tie
	kin      []kin
	solids   []solidPose
	cuts     cuts
	heritage heritage
	poses    poseQueue
	// stirred has the shelved nodes that moved or grew. They are placed again only
	// at the end of a sync, since until then their ties may name ancestors that are gone.
	stirred []uint32

	order   order.List
	rows    rows
	zone    Rect
	shelves shelves
	found   []uint32
	packed  uint32 // the slot that pack tried last

	drafts   []Quad // the list refers to these
	drafting drafting
	shot     shot
	pen      Pen
	drawn    uint32 // the node that the pen is drawing
	warper   warper

	billboard entity.Access[Billboard]
}

func newPainter(c *system.Context) *painter {
	w := c.World()
	p := &painter{c: c, world: w, display: DisplayOf(w), heritage: newHeritage(w), broken: map[part]error{}, billboard: entity.Of[Billboard](w)}
	p.starting = entity.Resource[startingCameras](w)
	// The jobs for other cores are made once, since a method value allocates.
	p.poses.copy, p.drafting.draft, p.rows.measure, p.rows.sort = p.copyPart, p.draftStrip, p.measureLeaders, p.sortSpan
	p.followAll()
	p.followCameras()
	return p
}

// maxUnseen is the number of ticks without a frame after which a painter stops following them.
const maxUnseen = 1024

// beginTick copies the poses that the tick starts from, unless a frame has.
func (p *painter) beginTick(system.Computation) {
	p.still = false
	if !p.active {
		return
	}
	if p.unseen++; p.unseen > maxUnseen {
		p.stop()
	} else if last := p.c.Ticks() - 1; p.stale || p.tick != last {
		p.sync(last)
	}
}

func (p *painter) stop() {
	p.active, p.jumps = false, p.jumps[:0]
	if p.display.painters[p.c.Scene()] == p {
		delete(p.display.painters, p.c.Scene())
	}
}

// start has the painter follow the game. It knows nothing of the tick before, so draws the latest as it is.
func (p *painter) start() {
	d := p.display
	if d.painters == nil {
		d.painters = map[string]*painter{}
	}
	if other := d.painters[p.c.Scene()]; other != nil {
		other.stop() // a restore took its scene away
	}
	d.painters[p.c.Scene()], p.active, p.stale = p, true, true
}

// sync brings the copy up to date with the world as it is after a tick.
func (p *painter) sync(tick uint64) {
	all := p.stale || tick-p.tick > 1
	if all {
		p.forget()
	}
	ticked := p.tick != tick
	p.stale, p.tick = false, tick
	p.heritage.forget()
	for _, k := range p.kinds {
		if k.read != nil {
			k.read(all)
		}
	}
	for _, k := range p.kinds {
		k.pose(all)
	}
	for _, slot := range p.stirred {
		p.place(slot)
	}
	p.stirred = p.stirred[:0]
	p.chooseCamera(ticked)
	p.land()
}

// forget empties the copy.
func (p *painter) forget() {
	clear(p.slots)
	p.nodes, p.ties, p.kin = append(p.nodes[:0], node{}), append(p.ties[:0], tie{}), append(p.kin[:0], kin{}) // slot 0 is none
	p.cuts.clear()
	clear(p.broken)
	p.shelves.clear()
	p.heritage.patrons.clear()
	p.rows.leaders.clear()
	p.order.Clear()
	p.shot.camera = 0
}
