// Package perspective shows a flat drawing on a plane that is tilted to a 3D camera.
//
// Back ends interpolate texture coordinates linearly across the screen, with no perspective correction. So an entity
// on a tilted plane is first drawn flat, in pixels of its own, and a [Projector] then takes that drawing to the screen.
// Textured quads and triangles are clipped and subdivided by [Projector.Flush]. The outlines of shapes are
// projected by [Projector.Project] and filled on the screen, so that their edges are exact.
package perspective

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// Projector places a flat drawing before a camera. In the camera's space, the first two coordinates
// go right and down, in logical pixels before the division by depth, and the third is the depth.
type Projector struct {
	// The point (x, y) of the drawing lies at Origin + x*X + y*Y in the camera's space.
	X, Y, Origin mgl32.Vec3

	Perspective bool          // false for an orthographic camera, which does not divide by depth
	Near        float32       // the depth of the near clipping plane, above 0
	Scale       float32       // screen pixels in a logical one
	Centre      spatial.Vec32 // of the viewport, in screen pixels

	Flat displaylist.Builder  // receives the flat drawing
	Out  *displaylist.Builder // the frame's own

	source *displaylist.Batch // the batch of Flat that Flush is projecting
}

// Project returns where a point of the drawing is on the screen. The point must not be one that the near plane clips.
func (p *Projector) Project(point spatial.Vec32) spatial.Vec32 {
	return p.toScreen(p.toCamera(point.X, point.Y))
}

func (p *Projector) toCamera(x, y float32) mgl32.Vec3 {
	return fmath.AddScaled3(fmath.AddScaled3(p.Origin, p.X, x), p.Y, y)
}

func (p *Projector) toScreen(inCamera mgl32.Vec3) spatial.Vec32 {
	k := p.Scale
	if p.Perspective {
		k /= spatial.Max(inCamera[2], p.Near)
	}
	return spatial.Vec32{X: inCamera[0], Y: inCamera[1]}.Mul(k).Add(p.Centre)
}

// BeyondNear returns a point's depth minus that of the near plane. It is negative for a point of the drawing that is clipped.
func (p *Projector) BeyondNear(point spatial.Vec32) float32 {
	return float32(p.X[2]*point.X) + float32(p.Y[2]*point.Y) + p.Origin[2] - p.Near
}

// ClampToNear moves a clipped point of the drawing straight to the line in which the near plane cuts the drawing. It leaves others alone.
func (p *Projector) ClampToNear(point spatial.Vec32) spatial.Vec32 {
	if beyond := p.BeyondNear(point); beyond < 0 {
		gradient := spatial.Vec32{X: p.X[2], Y: p.Y[2]}
		return point.Sub(gradient.Mul(beyond / gradient.Dot(gradient)))
	}
	return point
}

// NearCrossing returns the point at which a segment of the drawing passes through the near plane, or false if it does not.
func (p *Projector) NearCrossing(from, to spatial.Vec32) (spatial.Vec32, bool) {
	a, b := p.BeyondNear(from), p.BeyondNear(to)
	if (a < 0) == (b < 0) {
		return spatial.Vec32{}, false
	}
	return from.Add(to.Sub(from).Mul(a / (a - b))), true
}

// IsBackFacing reports whether the camera sees the drawing from behind, and so mirrored.
func (p *Projector) IsBackFacing() bool {
	normal := fmath.Cross3(p.X, p.Y)
	if p.Perspective {
		return fmath.Dot3(normal, p.Origin) < 0
	}
	return normal[2] < 0
}

const (
	// tolerance is how far, in screen pixels, the texture at the middle of an edge may be from where true perspective puts it.
	tolerance = 0.5
	// maxSplits limits the depth of the subdivision.
	maxSplits = 24
)

// corner is a vertex on the screen, with its position in the camera's space.
type corner struct {
	displaylist.Vertex
	inCamera mgl32.Vec3
}

func (c *corner) depth() float32 { return c.inCamera[2] }

// Flush projects what has been drawn in Flat, adds it to Out, and empties Flat.
func (p *Projector) Flush() {
	batches, _ := p.Flat.Finish()
	for i := range batches {
		p.source = &batches[i]
		for j := range p.source.Quads {
			v := p.source.Quads[j].Corners()
			p.projectTriangle([3]displaylist.Vertex{v[0], v[1], v[2]})
			p.projectTriangle([3]displaylist.Vertex{v[1], v[3], v[2]})
		}
		for v := p.source.Triangles; len(v) > 0; v = v[3:] {
			p.projectTriangle([3]displaylist.Vertex(v))
		}
	}
	p.Out.Overflowed = p.Out.Overflowed || p.Flat.Overflowed
	p.Flat.Reset()
}

// projectTriangle clips a triangle of the flat drawing to the near plane, and adds what is left to Out.
func (p *Projector) projectTriangle(triangle [3]displaylist.Vertex) {
	var corners [3]corner
	for i, v := range triangle {
		corners[i] = p.corner(p.toCamera(v.X, v.Y), v)
	}
	clipped := make([]corner, 0, 4)
	for i := range corners {
		a, b := &corners[i], &corners[(i+1)%3]
		if a.depth() >= p.Near {
			clipped = append(clipped, *a)
		}
		if b.depth() < a.depth() {
			a, b = b, a
		}
		if a.depth() < p.Near && b.depth() >= p.Near {
			clipped = append(clipped, p.lerp(a, b, (p.Near-a.depth())/(b.depth()-a.depth())))
		}
	}
	for i := 2; i < len(clipped); i++ {
		p.subdivide(&clipped[0], &clipped[i-1], &clipped[i], maxSplits)
	}
}

// corner projects a position in the camera's space, and gives it the texture coordinates and the colour of v.
func (p *Projector) corner(inCamera mgl32.Vec3, v displaylist.Vertex) corner {
	onScreen := p.toScreen(inCamera)
	v.X, v.Y = onScreen.X, onScreen.Y
	return corner{v, inCamera}
}

// lerp returns the corner that is the fraction t of the way from a to b, in the camera's space.
func (p *Projector) lerp(a, b *corner, t float32) corner {
	s := 1 - t
	u, v := float32(a.U*s)+float32(b.U*t), float32(a.V*s)+float32(b.V*t)
	return p.corner(fmath.AddScaled3(fmath.Mul3(a.inCamera, s), b.inCamera, t), displaylist.Vertex{U: u, V: v, Color: a.Color})
}

// edgeError estimates how far, in screen pixels, linear interpolation misplaces the texture at the middle of an edge.
// It depends on that edge alone, so two triangles that share an edge split it alike, and no crack opens between them.
func (p *Projector) edgeError(a, b *corner) float32 {
	if !p.Perspective || a.U == b.U && a.V == b.V {
		return 0
	}
	return (geom.Abs(a.X-b.X) + geom.Abs(a.Y-b.Y)) * geom.Abs(a.depth()-b.depth()) / (2 * (a.depth() + b.depth()))
}

// subdivide adds a triangle to Out, after splitting its worst edge for as long as that is out of tolerance.
func (p *Projector) subdivide(a, b, c *corner, splitsLeft int) {
	ab, bc, ca := p.edgeError(a, b), p.edgeError(b, c), p.edgeError(c, a)
	switch worst := max(ab, bc, ca); {
	case !(worst > tolerance) || splitsLeft == 0: // a NaN ends the splitting too
		p.Out.AddTriangle(p.source.Texture, p.source.Filter, &a.Vertex, &b.Vertex, &c.Vertex)
		return
	case !displaylist.TriangleVisible(&a.Vertex, &b.Vertex, &c.Vertex, &p.Out.Clip):
		return
	case worst == bc:
		a, b, c = b, c, a
	case worst == ca:
		a, b, c = c, a, b
	}
	// The worst edge is now ab. Splitting it where the depth is the geometric mean of its ends' leaves the halves equally wrong.
	if a.depth() > b.depth() {
		a, b = b, a
	}
	middle := p.lerp(a, b, 1/(1+fmath.Sqrt(b.depth()/a.depth())))
	p.subdivide(a, &middle, c, splitsLeft-1)
	p.subdivide(&middle, b, c, splitsLeft-1)
}
