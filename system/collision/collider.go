package collision

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
)

// Layers is a set of up to 32 layers, one for each bit. They have nothing to do with drawing.
type Layers uint32

const (
	// DefaultLayer is the layer of a collider that names none.
	DefaultLayer Layers = 1
	// AllLayers is the mask of a collider or a query that names none.
	AllLayers = ^Layers(0)
)

func (l Layers) asLayer() Layers { return cmp.Or(l, DefaultLayer) }

func (l Layers) asMask() Layers { return cmp.Or(l, AllLayers) }

// Collider is the component that gives an entity with a transform a shape in
// the XY plane. The shape moves, turns, scales and mirrors with the entity, and
// is absent while the entity has a scale of 0.
//
// Two colliders meet if each one's Mask has a layer of the other's Layer. On an
// entity with a tile map, the tiles are the shape, and Shape must be left zero.
type Collider struct {
	Shape Shape
	// Layer holds the layers that it is on. Zero means [DefaultLayer].
	Layer Layers
	// Mask holds the layers that it meets. Zero means [AllLayers].
	Mask Layers
	// Sensor makes it stop no [Body]. It has contacts like any other collider.
	Sensor bool
	// OneWay makes it stop only the bodies that come down on it, as its own Y axis has it.
	OneWay bool
}

// Validate returns the [ErrShape] with which the collider would fail a game, or nil.
func (c Collider) Validate() error { return c.Shape.Validate() }

// Collider3d is the component that lets [Space.Raycast3d] hit an entity with a
// transform. It is a box or a sphere, so exactly one of Size and Radius is set.
type Collider3d struct {
	Size   mgl32.Vec3
	Radius float32
	// Offset is the centre, in the entity's space.
	Offset mgl32.Vec3
	// Layer holds the layers that it is on. Zero means [DefaultLayer].
	Layer Layers
	// Sensor hides it from a query for solids.
	Sensor bool
}

// Entered is emitted when two colliders begin to overlap: once for each of them, as ID.
// Shapes that only touch, as a [Body] does the floor, do not overlap.
type Entered struct{ ID, Other entity.ID }

// Exited is emitted when an overlap ends: once for each of the two that is
// still a collider of the scene. Other may have been removed.
type Exited struct{ ID, Other entity.ID }
