package render

import (
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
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
// Nothing in it is game state. The file interpolation.go has what it does between frames.
type sceneRenderer struct {
	c       *system.Context
	display *Display

	extractor *extract.Extractor
	culler    *cull.Culler
	sorter    *draworder.Sorter
	batcher   *batch.Batcher
	camera    *sceneCamera
	nodes     *nodeDrawer

	tickTracking
}

func newSceneRenderer(c *system.Context) *sceneRenderer {
	w := c.World()
	r := &sceneRenderer{c: c, display: DisplayOf(w)}
	style := newStyleReader(w)
	r.extractor = extract.New(c, extract.NewStyles(w, style.applyOwn), r.queueSnap)
	store := &r.extractor.Store
	r.nodes = newNodeDrawer(c, r.extractor)
	r.camera = newSceneCamera(c, r.extractor)
	r.nodes.camera = r.camera
	r.culler = cull.New(store, r.activate, r.deactivate)
	r.sorter = draworder.NewSorter(store, c.Parallel, style.readYs)
	r.batcher = batch.New(store, r.extractor.Styles, r.culler, c.Parallel, r.nodes.draw)
	return r
}

// drawFrame adds the scene to the display's list. Alpha is how far the frame is from the previous tick to the latest.
func (r *sceneRenderer) drawFrame(alpha float32, fade *Fade) {
	d, camera := r.display, r.camera
	if CheckScreen(d.Size()) != nil {
		return // the display reports it when the frame ends
	}
	r.startTracking()
	level, err := scene.StageOf(r.c).Level(r.c.Scene()) // its height in the scene stack; higher scenes are drawn on top
	d.fail(err)
	// The lag is how far the frame is behind the latest tick, in ticks: 0 shows that tick, and 1 the one before.
	lag := 1 - alpha
	if d.Exact {
		lag = 0
	}
	if !fade.waiting(r.c) {
		d.fadeColor = fade.color(lag)
	}
	if r.paused {
		lag = 0
	}

	r.sync(r.c.Ticks())
	d.fail(r.extractor.Errors.First())
	camera.beginFrame(lag)
	r.culler.SetView(geom.FromRect(camera.view.Visible()).Grow(1 / camera.view.Zoom)) // with a margin of one logical pixel
	slots := r.sorter.Sort(draworder.Camera{Eye: camera.view3d.eye, Forward: camera.view3d.forward, Lag: lag})

	d.builder.Clip = camera.viewport
	d.builder.SetLevel(level)
	r.batcher.BeginFrame(batch.Projection{View: camera.worldToScreen, Viewport: camera.viewport, Lag: lag, Tick: uint32(r.c.Ticks())}, len(slots))
	// Each OnDraw overlay goes after the nodes of its layer, and before those of higher layers.
	for _, o := range d.overlays {
		if o.scene == r.c.Scene() {
			below := r.sorter.CountUpTo(o.layer, slots)
			r.batcher.Draw(slots[:below], &d.builder, d.Filter)
			r.nodes.drawOverlay(o)
			slots = slots[below:]
		}
	}
	r.batcher.Draw(slots, &d.builder, d.Filter)
}

// sync brings every stage up to date with the world, which is as the given tick left it.
func (r *sceneRenderer) sync(tick uint64) {
	ticksPassed := tick - r.extractor.Store.Tick
	rebuild := r.stale || ticksPassed > 1
	if rebuild {
		r.stale = false
		r.culler.Clear()
		r.sorter.Clear()
		r.batcher.Clear()
		r.camera.entity = 0 // so that its zoom is not interpolated
	}
	r.extractor.Sync(tick, rebuild)
	r.culler.Update()
	r.camera.choose(ticksPassed != 0)
	r.applySnaps(tick) // no interpolation for what has just appeared or teleported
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
