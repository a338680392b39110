package render

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

// Shape is a component that draws a rectangle, a circle, a polygon or a line in the entity's XY plane.
// No pixel of it is drawn twice, so a translucent one is even, also where it crosses itself.
type Shape struct {
	// Size, if set, makes a rectangle round the entity's position.
	Size optional.Vec2
	// Radius makes a circle, or with a Size rounds the rectangle's corners.
	Radius float32
	// Points, in place of those two, make a polygon. It may be concave, and may cross itself.
	Points []mgl32.Vec2
	// Open makes the Points a line, which does not return to the first and has no Fill.
	Open bool

	// Fill, Stroke and Width are those of a [Paint].
	Fill, Stroke Color
	Width        float32
}

// Paint says how a shape looks. With neither colour, it is filled in white, and a line is white.
type Paint struct {
	Fill   Color   // of the inside; unset is none
	Stroke Color   // of the outline, which is centred on the edge and replaces the fill there; unset is none
	Width  float32 // of the outline, in local units; it is never under a pixel of the screen
}

func (p Paint) fill() color.NRGBA {
	if p.Stroke.IsSet() {
		return orTransparent(p.Fill)
	}
	return p.Fill.NRGBA()
}

func (p Paint) stroke() color.NRGBA { return orTransparent(p.Stroke) }

// Validate returns the [ErrInvalid] with which drawing the shape would fail, or nil.
func (s Shape) Validate() error {
	size, extent := s.Size.Or(mgl32.Vec2{}), s.box().Size()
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

// box returns the bounds of the shape without its outline.
func (s *Shape) box() spatial.Rect32 {
	if len(s.Points) == 0 {
		size := s.Size.Or(mgl32.Vec2{2 * s.Radius, 2 * s.Radius})
		half := geom.FromVec2(size).Mul(0.5)
		return spatial.Rect32{Min: half.Neg(), Max: half}
	}
	box := spatial.PointRect(geom.FromVec2(s.Points[0]))
	for _, p := range s.Points {
		box = box.Union(spatial.PointRect(geom.FromVec2(p)))
	}
	return box
}

// bounds returns a box round all that the shape may draw, with the tips of its outline's corners.
func (s *Shape) bounds() spatial.Rect32 { return s.box().Grow(s.Width * scanline.MitreLimit / 2) }
