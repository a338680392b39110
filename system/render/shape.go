package render

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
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

type shapeDrawer struct{}

func (shapeDrawer) Bounds(_ *Display, s *Shape) (Rect, error) {
	box, size := s.box(), s.Size.Or(mgl32.Vec2{})
	switch {
	case !renderdata.IsLength(size[0]) || !renderdata.IsLength(size[1]) || !renderdata.IsLength(s.Radius) || !renderdata.IsLength(s.Width):
		return box, fmt.Errorf("%w: a Shape's Size, Radius and Width must be finite, and not negative", ErrInvalid)
	case len(s.Points) > 0 && (s.Radius != 0 || s.Size.IsSet()):
		return box, fmt.Errorf("%w: a Shape with Points cannot have a Size or a Radius", ErrInvalid)
	case !renderdata.IsFinite(box.Size()[0] + box.Size()[1]):
		return box, fmt.Errorf("%w: a Shape's Points must be finite", ErrInvalid)
	}
	reach := s.Width * mitreLimit / 2
	return grown(box, reach, reach), nil
}

// Validate returns the [ErrInvalid] with which drawing the shape would fail, or nil.
func (s Shape) Validate() error {
	_, err := shapeDrawer{}.Bounds(nil, &s)
	return err
}

// box returns the bounds of the shape without its outline.
func (s *Shape) box() Rect {
	if len(s.Points) > 0 {
		box := Rect{Min: s.Points[0], Max: s.Points[0]}
		for _, p := range s.Points {
			box = union(box, Rect{Min: p, Max: p})
		}
		return box
	}
	size := s.Size.Or(mgl32.Vec2{2 * s.Radius, 2 * s.Radius})
	half := mgl32.Vec2{float32(size[0] / 2), float32(size[1] / 2)}
	return Rect{Min: mgl32.Vec2{-half[0], -half[1]}, Max: half}
}

func (shapeDrawer) Draw(pen *Pen, s *Shape) {
	switch {
	case len(s.Points) == 0:
		pen.rounded(s.box(), s.Radius, Paint{s.Fill, s.Stroke, s.Width})
	case s.Open:
		pen.Polyline(s.Points, s.Width, s.Stroke)
	default:
		pen.Polygon(s.Points, Paint{s.Fill, s.Stroke, s.Width})
	}
}
