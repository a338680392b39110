package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// anchorAligner keeps each anchor (see entity.World.Anchor) where its simulated entity is drawn, in every frame.
//
// An anchor gets its entity's true pose once in each tick of the clock, and local renderers interpolate from one such pose to the next.
// The entity itself is interpolated between the simulation's last two ticks, and may be gliding after a rollback. So the aligner adds
// the glide to the anchor. And if the entity's motion does not start where the anchor was, as after a teleport, a correction that is
// too large to glide, or several ticks in one tick of the clock, it has both drawn with no interpolation.
type anchorAligner struct {
	c       *system.Context
	display *Display

	// By anchor, where its entity's node was drawn as of this tick of the clock and of the one before.
	drawn, drawnBefore map[entity.ID]mgl32.Vec3

	synced   []*sceneRenderer // the simulation's renderers, once this tick has met an anchor
	isSynced bool
}

// setUpAnchors gives the installed local system its aligner.
func setUpAnchors(c *system.Context) {
	a := &anchorAligner{c: c, display: DisplayOf(c.World()), drawn: map[entity.ID]mgl32.Vec3{}, drawnBefore: map[entity.ID]mgl32.Vec3{}}
	align := a.align
	system.On(c, func(system.Computation) { // just after the simulation's tick, and before any local scene reads an anchor
		a.drawn, a.drawnBefore, a.isSynced = a.drawnBefore, a.drawn, false
		clear(a.drawn)
		intrinsic.EachAnchor(c, align)
		clear(a.synced)
		a.synced = a.synced[:0]
	}, system.In(system.Update))

	// A load moves the anchors between ticks, and that is no tick's motion.
	system.On(c.Simulation(), func(e system.Restored) {
		for _, r := range a.display.renderers {
			r.replaced = r.replaced || !e.Rollback && r.c.World() == c.World()
		}
	})
}

// syncSimulation brings the simulation's nodes up to date, and passes the calls of [Snap] on to the anchors.
func (a *anchorAligner) syncSimulation() {
	a.isSynced = true
	for _, r := range a.display.renderers {
		if r.c.World() != a.display.world {
			continue
		}
		for _, s := range r.snaps {
			if anchor := intrinsic.FindAnchor(a.c, s.id); anchor != 0 {
				skipInterpolation(a.c.World(), anchor)
			}
		}
		r.syncToLatestTick()
		a.synced = append(a.synced, r)
	}
}

// nodeOf returns the renderer and the slot of the node that shows where a simulated entity is drawn, or nil.
// Of several scenes that have the entity, the one with the first name counts.
func (a *anchorAligner) nodeOf(id entity.ID) (from *sceneRenderer, slot uint32) {
	for _, r := range a.synced {
		if s := r.extractor.Smoother.StandIn(id); s != 0 && (from == nil || r.c.Scene() < from.c.Scene()) {
			from, slot = r, s
		}
	}
	return from, slot
}

func (a *anchorAligner) align(anchor, simulated entity.ID) {
	if !a.isSynced {
		a.syncSimulation()
	}
	r, slot := a.nodeOf(simulated)
	if r == nil {
		return
	}
	from, to := r.extractor.Store.Path(slot)
	before, wasDrawn := a.drawnBefore[anchor]
	a.drawn[anchor] = to
	switch {
	case r.extractor.Smoother.IsGliding(slot):
		a.addGlide(anchor, simulated, r, slot)
	case wasDrawn && !samePlace(before, from) && !samePlace(before, to):
		skipInterpolation(a.c.World(), anchor)
		r.skipMotion(r.extractor.Store.Infos[slot].ID)
		r.skipMotion(simulated)
	}
}

// samePlace reports whether two positions differ by no more than the rounding in a glide's arithmetic.
func samePlace(a, b mgl32.Vec3) bool { return a.Sub(b).Len() <= 1e-4+1e-6*a.Len() }

// skipMotion has an entity and its descendants drawn where the latest sync left them, unless they are gliding.
func (r *sceneRenderer) skipMotion(id entity.ID) {
	x, w := r.extractor, r.c.World()
	if slot := x.Store.Find(id); slot != 0 && !x.Smoother.IsGliding(slot) {
		x.Store.SkipMotion(slot)
		r.cameras.snapWith(id)
	}
	for child := w.FirstChild(id); child != 0; child = w.NextSibling(child) {
		r.skipMotion(child)
	}
}

// addGlide moves an anchor by the offset of a gliding node. It also turns and scales it, if the node is the entity's own and is in 2D.
func (a *anchorAligner) addGlide(anchor, simulated entity.ID, r *sceneRenderer, slot uint32) {
	offset, _ := r.extractor.Smoother.Offset(simulated, r.syncedTick)
	t := entity.Get[transform.Transform2d](a.c.World(), anchor)
	if t == nil {
		if t3d := entity.Get[transform.Transform3d](a.c.World(), anchor); t3d != nil {
			t3d.Position = t3d.Position.Add(offset)
		}
		return
	}
	t.Translate(offset.Vec2())
	store := &r.extractor.Store
	if n := &store.Nodes[slot]; store.Infos[slot].ID == simulated && n.Flags&extract.Is3d == 0 {
		global, _ := transform.Global(r.c.World(), simulated)
		ax, ay, bx, by, _, _ := global.Matrix2d()
		x, y := mgl32.Vec2{ax, ay}, mgl32.Vec2{bx, by}
		drawnX, drawnY := mgl32.Vec2{n.Pose.AX, n.Pose.AY}, mgl32.Vec2{n.Pose.BX, n.Pose.BY}
		if (drawnX != x || drawnY != y) && x.Len() > 0 && y.Len() > 0 {
			t.Rotate(fmath.Atan2(fmath.Cross2(x, drawnX), fmath.Dot2(x, drawnX)))
			scale := t.Scale.Vec2()
			t.Scale = transform.Scaled(scale[0]*drawnX.Len()/x.Len(), scale[1]*drawnY.Len()/y.Len())
		}
	}
}
