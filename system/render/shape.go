package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

// Shape is a component that draws a rectangle, a circle, a polygon or a line in the entity's XY plane.
// No pixel is drawn twice, so a translucent shape has the same opacity throughout, even where it overlaps itself.
type Shape struct {
	// Size, if set, makes a rectangle centred on the entity's position.
	Size optional.Vec2
	// Radius makes a circle, or with a Size rounds the rectangle's corners.
	Radius float32
	// Points make a polygon, and cannot be combined with Size or Radius. The polygon may be concave.
	// Where it crosses itself, it is filled by the non-zero winding rule.
	Points []mgl32.Vec2
	// Open makes the Points a polyline: the last is not joined to the first, and Fill is ignored.
	Open bool

	// Fill, Stroke and Width mean the same as in a [Paint]. With neither colour set, the shape is white.
	Fill, Stroke Color
	Width        float32
}

// Paint says how a shape looks. If only one colour is set, the other part is not drawn.
// If neither is set, a closed shape is filled in white with no outline, and a line is white.
type Paint struct {
	Fill   Color   // of the inside
	Stroke Color   // of the outline, which is centred on the edge and replaces the fill there
	Width  float32 // of the outline, in local units; it is drawn at least one screen pixel wide
}

// Validate returns the [ErrInvalid] with which drawing the shape would fail, or nil.
func (s Shape) Validate() error {
	size, extent := s.Size.Or(mgl32.Vec2{}), s.fillBounds().Size()
	switch {
	case !renderdata.IsLength(size[0]) || !renderdata.IsLength(size[1]) || !renderdata.IsLength(s.Radius) || !renderdata.IsLength(s.Width):
		return fmt.Errorf("%w: a Shape's Size, Radius and Width must be finite, and not negative", ErrInvalid)
	case len(s.Points) > 0 && (s.Radius != 0 || s.Size.IsSet()):
		return fmt.Errorf("%w: a Shape with Points cannot have a Size or a Radius", ErrInvalid)
	case !renderdata.IsFinite(extent.X + extent.Y):
		return fmt.Errorf("%w: a Shape's Points must be finite", ErrInvalid)
	}
	return nil
}

// fillBounds returns the bounding box of the shape without its outline.
func (s *Shape) fillBounds() spatial.Rect32 {
	if len(s.Points) == 0 {
		size := spatial.Vec32{X: 2 * s.Radius, Y: 2 * s.Radius}
		if s.Size.IsSet() {
			size = geom.FromVec2(s.Size.Or(mgl32.Vec2{}))
		}
		half := size.Mul(0.5)
		return spatial.Rect32{Min: half.Neg(), Max: half}
	}
	box := spatial.PointRect(geom.FromVec2(s.Points[0]))
	for _, p := range s.Points {
		box = box.Union(spatial.PointRect(geom.FromVec2(p)))
	}
	return box
}

// strokeBounds returns the bounding box of the shape with its outline and the tips of mitred corners, in local units.
// An outline that is widened to one screen pixel may stick out by that much.
func (s *Shape) strokeBounds() spatial.Rect32 {
	return s.fillBounds().Grow(s.Width * scanline.MitreLimit / 2)
}
