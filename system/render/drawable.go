package render

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
)

// Drawable says how to draw a component of your own. See [AddDrawable]. Neither function may keep or change the component.
type Drawable[T any] struct {
	// Reach returns the furthest that the component draws from its entity's position, along either of the entity's
	// own axes, or +Inf if it may draw anywhere. It is called whenever the component may have changed.
	// An error keeps the component from being drawn, and every frame returns that error until the component changes.
	Reach func(component *T) (float32, error)
	// Draw is called for each component that may be visible, once for each view of a frame.
	// The pen draws in the entity's units, and has the entity's opacity and material.
	Draw func(pen *Pen, at *Placement, component *T)
}

// MaxDrawables is the most calls of [AddDrawable] that the systems of one scene may make.
const MaxDrawables = 48

// AddDrawable makes a type of component drawable, for the entities of a system that have it and a transform. Call it in the system's Setup.
//
// Those entities are culled, sorted and interpolated as sprites are, and every component that applies to a sprite applies to them,
// from [Opacity] to [Shader]. An entity's own Sprite, Tilemap, Shape and Text are drawn first.
// Unless the scene has the render [System], the frame returns an error.
func AddDrawable[T any](c *system.Context, d Drawable[T]) {
	if d.Reach == nil || d.Draw == nil {
		c.Fail(fmt.Errorf("%w: a Drawable needs both Reach and Draw", ErrInvalid))
		return
	}
	display, added := DisplayOf(c.World()), newDrawable(c, d)
	system.On(c, func(system.Render) {
		if display.shouldDraw() {
			display.fail(checkSystem(c, "AddDrawable"))
			display.drawables = append(display.drawables, added)
		}
	}, system.In(system.Input))
}

// drawable is a type of component that gives its entities nodes. A node is the renderer's copy of one entity.
type drawable struct {
	scene string
	kind  *extract.Kind
	draw  func(*Pen, *Placement) // nil if the component draws nothing by itself, as a camera does
}

func newDrawable[T any](c *system.Context, d Drawable[T]) *drawable {
	type batch struct {
		ID    []entity.ID
		Value []T `cache:"read"`
	}
	kind := extract.NewKind[T](c)
	extract.OnChange(c, kind, func(b batch) {
		for i, id := range b.ID {
			reach, err := d.Reach(&b.Value[i])
			if err == nil && !(reach >= 0) {
				err = fmt.Errorf("%w: the reach of its %T is %v", ErrInvalid, b.Value[i], reach)
			}
			kind.Measured(id, reach, err)
		}
	})
	added := &drawable{scene: c.Scene(), kind: kind}
	if d.Draw != nil {
		values, value := entity.Of[T](c.World()), new(T) // reused, since a local would escape to the heap
		added.draw = func(pen *Pen, at *Placement) {
			*value, _ = values.Value(at.info.ID)
			d.Draw(pen, at, value)
		}
	}
	return added
}

// Placement is where an entity is in the frame being drawn. It is good only during the call that receives it.
type Placement struct {
	store *extract.Store
	info  *extract.Info
	slot  uint32
	kind  extract.Kinds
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
// It is for the while that a component draws far from its entity, as one that leaves a trail does.
func (p *Placement) SetUnbounded(unbounded bool) { p.store.SetUnbounded(p.slot, p.kind, unbounded) }
