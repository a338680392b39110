package perspective

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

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
	batches := p.Flat.Finish()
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
	case !(worst > tolerance) || splitsLeft == 0:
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
