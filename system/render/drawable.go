package render

import (
	"fmt"
	"github.com/diorama/diorama/system/internal/half"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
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
const MaxDrawables = extract.MaxTrackers - 16 // the rest are for the components of this package

// AddDrawable makes a type of component drawable, for the entities of a system that have it and a transform. Call it in the system's Setup.
//
// Those entities are culled, sorted and interpolated as sprites are, and every component that applies to a sprite applies to them,
// from [Opacity] to [Shader]. An entity's own Sprite, Tilemap, Shape and Text are drawn first.
// Unless the scene has the render [System], the frame returns an error.
//
// In a scene's local half it also covers the entities of the simulated scene, unless that has a drawable of the same type.
// [Placement.ID] may then be of either world.
func AddDrawable[T any](c *system.Context, d Drawable[T]) {
	if d.Reach == nil || d.Draw == nil {
		c.Fail(fmt.Errorf("%w: a Drawable needs both Reach and Draw", ErrInvalid))
		return
	}
	offerDrawable(c, newDrawable(c, d))
	if half.Is(c) {
		simulated := newDrawable(c.Simulation(), d)
		simulated.fallback = true
		offerDrawable(c.Simulation(), simulated)
	}
}

// offerDrawable lists a drawable in each frame in which its system runs.
func offerDrawable(c *system.Context, added *drawable) {
	display := DisplayOf(c.World())
	system.On(c, func(system.Render) {
		if display.shouldDraw() {
			display.fail(checkSystem(c, "AddDrawable"))
			display.drawables = append(display.drawables, added)
		}
	}, system.In(system.Input))
}

// drawable is a type of component that gives its entities nodes. A node is the renderer's copy of one entity.
type drawable struct {
	scene     sceneKey
	component reflect.Type
	// fallback marks one that a local half has added for its simulated scene. Any other of the same component replaces it.
	fallback bool
	tracker  *extract.Tracker
	draw     func(*Pen, *Placement) // nil if the component draws nothing by itself, as a camera does
}

func newDrawable[T any](c *system.Context, d Drawable[T]) *drawable {
	type batch struct {
		ID    []entity.ID
		Value []T `cache:"read"`
	}
	tracker := extract.NewTracker[T](c)
	extract.OnChange(c, tracker, func(b batch) {
		for i, id := range b.ID {
			reach, err := d.Reach(&b.Value[i])
			if err == nil && !(reach >= 0) {
				err = fmt.Errorf("%w: the reach of its %T is %v", ErrInvalid, b.Value[i], reach)
			}
			tracker.Measured(id, reach, err)
		}
	})
	added := &drawable{scene: sceneOf(c), component: reflect.TypeFor[T](), tracker: tracker}
	if d.Draw != nil {
		values, value := entity.Of[T](c.World()), new(T) // reused, since a local would escape to the heap
		added.draw = func(pen *Pen, at *Placement) {
			*value, _ = values.Value(at.info.ID)
			d.Draw(pen, at, value)
		}
	}
	return added
}
