package collision

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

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
	parts, err := decomposeOutline(points)
	if err != nil {
		return Shape{}, fmt.Errorf("%w: %w", ErrShape, err)
	}
	group := Shape{Parts: make([]Shape, len(parts))}
	for i, part := range parts {
		for _, p := range part {
			group.Parts[i].Points = append(group.Parts[i].Points, p.Vec2())
		}
	}
	return group, nil
}

// decomposeOutline validates an outline, and returns the corners of each of its convex parts.
func decomposeOutline(points []mgl32.Vec2) ([][]spatial.Vec64, error) {
	points = slices.Compact(slices.Clone(points))
	if n := len(points); n > 1 && points[0] == points[n-1] {
		points = points[:n-1]
	}
	if len(points) < 3 || len(points) > MaxOutlinePoints {
		return nil, fmt.Errorf("an outline has from 3 to %d points, not %d", MaxOutlinePoints, len(points))
	}
	corners, err := appendCorners(nil, points)
	if err != nil {
		return nil, err
	}
	if i, j, found := narrowphase.SelfIntersection(corners); found {
		return nil, fmt.Errorf("the outline's edges from %v and from %v meet", points[i], points[j])
	}
	parts, ok := narrowphase.Decompose(corners)
	if !ok || len(parts) == 0 {
		return nil, errors.New("the outline has no area")
	}
	return parts, nil
}
