package render

import (
	"image/color"
	"math/bits"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/batch"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
)

// nodeDrawer draws, one at a time, whatever the batch stage cannot: every [drawable] but a sprite, [OnDraw] overlays,
// and sprites that are in 3D, have a material, or are under a [ScreenAnchor] or a [Parallax]. It works out the
// transform, the opacity and the material for a node, and gives each of the node's components a [Pen] that has them.
//
// A node is the renderer's copy of one entity, and its slot is its index in the extractor's store. Its style is the opacity, the
// material and the view (the camera's, or that of an anchor or a parallax) that follow from its own components and its ancestors'.
type nodeDrawer struct {
	display    *Display
	world      *entity.World
	extractor  *extract.Extractor
	pass       *viewPass
	drawables  []*drawable // by the position of each one's bit in extract.TypeSet
	billboards entity.Access[Billboard]
	slicer     slicer

	// Reused for every node.
	pen        Pen
	placement  Placement
	overridden geom.ViewTransform
	projector  perspective.Projector // for a 3D node that perspective distorts
}

func newNodeDrawer(c *system.Context, x *extract.Extractor, pass *viewPass) *nodeDrawer {
	n := &nodeDrawer{display: DisplayOf(c.World()), world: c.World(), extractor: x, pass: pass, billboards: entity.Of[Billboard](c.World())}
	n.pen.display, n.pen.pass, n.pen.nodes, n.placement.store = n.display, pass, n, &x.Store
	return n
}

// resetPen returns the pen with a new opacity, for the caller to set its Transform.
// With a projector it draws into the projector's Flat buffer, and not on the screen.
func (n *nodeDrawer) resetPen(opacity float32, projector *perspective.Projector) *Pen {
	p, d := &n.pen, n.display
	p.Opacity, p.Filter, p.Smooth = opacity, d.Filter, d.Smooth
	p.out, p.projector = &d.builder, projector
	if projector != nil {
		p.out = &projector.Flat
	}
	return p
}

func (n *nodeDrawer) drawOverlay(o *overlay) {
	v, hud := n.pass.view, isHUD(o.space == Screen, o.layer)
	if hud && v.content == withoutHUD || !hud && v.content == onlyHUD {
		return
	}
	view := v.worldToScreen
	if o.space == Screen {
		view = v.overridden(&extract.ViewOverride{Anchored: true})
	}
	pen := n.resetPen(1, nil)
	pen.Transform = Affine{AX: 1, BY: 1}
	view.ToScreen(&pen.Transform)
	n.pass.reset(hud)
	o.draw(pen)
	n.pass.reset(false)
}

// draw draws a node, and reports false if it is certainly not visible.
func (n *nodeDrawer) draw(slot uint32) (visible bool) {
	store, styles := &n.extractor.Store, n.extractor.Styles
	node, info := &store.Nodes[slot], &store.Infos[slot]
	// node.Color already includes the entity's own opacity, so the sprite's tint needs only the inherited alpha.
	style, tint := styles.Memoised(0), node.Color
	if node.Flags&extract.InheritsStyle != 0 {
		style = styles.Of(info.StyleAncestor)
		tint = geom.ScaleAlpha(tint, style.Alpha)
	}
	// The entity's own style, which is slower to get, is needed only for its material, its other components, or its own ScreenAnchor or Parallax.
	if node.Flags&(extract.HasMaterial|extract.OwnViewOverride) != 0 || node.Flags&extract.OwnStyle != 0 && node.Components != extract.Sprite {
		style = styles.Of(info.ID)
	}
	if style.Alpha == 0 {
		return false
	}
	if node.Flags&(extract.HasMaterial|extract.ViewOverridden) == 0 {
		return n.drawStyled(slot, style, tint)
	}

	// Without HasMaterial the style may be an ancestor's, but then neither has a material.
	own, hud := *style, isHUD(styles.Views[style.View].Anchored, info.Layer)
	if !n.pass.view.shows(styles.Materials[own.Material].Layers, hud) {
		return false
	}
	n.pass.reset(hud)
	visible = (own.Material == 0 || n.applyMaterial(info.ID, &styles.Materials[own.Material])) && n.drawStyled(slot, &own, tint)
	n.pass.reset(false)
	return visible
}

// drawStyled is draw, once the builder has the node's material. Tint is the colour of the node's sprite.
func (n *nodeDrawer) drawStyled(slot uint32, style *extract.Style, tint color.RGBA) (visible bool) {
	store, out := &n.extractor.Store, &n.display.builder
	node := &store.Nodes[slot]
	if node.Flags&extract.Uses3dCamera != 0 {
		n.draw3d(slot, tint, style.Alpha)
		return true
	}
	view, hasSprite := n.viewOf(style), node.Components&extract.Sprite != 0 && tint.A > 0
	sliced := hasSprite && n.isSliced(slot)
	if hasSprite && !sliced {
		quads, projection := out.NextQuads(1), n.pass.projection(view, store.Tick)
		batch.ProjectSprite(&projection, quads, store, slot)
		quads[0].Color = tint
		visible = out.CommitQuads(store.Rects.All[node.SpriteRect].Texture, n.display.Filter, 1)
	}
	if node.Components == extract.Sprite {
		return visible
	}
	pen := n.resetPen(style.Alpha, nil)
	store.Pose(&pen.Transform, slot, n.pass.time.lag)
	view.ToScreen(&pen.Transform)
	// Unless it is unbounded, as a tile map is, the node draws within a square of half side Reach around its origin.
	if node.Components&extract.Unbounded == 0 && !geom.SquareOverlaps(&pen.Transform, store.Infos[slot].Reach, &out.Clip) {
		return false
	}
	if sliced {
		n.drawSliced(pen, slot, tint)
	}
	n.drawComponents(pen, slot, view)
	return true
}

// isSliced reports whether a node has a NineSlice or a Tiling.
func (n *nodeDrawer) isSliced(slot uint32) bool {
	store := &n.extractor.Store
	return store.Nodes[slot].Components&extract.Others != 0 && store.Infos[slot].Types&n.slicer.types() != 0
}

func (n *nodeDrawer) drawSliced(pen *Pen, slot uint32, tint color.RGBA) {
	store, errs := &n.extractor.Store, &n.extractor.Errors
	id := store.Infos[slot].ID
	if errs.Failed(id, n.slicer.nineSlice.tracker.Bit()) || errs.Failed(id, n.slicer.tiling.tracker.Bit()) {
		return
	}
	if err := n.slicer.draw(pen, id, &store.Rects.All[store.Nodes[slot].SpriteRect], tint); err != nil {
		pen.Fail(errs.Wrap(id, err))
	}
}

// drawComponents draws all of a node but its sprite. Each component gets the pen as it is now. The view is nil for a node in 3D.
func (n *nodeDrawer) drawComponents(pen *Pen, slot uint32, view *geom.ViewTransform) {
	at := &n.placement
	at.slot, at.info, at.view, at.lag = slot, &at.store.Infos[slot], view, n.pass.time.lag
	for rest := at.info.Types &^ extract.SpriteType; rest != 0; {
		position := bits.TrailingZeros64(uint64(rest))
		at.bit, rest = 1<<position, rest&(rest-1)
		draw := n.drawables[position].draw
		if draw == nil || n.extractor.Errors.Failed(at.info.ID, at.bit) {
			continue
		}
		state := n.display.builder.SaveState()
		if rest == 0 { // most nodes have one component, and copying the pen would be a good part of their cost
			draw(pen, at)
		} else {
			settings := *pen
			draw(pen, at)
			*pen = settings
		}
		if n.display.builder.SaveState() != state {
			pen.flush()
			n.display.builder.RestoreState(state)
		}
	}
}
