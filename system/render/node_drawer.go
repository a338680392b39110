package render

import (
	"image/color"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/batch"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/transform/fmath"
)

// nodeDrawer draws, one at a time, whatever the batch stage cannot: tile maps, shapes, text, [OnDraw] overlays,
// and sprites that are in 3D or under a [ScreenAnchor] or a [Parallax]. It works out the
// transform and the opacity for a node, and gives each of the node's components a [Pen] that has them.
//
// A node is the renderer's copy of one entity, and its slot is its index in the extractor's store. Its style is the opacity and
// the view (the camera's, or that of an anchor or a parallax) that follow from its own components and its ancestors'.
type nodeDrawer struct {
	display    *Display
	extractor  *extract.Extractor
	camera     *sceneCamera
	drawables  [8]drawFunc // by the position of a type's bit in extract.Components; nil for a Sprite or a camera
	billboards entity.Access[Billboard]

	pen       Pen                   // reused for every call
	projector perspective.Projector // reused for every 3D node that perspective distorts
}

// drawFunc draws one type of component of a node. It leaves the pen's settings as they are.
type drawFunc func(*Pen, *extract.Info)

func newNodeDrawer(c *system.Context, x *extract.Extractor) *nodeDrawer {
	n := &nodeDrawer{display: DisplayOf(c.World()), extractor: x, billboards: entity.Of[Billboard](c.World())}
	trackDrawables(c, n)
	return n
}

// resetPen returns the pen with a new opacity, for the caller to set its Transform.
// With a projector it draws into the projector's Flat buffer, and not on the screen.
func (n *nodeDrawer) resetPen(opacity float32, projector *perspective.Projector) *Pen {
	p, d := &n.pen, n.display
	p.Opacity, p.Filter = opacity, d.Filter
	p.display, p.out, p.projector = d, &d.builder, projector
	if projector != nil {
		p.out = &projector.Flat
	}
	return p
}

func (n *nodeDrawer) drawOverlay(o *overlay) {
	view := n.camera.worldToScreen
	if o.space == Screen {
		view = n.camera.overridden(&extract.ViewOverride{Anchored: true})
	}
	pen := n.resetPen(1, nil)
	pen.Transform = Affine{AX: 1, BY: 1}
	view.ToScreen(&pen.Transform)
	o.draw(pen)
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
	// The entity's own style, which is slower to get, is needed only for its other components, or for its own ScreenAnchor or Parallax.
	if node.Flags&extract.OwnStyle != 0 && (node.Components != extract.Sprite || node.Flags&extract.OwnViewOverride != 0) {
		style = styles.Of(info.ID)
	}
	if style.Alpha == 0 {
		return false
	}
	if node.Flags&extract.Uses3dCamera != 0 {
		n.draw3d(slot, tint, style.Alpha)
		return true
	}

	view, out := &n.camera.worldToScreen, &n.display.builder
	if style.View != 0 { // under a ScreenAnchor or a Parallax
		view = new(n.camera.overridden(&styles.Views[style.View]))
	}
	if node.Components&extract.Sprite != 0 && tint.A > 0 {
		quads := out.NextQuads(1)
		batch.ProjectSprite(&batch.Projection{View: *view, Viewport: out.Clip, Lag: n.camera.lag, Tick: uint32(store.Tick)}, quads, store, slot)
		quads[0].Color = tint
		visible = out.CommitQuads(store.Rects.All[node.SpriteRect].Texture, n.display.Filter, 1)
	}
	if node.Components == extract.Sprite {
		return visible
	}
	pen := n.resetPen(style.Alpha, nil)
	store.Pose(&pen.Transform, slot, n.camera.lag)
	view.ToScreen(&pen.Transform)
	// Unless it is unbounded, as a tile map is, the node draws within a square of half side Reach around its origin.
	if node.Components&store.Unbounded == 0 && !geom.SquareOverlaps(&pen.Transform, info.Reach, &out.Clip) {
		return false
	}
	n.drawComponents(pen, node.Components, info)
	return true
}

// drawComponents draws all of a node but its sprite.
func (n *nodeDrawer) drawComponents(pen *Pen, components extract.Components, info *extract.Info) {
	for rest := components &^ extract.Sprite; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros8(uint8(rest))
		if draw := n.drawables[bit]; draw != nil && !n.extractor.Errors.Failed(info.ID, 1<<bit) {
			draw(pen, info)
		}
	}
}

// draw3d draws a node through the 3D camera. Tint is the colour of its sprite, and opacity applies to its other components.
func (n *nodeDrawer) draw3d(slot uint32, tint color.RGBA, opacity float32) {
	m, projector, visible := n.place3d(slot)
	if !visible {
		return
	}
	store, pen := &n.extractor.Store, n.resetPen(opacity, projector)
	node := &store.Nodes[slot]
	pen.Transform = m
	if node.Components&extract.Sprite != 0 && tint.A > 0 {
		r := &store.Rects.All[node.SpriteRect]
		place := m.Mul(Affine{AX: r.Width, BY: r.Height, X: r.Left, Y: r.Top})
		pen.Quad(r.Texture, displaylist.QuadOf(r.Picture, place, tint))
	}
	n.drawComponents(pen, node.Components, &store.Infos[slot])
	if projector != nil {
		projector.Flush()
	}
}

// place3d returns a pen's transform for a 3D node, or false if the node is outside the camera's range of depths.
// If perspective hardly distorts the node, m leads straight to the screen and the projector is nil.
// Otherwise m leads to the projector's Flat buffer, where the node is drawn face on. The caller must then
// flush the projector, which takes that drawing to the screen in perspective.
func (n *nodeDrawer) place3d(slot uint32) (m Affine, projector *perspective.Projector, visible bool) {
	store, view, pose := &n.extractor.Store, &n.camera.view3d, n.pose3d(slot)
	x, y, origin := view.toCamera(pose.X), view.toCamera(pose.Y), view.toCamera(pose.Position.Sub(view.eye))
	// A bounded node, which is any but a tile map, lies within spread of its origin's depth.
	depth, spread := origin[2], float32((geom.Abs(x[2])+geom.Abs(y[2]))*store.Infos[slot].Reach)
	bounded := store.Nodes[slot].Components&store.Unbounded == 0
	if !(depth <= view.far) || bounded && !(depth+spread >= view.near) { // the negated tests reject NaN too
		return m, nil, false
	}
	scale, centre := n.camera.pixelScale/view.divisor(spatial.Max(depth, view.near)), geom.Centre(n.camera.viewport)
	// If the node's depth varies by less than 1/4096 of itself, perspective scales all of the node alike.
	if affine := spread == 0 || bounded && (!view.perspective || spread < depth/4096); affine && depth-spread >= view.near {
		return Affine{
			AX: x[0] * scale, AY: x[1] * scale, BX: y[0] * scale, BY: y[1] * scale,
			X: float32(origin[0]*scale) + centre.X, Y: float32(origin[1]*scale) + centre.Y,
		}, nil, true
	}
	// The flat drawing has about as many pixels as the result, so that text and curves get the detail they need.
	pixelsPerUnit := mgl32.Clamp(scale*view.focus*spatial.Max(fmath.Len3(pose.X), fmath.Len3(pose.Y)), 1.0/1024, 1024)
	p := &n.projector
	p.X, p.Y, p.Origin = x.Mul(1/pixelsPerUnit), y.Mul(-1/pixelsPerUnit), origin
	p.Perspective, p.Near, p.Scale, p.Centre = view.perspective, view.near, n.camera.pixelScale, centre
	p.Flat.Reset()
	p.Flat.Clip, p.Out = spatial.Rect32{}.Grow(1e12), &n.display.builder // what is visible is known only after projection
	return Affine{AX: pixelsPerUnit, BY: -pixelsPerUnit}, p, true
}

// pose3d returns a node's pose in this frame, turned to face the camera if the entity has a [Billboard].
func (n *nodeDrawer) pose3d(slot uint32) extract.Pose3d {
	store, view := &n.extractor.Store, &n.camera.view3d
	pose := store.Pose3d(slot, n.camera.lag)
	if b, ok := n.billboards.Value(store.Infos[slot].ID); ok && b.Upright {
		pose.X = fmath.Mul3(fmath.Normalize3(fmath.Cross3(view.forward, pose.Y)), fmath.Len3(pose.X))
	} else if ok {
		pose.X, pose.Y = fmath.Mul3(view.right, fmath.Len3(pose.X)), fmath.Mul3(view.up, fmath.Len3(pose.Y))
	}
	return pose
}
