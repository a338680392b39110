// Package scanline rasterises shapes. It turns paths and circles, filled and stroked, into rectangles
// of whole pixels that do not overlap, which package render draws as plain quads.
//
// It goes row by row, and takes the pixels whose centres lie inside by the non-zero winding rule. It needs no
// intersections and no triangles, so no path is too tangled for it, a translucent shape is never
// blended twice, and every back end draws exactly the same pixels.
//
// [Rasterizer] is the entry point. It builds a shape's edges, with a stroker for the outline, and a scanner turns those into [Block]s.
// A circle needs no edges, and has a scanner of its own. For anti-aliasing, a resolver averages the blocks of a finer grid.
package scanline

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/transform/fmath"
)

// Style says which parts of a shape are drawn, and where.
type Style struct {
	Fill, Stroke bool
	Width        float32 // of the stroke, in the shape's units; it is never drawn narrower than a pixel

	Screen    image.Point            // the size in pixels
	Transform *renderdata.Affine     // from the shape's units to the screen or, with a Plane, to the face-on drawing that the Plane projects
	Scale     float32                // the greatest factor by which Transform lengthens an axis
	Plane     *perspective.Projector // nil unless the shape is tilted to a 3D camera
}

// Rasterizer draws one shape after another, and reuses its memory. The zero value is ready.
type Rasterizer struct {
	scanner  scanner
	circles  circleScanner
	resolver resolver
	path     []spatial.Vec32
	outline  []mgl32.Vec2
	arc      []spatial.Vec32 // the latest result of quarterCircle
}

var identity = renderdata.Affine{AX: 1, BY: 1}

// Path returns the pixels of a polygon or, if it is not closed, of a polyline. The result is good until the next shape.
func (r *Rasterizer) Path(points []mgl32.Vec2, closed bool, s *Style) []Block {
	r.scanner.reset(s.Screen, 1, 1)
	return r.scanPath(points, closed, s)
}

// SmoothPath is Path with anti-aliased edges.
func (r *Rasterizer) SmoothPath(points []mgl32.Vec2, closed bool, s *Style) []SmoothBlock {
	r.scanner.reset(s.Screen, samplesAcross, samplesDown)
	return r.resolver.resolve(r.scanPath(points, closed, s), s.Screen.X)
}

func (r *Rasterizer) scanPath(points []mgl32.Vec2, closed bool, s *Style) []Block {
	sink, path := edgeSink{&r.scanner, s.Plane}, r.transformed(points, s.Transform)
	if s.Fill && len(path) > 2 {
		from := path[len(path)-1]
		for _, to := range path {
			sink.add(from, to, Fill)
			from = to
		}
	}
	if s.Stroke {
		overAPixel := s.Width*s.Scale > 1
		if s.Plane != nil {
			// The scale differs from place to place, so draw both widths, and the wider one shows.
			addTiltedHairline(&r.scanner, s.Plane, path, closed, s.Transform)
			overAPixel = s.Width > 0
		} else if !overAPixel {
			stroker{sink, &identity, 0.5}.stroke(path, closed)
		}
		if overAPixel {
			stroker{sink, s.Transform, s.Width / 2}.stroke(r.transformed(points, &identity), closed)
		}
	}
	return r.scanner.scanEdges()
}

// transformed returns the points after m, without any that repeats the one before. The result is good until the next call.
func (r *Rasterizer) transformed(points []mgl32.Vec2, m *renderdata.Affine) []spatial.Vec32 {
	path := r.path[:0]
	for i := range points {
		if p := geom.TransformPoint(m, spatial.Vec32{X: points[i][0], Y: points[i][1]}); i == 0 || p != path[len(path)-1] {
			path = append(path, p)
		}
	}
	r.path = path
	return path
}

// Circle returns the pixels of a circle, exactly and with no path. The style must have no Plane, and a
// Transform that scales evenly. The result is good until the next shape.
func (r *Rasterizer) Circle(centre spatial.Vec32, radius float32, s *Style) []Block {
	scale, halfWidth := float64(s.Scale), 0.0
	if s.Stroke {
		if halfWidth = float64(float64(s.Width) * scale / 2); halfWidth < 0.5 {
			halfWidth = 0.5
		}
	}
	return r.circles.scan(geom.TransformPoint(s.Transform, centre), float64(float64(radius)*scale), halfWidth, s)
}

// RoundedRect returns a polygon for a rectangle whose corners are quarter circles. The radius
// may be 0, and is at most half the shorter side. The result is good until the next call.
func (r *Rasterizer) RoundedRect(box spatial.Rect32, radius, pixelsPerUnit float32) []mgl32.Vec2 {
	steps := 0
	if radius > 0 {
		// Enough chords that none strays more than a tenth of a pixel from its arc, up to a limit. With n chords in
		// a quarter circle of r pixels the gap is about r*(π/4n)²/2, which is 0.1 when n is 1.76*sqrt(r).
		steps = 2 + int(1024*geom.Clamp01(fmath.Sqrt(pixelsPerUnit*radius)*1.76/1024))
	}
	n := steps + 1 // points at each corner
	outline := slices.Grow(r.outline[:0], 4*n)[:4*n]
	left, right, bottom, top := box.Min.X+radius, box.Max.X-radius, box.Min.Y+radius, box.Max.Y-radius
	for i, unit := range r.quarterCircle(steps) {
		x, y := float32(unit.X*radius), float32(unit.Y*radius)
		outline[i], outline[n+i] = mgl32.Vec2{right + x, top + y}, mgl32.Vec2{left - y, top + x}
		outline[2*n+i], outline[3*n+i] = mgl32.Vec2{left - x, bottom - y}, mgl32.Vec2{right + y, bottom - x}
	}
	r.outline = outline
	return outline
}

// quarterCircle returns steps+1 evenly spaced points of the unit circle, which end at (0, 1).
// It keeps the latest result, since shapes that are drawn together mostly have corners of one size.
func (r *Rasterizer) quarterCircle(steps int) []spatial.Vec32 {
	if steps == 0 {
		return squareCorner
	}
	if len(r.arc) != steps+1 {
		r.arc = r.arc[:0]
		for i := range steps {
			sin, cos := fmath.Sincos(float32(i) * math.Pi / 2 / float32(steps))
			r.arc = append(r.arc, spatial.Vec32{X: cos, Y: sin})
		}
		r.arc = append(r.arc, spatial.Vec32{Y: 1})
	}
	return r.arc
}

var squareCorner = []spatial.Vec32{{Y: 1}}
