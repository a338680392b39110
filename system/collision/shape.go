package collision

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Errors that fail a game, for use with errors.Is.
var (
	// ErrShape means that a shape is empty, degenerate, concave, too large or not finite.
	ErrShape = errors.New("bad shape")
	// ErrRange means that a pose, a velocity, a setting or a query's argument is out of range or not finite.
	ErrRange = errors.New("out of range")
)

const (
	// MaxPoints is the most corners that one convex polygon may have: 64.
	MaxPoints = narrowphase.MaxPoints
	// MaxCoordinate is the farthest that a shape may reach from the origin, along either axis: 1e15.
	MaxCoordinate = narrowphase.MaxCoordinate
)

// Shape is a circle, a box, a convex polygon, a segment or a group of those.
// At most one of Size, Points and Parts is set; with none it is a circle.
type Shape struct {
	// Size makes it a box, centred on Offset.
	Size mgl32.Vec2
	// Points makes it a convex polygon, wound either way, or a segment if there are two.
	Points []mgl32.Vec2
	// Radius is that of a circle. It grows any other shape by that distance, with round corners.
	Radius float32
	// Offset moves it within the entity's space.
	Offset mgl32.Vec2
	// Parts makes it a group of shapes, which are not groups themselves.
	Parts []Shape
}

// Circle returns a circle round the origin.
func Circle(radius float32) Shape { return Shape{Radius: radius} }

// Box returns a rectangle centred on the origin.
func Box(width, height float32) Shape { return Shape{Size: mgl32.Vec2{width, height}} }

// Polygon returns a convex polygon. [Outline] takes concave ones too.
func Polygon(points ...mgl32.Vec2) Shape { return Shape{Points: points} }

// Segment returns a line with no thickness.
func Segment(from, to mgl32.Vec2) Shape { return Polygon(from, to) }

// Capsule returns all that lies within radius of a segment.
func Capsule(from, to mgl32.Vec2, radius float32) Shape {
	return Shape{Points: []mgl32.Vec2{from, to}, Radius: radius}
}

// Group returns one shape made of several, which may be groups.
func Group(shapes ...Shape) Shape {
	var group Shape
	for _, s := range shapes {
		if len(s.Parts) == 0 || s.checkFields() != nil {
			group.Parts = append(group.Parts, s)
			continue
		}
		for _, part := range s.Parts {
			group.Parts = append(group.Parts, part.At(s.Offset.Elem()))
		}
	}
	return group
}

// At returns the shape moved by an offset.
func (s Shape) At(x, y float32) Shape {
	s.Offset = s.Offset.Add(mgl32.Vec2{x, y})
	return s
}

// Validate returns the [ErrShape] with which the shape would fail a game, or nil.
func (s Shape) Validate() error {
	if err := s.checkFields(); err != nil {
		return fmt.Errorf("%w: %w", ErrShape, err)
	}
	for i := range s.Parts {
		if len(s.Parts[i].Parts) > 0 {
			return fmt.Errorf("%w: part %d is a group within a group; join them with Group", ErrShape, i)
		}
		if err := s.Parts[i].checkFields(); err != nil {
			return fmt.Errorf("%w: part %d: %w", ErrShape, i, err)
		}
	}
	return nil
}

// checkFields validates a shape's own fields, and not those of its parts.
func (s *Shape) checkFields() error {
	box, polygon := s.Size != mgl32.Vec2{}, len(s.Points) > 0
	switch {
	case !inRange(s.Offset[:]...):
		return fmt.Errorf("the offset %v must be finite and within %g", s.Offset, MaxCoordinate)
	case !inRange(s.Radius) || s.Radius < 0:
		return fmt.Errorf("the radius %v must be from 0 to %g", s.Radius, MaxCoordinate)
	case len(s.Parts) > 0:
		if box || polygon || s.Radius != 0 {
			return errors.New("a group has only parts and an offset")
		}
	case box && polygon:
		return errors.New("it has both a size and points")
	case box:
		if !inRange(s.Size[:]...) || min(s.Size[0], s.Size[1]) <= 0 {
			return fmt.Errorf("the size %v must be above 0 and within %g", s.Size, MaxCoordinate)
		}
	case polygon:
		return checkConvex(s.Points)
	case s.Radius == 0:
		return errors.New("it is empty: give it a radius, a size, points or parts")
	}
	return nil
}

func checkConvex(points []mgl32.Vec2) error {
	if len(points) < 2 || len(points) > MaxPoints {
		return fmt.Errorf("a polygon has from 2 to %d points, not %d", MaxPoints, len(points))
	}
	var buffer [MaxPoints]spatial.Vec64
	corners, err := appendCorners(buffer[:0], points)
	switch {
	case err != nil || len(corners) == 2:
		return err
	case narrowphase.DoubleArea(corners) == 0:
		return errors.New("the polygon has no area")
	case !narrowphase.IsConvex(corners):
		return errors.New("the polygon is not convex; Outline cuts a concave one into parts")
	}
	return nil
}

// appendCorners converts the points of a closed outline to float64. Each must be in range, and differ from the next.
func appendCorners(corners []spatial.Vec64, points []mgl32.Vec2) ([]spatial.Vec64, error) {
	for i, p := range points {
		if !inRange(p[:]...) {
			return nil, fmt.Errorf("point %d, %v, must be finite and within %g", i, p, MaxCoordinate)
		}
		if next := (i + 1) % len(points); p == points[next] {
			return nil, fmt.Errorf("points %d and %d are both %v", i, next, p)
		}
		corners = append(corners, spatial.FromVec2(p))
	}
	return corners, nil
}

// inRange reports whether every value is within MaxCoordinate of 0, and so is not NaN.
func inRange(values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= MaxCoordinate) })
}

func (s *Shape) equal(o *Shape) bool {
	return s.Radius == o.Radius && s.Size == o.Size && s.Offset == o.Offset && slices.Equal(s.Points, o.Points) &&
		slices.EqualFunc(s.Parts, o.Parts, func(a, b Shape) bool { return a.equal(&b) })
}

func (s *Shape) clone() Shape {
	c := *s
	c.Points, c.Parts = slices.Clone(s.Points), slices.Clone(s.Parts)
	for i := range c.Parts {
		c.Parts[i] = c.Parts[i].clone()
	}
	return c
}

// partCount is the number of convex parts.
func (s *Shape) partCount() int { return max(1, len(s.Parts)) }

// primitive returns a convex part of a valid shape, in the narrow phase's form.
func (s *Shape) primitive(i int) narrowphase.Primitive {
	part, offset := s, spatial.FromVec2(s.Offset)
	if len(s.Parts) > 0 {
		part = &s.Parts[i]
		offset = offset.Add(spatial.FromVec2(part.Offset))
	}
	return narrowphase.Primitive{Points: part.Points, Offset: offset, Size: part.Size, Radius: part.Radius}
}

// MaxOutlinePoints is the most points that [Outline] takes.
const MaxOutlinePoints = 1024

// Ellipse returns a circle if the width is the height, and otherwise a polygon of 32 corners on the ellipse.
func Ellipse(width, height float32) Shape {
	if width == height {
		return Circle(width / 2)
	}
	var ellipse Shape
	for _, p := range narrowphase.UnitCircle() {
		ellipse.Points = append(ellipse.Points, spatial.Vec64{X: p.X * float64(width/2), Y: p.Y * float64(height/2)}.Vec2())
	}
	return ellipse
}

// Polyline returns the segments from each point to the next. Repeated points are skipped.
// It has no inside, even if it ends where it starts.
func Polyline(points ...mgl32.Vec2) Shape {
	var line Shape
	for i := 1; i < len(points); i++ {
		if points[i] != points[i-1] {
			line.Parts = append(line.Parts, Segment(points[i-1], points[i]))
		}
	}
	return line
}

// Outline returns the inside of a polygon, which may be concave and wound either
// way, as a group of convex ones. Repeated points are skipped. An outline that
// crosses or touches itself, or has no area, is an [ErrShape].
func Outline(points ...mgl32.Vec2) (Shape, error) {
	points = slices.Compact(slices.Clone(points))
	if n := len(points); n > 1 && points[0] == points[n-1] {
		points = points[:n-1]
	}
	if len(points) < 3 || len(points) > MaxOutlinePoints {
		return Shape{}, fmt.Errorf("%w: an outline has from 3 to %d points, not %d", ErrShape, MaxOutlinePoints, len(points))
	}
	corners, err := appendCorners(nil, points)
	if err != nil {
		return Shape{}, fmt.Errorf("%w: %w", ErrShape, err)
	}
	if i, j, found := narrowphase.SelfIntersection(corners); found {
		return Shape{}, fmt.Errorf("%w: the outline's edges from %v and from %v meet", ErrShape, points[i], points[j])
	}
	parts, ok := narrowphase.Decompose(corners)
	if !ok || len(parts) == 0 {
		return Shape{}, fmt.Errorf("%w: the outline has no area", ErrShape)
	}
	group := Shape{Parts: make([]Shape, len(parts))}
	for i, part := range parts {
		for _, p := range part {
			group.Parts[i].Points = append(group.Parts[i].Points, p.Vec2())
		}
	}
	return group, nil
}
