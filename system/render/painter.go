package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "render"

// System returns the render system, which draws the entities registered with it
// that have a transform. On each tick, in the React phase, it also plays their
// animations, moves the cameras that follow, and advances a fade.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	w := c.World()
	p := &painter{c: c, world: w, display: DisplayOf(w), heritage: newHeritage(w), broken: map[part]error{}}
	p.billboard = entity.Of[Billboard](w)
	p.followAll()
	p.followCameras()
	followSettings[ScreenAnchor](p)
	followSettings[Parallax](p)
	animations, fade := system.NewCache[animated](c), entity.Resource[Fade](w)

	system.On(c, p.beginTick, system.In(system.Input))
	system.On(c, func(e system.Computation) {
		animate(c, animations, e.Delta)
		chase(w, p.cameras, e.Delta)
		fade.advance(c, e)
	}, system.In(system.React))
	system.On(c, func(e system.Render) {
		if p.display.draws() {
			p.paint(e.Alpha, fade)
		}
	}, system.In(system.React))

	system.On(c, func(system.Restored) { p.stale, p.jumps = true, p.jumps[:0] })
	system.On(c, func(e scene.Transferred) { Snap(w, e.Entity) })
	system.On(c, func(e scene.Paused) { p.still = p.still || e.Scene == c.Scene() })
	system.On(c, func(e scene.Deactivated) {
		if e.Scene == c.Scene() {
			p.stop()
		}
	})
	return nil
}

// painter draws one scene from its own copy of the entities, which it brings up
// to date from what changed. Nothing in it is game state.
type painter struct {
	c       *system.Context
	world   *entity.World
	display *Display
	kinds   []*kind

	active  bool   // frames are being drawn, so it follows each tick
	stale   bool   // its copy must be made afresh
	still   bool   // the last tick's motion is not to be shown
	unseen  int    // ticks since the last frame
	tick    uint64 // of the scene, that its copy shows
	jumps   []jump
	broken  map[part]error
	cameras *system.Cache[cameras2d]
	eyes    *system.Cache[cameras3d]

	slots    []uint32 // by the index of an entity; 0 is none
	nodes    []node   // by slot, like the next two
	ties     []tie
	solids   []solidPose
	textures []*Texture
	heritage heritage
	poses    poseQueue
	touched  uint32      // keeps the compiler from dropping the reads ahead
	unplaced []entity.ID // those to place again when their poses are known

	order   order
	mobile  bool // some keys in the order may change, whatever the parents say
	strays  int  // nodes listed since they were last tidied
	zone    Rect
	shelves shelves
	found   []uint32

	drafts [stride]Quad
	shot   shot
	pen    Pen
	drawn  uint32 // the node that the pen is drawing
	warper warper

	billboard entity.Access[Billboard]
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
	p.active, p.jumps, p.unplaced = false, p.jumps[:0], p.unplaced[:0]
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
		clear(p.nodes)
		for i := range p.ties {
			p.ties[i] = tie{id: p.ties[i].id}
		}
		clear(p.broken)
		p.shelves.clear()
		p.heritage.forgetParents()
		p.order.entries, p.order.added, p.shot.camera = p.order.entries[:0], p.order.added[:0], 0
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
	for _, id := range p.unplaced {
		if i := p.existing(id); i != 0 && p.nodes[i].flags&listed == 0 {
			p.place(i)
		}
	}
	p.unplaced = p.unplaced[:0]
	p.chooseCamera(ticked)
	p.land()
}

// maxNotes is by how much the notes for the next frame may outnumber the nodes.
const maxNotes = 1 << 16

// following reports whether to note something for the next frame. A painter that
// is paused or disabled hears no ticks by which to see that frames have ceased, so it stops when notes pile up.
func (p *painter) following() bool {
	if len(p.jumps)+len(p.unplaced) > maxNotes+2*len(p.nodes) {
		p.stop()
	}
	return p.active
}

// jump is an entity whose motion up to a tick is not shown.
type jump struct {
	id   entity.ID
	tick uint64
}

func (p *painter) jump(id entity.ID) {
	if p.following() {
		p.jumps = append(p.jumps, jump{id, p.c.Ticks()})
	}
}

func (p *painter) land() {
	for _, j := range p.jumps {
		p.settle(j.id)
		if j.id == p.shot.lens.Follow && p.shot.lens.Smoothing <= 0 {
			p.settle(p.shot.camera)
		}
	}
	p.jumps = slices.DeleteFunc(p.jumps, func(j jump) bool { return j.tick <= p.tick })
}

func (p *painter) settle(id entity.ID) {
	i := p.existing(id)
	if i == 0 {
		return
	}
	n := &p.nodes[i]
	if n.before = n.now; n.flags&solid != 0 {
		p.solids[i].before = p.solids[i].now
	}
	if id == p.shot.camera {
		p.shot.zoomBefore = p.shot.lens.zoom()
	}
}

// Snap has an entity and its descendants drawn where this tick leaves them, and
// not on their way there. It changes no game state. Spawning, transfers and restores need none.
func Snap(w *entity.World, id entity.ID) {
	painters := DisplayOf(w).painters
	if len(painters) == 0 {
		return
	}
	tree := appendTree(nil, w, id)
	for _, p := range painters {
		for _, id := range tree {
			p.jump(id)
		}
	}
}

// Teleport sets the position of an entity's Transform2d, and calls [Snap].
func Teleport(w *entity.World, id entity.ID, to mgl32.Vec2) error {
	t := entity.Get[transform.Transform2d](w, id)
	switch {
	case !w.Alive(id):
		return fmt.Errorf("teleporting %s: %w", describe(w, id), entity.ErrDead)
	case t == nil:
		return fmt.Errorf("teleporting %s: %w Transform2d", describe(w, id), entity.ErrMissing)
	}
	t.Position = to
	Snap(w, id)
	return nil
}
