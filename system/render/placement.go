package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
)

// Placement is where an entity is in the frame being drawn. It is good only during the call that receives it.
type Placement struct {
	store *extract.Store
	info  *extract.Info
	slot  uint32
	bit   extract.TypeSet
	lag   float32
	view  *geom.ViewTransform // nil if the entity is seen through a 3D camera
	flat  Affine              // if view is nil, the pen's first Transform
}

// ID returns the entity.
func (p *Placement) ID() entity.ID { return p.info.ID }

// Layer returns the entity's draw layer, with its ancestors' added.
func (p *Placement) Layer() transform.DrawLayer { return transform.DrawLayer(p.info.Layer) }

// InWorld reports whether the entity is seen through the 2D camera itself: not in 3D, and under no [ScreenAnchor] or [Parallax].
func (p *Placement) InWorld() bool {
	return p.store.Nodes[p.slot].Flags&(extract.ViewOverridden|extract.Uses3dCamera) == 0
}

// Pose returns the entity's interpolated world transform. For an entity in 3D, the world is its own plane, and this is the identity.
func (p *Placement) Pose() Affine {
	pose := Affine{AX: 1, BY: 1}
	if p.view != nil {
		p.store.Pose(&pose, p.slot, p.lag)
	}
	return pose
}

// Motion returns how far the entity moved in the world during the latest tick. It is zero after a [Snap], and for an entity in 3D.
func (p *Placement) Motion() mgl32.Vec2 {
	n := &p.store.Nodes[p.slot]
	if p.view == nil || n.MovedTick != uint32(p.store.Tick) {
		return mgl32.Vec2{}
	}
	return mgl32.Vec2{n.Pose.X - n.Previous.X, n.Pose.Y - n.Previous.Y}
}

// View returns the pen's Transform for drawing in the world's units, and not in the entity's.
func (p *Placement) View() Affine {
	if p.view == nil {
		return p.flat
	}
	m := Affine{AX: 1, BY: 1}
	p.view.ToScreen(&m)
	return m
}

// SetUnbounded with true stops the entity from being culled, whatever the component's Reach, until it is called with false.
// Use it while a component draws far from its entity, as one that leaves a trail does.
func (p *Placement) SetUnbounded(unbounded bool) { p.store.SetUnbounded(p.slot, p.bit, unbounded) }
