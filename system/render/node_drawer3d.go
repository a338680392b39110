package render

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/transform/fmath"
)

// draw3d draws a node through the 3D camera. Tint is the colour of its sprite, and opacity applies to its other components.
func (n *nodeDrawer) draw3d(slot uint32, tint color.RGBA, opacity float32) {
	m, projector, visible := n.place3d(slot)
	if !visible {
		return
	}
	store, pen := &n.extractor.Store, n.resetPen(opacity, projector)
	node := &store.Nodes[slot]
	pen.Transform = m
	switch r := &store.Rects.All[node.SpriteRect]; {
	case node.Components&extract.Sprite == 0 || tint.A == 0:
	case n.isSliced(slot):
		n.drawSliced(pen, slot, tint)
	default:
		pen.Quad(r.Texture, displaylist.QuadOf(r.Picture, m.Mul(Affine{AX: r.Width, BY: r.Height, X: r.Left, Y: r.Top}), tint))
	}
	n.placement.flat = m
	n.drawComponents(pen, slot, nil)
	pen.flush()
}

// place3d returns a pen's transform for a 3D node, or false if the node is outside the camera's range of depths.
// If perspective hardly distorts the node, m leads straight to the screen and the projector is nil.
// Otherwise m leads to the projector's Flat buffer, where the node is drawn face on. The caller must then
// flush the projector, which takes that drawing to the screen in perspective.
func (n *nodeDrawer) place3d(slot uint32) (m Affine, projector *perspective.Projector, visible bool) {
	store, view, pose := &n.extractor.Store, &n.pass.view.view3d, n.pose3d(slot)
	x, y, origin := view.toCamera(pose.X), view.toCamera(pose.Y), view.toCamera(pose.Position.Sub(view.eye))
	// A bounded node, unlike a tile map, lies within spread of its origin's depth.
	depth, spread := origin[2], float32((geom.Abs(x[2])+geom.Abs(y[2]))*store.Infos[slot].Reach)
	bounded := store.Nodes[slot].Components&extract.Unbounded == 0
	if !(depth <= view.far) || bounded && !(depth+spread >= view.near) { // the negated tests reject NaN too
		return m, nil, false
	}
	scale, centre := n.pass.view.pixelScale/view.divisor(spatial.Max(depth, view.near)), geom.Centre(n.pass.view.pixels)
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
	p.Perspective, p.Near, p.Scale, p.Centre = view.perspective, view.near, n.pass.view.pixelScale, centre
	p.Flat.Reset()
	p.Flat.Intermediate, p.Flat.Clip, p.Out = true, spatial.Rect32{}.Grow(1e12), &n.display.builder // what is visible is known only after projection
	return Affine{AX: pixelsPerUnit, BY: -pixelsPerUnit}, p, true
}

// pose3d returns a node's pose in this frame, turned to face the camera if the entity has a [Billboard].
func (n *nodeDrawer) pose3d(slot uint32) extract.Pose3d {
	store, view := &n.extractor.Store, &n.pass.view.view3d
	pose := store.Pose3d(slot, n.pass.time.lag)
	if b, ok := n.billboards.Value(store.Infos[slot].ID); ok && b.Upright {
		pose.X = fmath.Mul3(fmath.Normalize3(fmath.Cross3(view.forward, pose.Y)), fmath.Len3(pose.X))
	} else if ok {
		pose.X, pose.Y = fmath.Mul3(view.right, fmath.Len3(pose.X)), fmath.Mul3(view.up, fmath.Len3(pose.Y))
	}
	return pose
}
