package collision

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/optional"
)

// Layers is a set of up to 32 layers, one for each bit. They have nothing to do with drawing.
type Layers uint32

const (
	// DefaultLayer is the layer of a collider that names none.
	DefaultLayer Layers = 1
	// AllLayers is the mask of a collider or a query that names none.
	AllLayers = ^Layers(0)
)

// Only returns the value of a Layer or a Mask field that holds exactly some layers. Only(0) holds none,
// whereas a field that is left out has its default. So clearing layers one at a time does what it says:
//
//	c.Mask = collision.Only(c.Meets() &^ ghosts)
func Only(layers Layers) optional.Bits { return optional.OfBits(uint32(layers)) }

func asLayer(field optional.Bits) Layers { return Layers(field.Or(uint32(DefaultLayer))) }

func asMask(field optional.Bits) Layers { return Layers(field.Or(uint32(AllLayers))) }

// Collider is the component that gives an entity with a transform a shape in
// the XY plane. The shape moves, turns, scales and mirrors with the entity, and
// is absent while the entity has a scale of 0.
//
// Two colliders meet if each one's Mask has a layer of the other's Layer. On an
// entity with a tile map, the tiles are the shape, and Shape must be left zero.
type Collider struct {
	Shape Shape
	// Layer holds the layers that it is on. Set it with [Only], or leave it out for [DefaultLayer].
	Layer optional.Bits
	// Mask holds the layers that it meets. Set it with [Only], or leave it out for [AllLayers].
	Mask optional.Bits
	// Sensor makes it stop no [Body]. It has contacts like any other collider.
	Sensor bool
	// OneWay makes it stop only the bodies that come down on it, as its own Y axis has it.
	OneWay bool
}

// On returns the layers that the collider is on.
func (c Collider) On() Layers { return asLayer(c.Layer) }

// Meets returns the layers that the collider meets.
func (c Collider) Meets() Layers { return asMask(c.Mask) }

// Validate returns the [ErrShape] with which the collider would fail a game, or nil.
func (c Collider) Validate() error { return c.Shape.Validate() }

func (c *Collider) filter() broadphase.Filter {
	return broadphase.Filter{Layer: uint32(asLayer(c.Layer)), Mask: uint32(asMask(c.Mask)), Sensor: c.Sensor, OneWay: c.OneWay}
}

// Collider3d is the component that lets [Space.Raycast3d] hit an entity with a
// transform. It is a box or a sphere, so exactly one of Size and Radius is set.
type Collider3d struct {
	Size   mgl32.Vec3
	Radius float32
	// Offset is the centre, in the entity's space.
	Offset mgl32.Vec3
	// Layer holds the layers that it is on. Set it with [Only], or leave it out for [DefaultLayer].
	Layer optional.Bits
	// Sensor hides it from a query for solids.
	Sensor bool
}

// On returns the layers that the collider is on.
func (c Collider3d) On() Layers { return asLayer(c.Layer) }

// Validate returns the [ErrShape] with which the collider would fail a game, or nil.
func (c Collider3d) Validate() error {
	box := c.Size != mgl32.Vec3{}
	switch {
	case !inRange(c.Radius, c.Size[0], c.Size[1], c.Size[2], c.Offset[0], c.Offset[1], c.Offset[2]):
		return fmt.Errorf("%w: the size %v, radius %v and offset %v must be finite and within %g", ErrShape, c.Size, c.Radius, c.Offset, MaxCoordinate)
	case box && c.Radius == 0 && c.Size[0] > 0 && c.Size[1] > 0 && c.Size[2] > 0, !box && c.Radius > 0:
		return nil
	}
	return fmt.Errorf("%w: either the size %v or the radius %v must be above 0, and the other zero", ErrShape, c.Size, c.Radius)
}

// Entered is emitted when two colliders begin to overlap: once for each of them, as ID. A collider that
// velocities or tweens carry by more than ¾ of its width in a tick also overlaps what it passes on the way.
// Those events come in the order of their times of impact, before those of slower colliders. Once a
// handler has removed a collider, neither side hears of the impacts that it would have had later in the tick.
//
// Shapes that only touch, as a [Body] does the floor, do not overlap: to allow for the
// rounding of a float32, they must be in each other by more than 2⁻²¹ of their distance from the origin.
type Entered struct{ ID, Other entity.ID }

// Exited is emitted when an overlap ends: once for each of the two that is
// still a collider of the scene. Other may have been removed.
type Exited struct{ ID, Other entity.ID }
