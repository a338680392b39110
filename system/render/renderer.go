package render

import (
	"fmt"
	"github.com/diorama/diorama/entity"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/batch"
	"github.com/diorama/diorama/system/render/internal/cull"
	"github.com/diorama/diorama/system/render/internal/draworder"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// sceneRenderer draws one scene, by running the four stages of a frame in order:
//
//  1. extract copies what has changed in the world into a store of nodes. A node is
//     the renderer's copy of one entity, and its slot is its index in the store.
//  2. cull chooses the active nodes, which are those near the view.
//  3. draworder sorts the active nodes from back to front.
//  4. batch turns them into quads and triangles. It handles the nodes that are only
//     a sprite seen through the 2D camera, and leaves the rest to a [nodeDrawer].
//
// The last two run once for each of the scene's views, of which there are several if a camera has a [Viewport].
//
// Nothing in it is game state. The file interpolation.go has what it does between frames, and rollback.go what it does after a restore.
type sceneRenderer struct {
	c       *system.Context
	display *Display

	extractor *extract.Extractor
	culler    *cull.Culler
	sorter    *draworder.Sorter
	batcher   *batch.Batcher
	cameras   *sceneCameras
	nodes     *nodeDrawer
	builtIn   []*drawable
	wanted    []*drawable // the drawables of the latest frame, built in or added
	fade      *Fade

	// The frame in progress.
	alpha     float32 // how far it is from the previous tick to the latest
	time      frameTime
	sorted    []uint32 // the active slots, in the order for the camera sortedFor
	sortedFor draworder.Camera

	// What the first view on the screen showed in the latest frame.
	view   View
	view3d View3d

	// Scratch.
	visible []spatial.Rect32 // the part of the world in each view
	shown   []uint32         // the slots that one view shows

	tickTracking
}

func newSceneRenderer(c *system.Context) *sceneRenderer {
	w := c.World()
	r := &sceneRenderer{c: c, display: DisplayOf(w), fade: entity.Resource[Fade](w)}
	style := newStyleReader(w)
	r.extractor = extract.New(c, extract.NewStyles(w, style.applyOwn), r.queueSnap)
	store := &r.extractor.Store
	r.cameras = newSceneCameras(c, r.extractor)
	r.nodes = newNodeDrawer(c, r.extractor, &r.display.pass)
	r.builtIn = builtInDrawables(c, r.nodes)
	r.wanted = slices.Clone(r.builtIn)
	r.setDrawables(r.builtIn)
	r.culler = cull.New(store, r.activate, r.deactivate)
	r.sorter = draworder.NewSorter(store, c.Parallel, style.readYs)
	r.batcher = batch.New(store, r.extractor.Styles, r.culler, c.Parallel, r.nodes.draw)
	return r
}

// prepareFrame sets the moment that the frame shows, and brings the nodes up to date.
func (r *sceneRenderer) prepareFrame() {
	d := r.display
	r.startTracking()
	// The lag is how far the frame is behind the latest tick, in ticks: 0 shows that tick, and 1 the one before.
	lag := 1 - r.alpha
	if d.Exact {
		lag = 0
	}
	if c := r.fade.color(lag); c.A > d.fadeColor.A && !r.fade.waiting(r.c) { // the simulation and the local game each have a fade
		d.fadeColor = c
	}
	if r.paused {
		lag = 0
	}

	r.updateDrawables()
	r.endShortRollback()
	r.sync(r.c.Ticks())
	d.fail(r.extractor.Errors.First())
	r.time = frameTime{lag, max(0, float64(r.c.Ticks())-float64(lag)) / float64(r.c.TickRate())}
}

// cull chooses the active nodes for all of a frame's views together.
func (r *sceneRenderer) cull(views []sceneView) {
	r.visible = r.visible[:0]
	for i := range views {
		if v := &views[i]; v.content != onlyHUD { // a node under a ScreenAnchor is always active
			r.visible = append(r.visible, geom.FromRect(v.view.Visible()).Grow(1/v.view.Zoom)) // with a margin of one logical pixel
		}
	}
	r.culler.SetViews(r.visible...)
}

// sort orders the active nodes for the view at an index, unless the order for the view before will do.
func (r *sceneRenderer) sort(views []sceneView, i int) {
	v := &views[i]
	if camera := (draworder.Camera{Eye: v.view3d.eye, Forward: v.view3d.forward, Lag: r.time.lag}); i == 0 || camera != r.sortedFor && v.camera3d != 0 {
		r.sorted, r.sortedFor = r.sorter.Sort(camera), camera
	}
	if i == 0 {
		r.batcher.BeginFrame(len(r.sorted) * len(views))
	}
}

// shownBy returns the slots that a view may show. It leaves it to the nodeDrawer to test the nodes that have a material or a ScreenAnchor.
func (r *sceneRenderer) shownBy(v *sceneView, slots []uint32) []uint32 {
	if v.shows(optional.Bits{}, false) {
		return slots
	}
	r.shown = r.shown[:0]
	for _, slot := range slots {
		if r.extractor.Store.Nodes[slot].Flags&(extract.HasMaterial|extract.ViewOverridden) != 0 {
			r.shown = append(r.shown, slot)
		}
	}
	return r.shown
}

// drawView draws sorted nodes. Each OnDraw overlay goes after the nodes of its layer, and before those of higher layers.
func (r *sceneRenderer) drawView(v *sceneView, slots []uint32) {
	d := r.display
	r.batcher.SetProjection(d.pass.projection(&v.worldToScreen, r.extractor.Store.Tick))
	for i := range d.overlays {
		if o := &d.overlays[i]; o.scene == r.scene() {
			below := r.sorter.CountUpTo(draworder.Rank(o.layer), slots)
			r.batcher.Draw(slots[:below], &d.builder, d.Filter)
			r.nodes.drawOverlay(o)
			slots = slots[below:]
		}
	}
	r.batcher.Draw(slots, &d.builder, d.Filter)
}

// updateDrawables gives the renderer the drawables that the scene's systems have added in this frame, if those are not what it has.
func (r *sceneRenderer) updateDrawables() {
	r.wanted = append(r.wanted[:0], r.builtIn...)
	for _, added := range r.display.drawables {
		if added.scene == r.scene() && !r.display.isReplaced(added) {
			r.wanted = append(r.wanted, added)
		}
	}
	if added := len(r.wanted) - len(r.builtIn); added > MaxDrawables {
		r.display.fail(fmt.Errorf("%w: the scene %q has %d kinds of drawable, and the limit is %d", ErrLimit, r.c.Scene(), added, MaxDrawables))
		r.wanted = r.wanted[:len(r.builtIn)+MaxDrawables]
	}
	if !slices.Equal(r.wanted, r.nodes.drawables) {
		r.setDrawables(r.wanted)
	}
}

func (r *sceneRenderer) setDrawables(drawables []*drawable) {
	trackers := make([]*extract.Tracker, len(drawables))
	for i, d := range drawables {
		trackers[i] = d.tracker
	}
	r.extractor.SetTrackers(trackers...)
	r.nodes.drawables, r.stale = slices.Clone(drawables), true
}

// sync brings every stage up to date with the world, which is as the given tick left it.
func (r *sceneRenderer) sync(tick uint64) {
	x, ticksPassed := r.extractor, tick-r.syncedTick
	rebuild := r.stale || ticksPassed > 1 && !r.restored
	// A jump is a change of state that is no tick's motion, so frames must not interpolate across it.
	jump := rebuild || r.replaced || ticksPassed > 1
	x.Smoother.Unapply()
	if rebuild || r.replaced {
		x.Smoother.Reset()
	}
	if rebuild {
		r.culler.Clear()
		r.sorter.Clear()
		r.batcher.Clear()
	}
	r.syncedTick, r.stale, r.restored, r.replaced = tick, false, false, false
	if jump {
		r.cameras.forget()
		x.Sync(x.Store.Tick+1, rebuild)
		x.Store.Tick++ // so that no node has moved in the latest tick
	} else {
		x.Sync(x.Store.Tick+ticksPassed, false)
	}
	r.cameras.choose(ticksPassed != 0)
	r.applySnaps(tick) // no interpolation for what has just appeared or teleported
	x.Smoother.Apply(tick, r.smoothingLimits())
	r.culler.Update()
}

// activate tells the later stages that culling has added a node to the active set.
func (r *sceneRenderer) activate(slot uint32) {
	r.sorter.Add(slot)
	r.batcher.Add(slot)
}

// deactivate tells the later stages that culling has removed a node from the active set.
func (r *sceneRenderer) deactivate(slot uint32) {
	r.sorter.Remove(slot)
	r.batcher.Remove(slot)
}
