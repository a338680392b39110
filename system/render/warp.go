package render

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// warper shows a flat drawing in perspective. Back ends spread a texture evenly
// over a triangle, so it halves edges until that is near enough right. The test
// depends on the edge alone, so triangles that share one cut it alike.
type warper struct {
	flat builder

	out      *builder
	plane    frame3d // where the flat drawing's pixels lie in the camera's space
	view     *View3d
	clip     Rect
	middle   mgl32.Vec2
	scale    float32
	material material
}

const (
	// warpTolerance is how far, in pixels, the middle of an edge may be from where perspective puts it.
	warpTolerance = 0.5
	// maxHalvings bounds the triangles that one can become.
	maxHalvings = 24
)

// corner is a vertex as the camera sees it, and on the screen.
type corner struct {
	seen mgl32.Vec3
	Vertex
}

// lift places a vertex of the flat drawing in the camera's space.
func (w *warper) lift(v Vertex) corner {
	return corner{fmath.AddScaled3(fmath.AddScaled3(w.plane.at, w.plane.x, v.X), w.plane.y, v.Y), v}
}

// flush moves what the flat drawing has so far to the frame's list.
func (w *warper) flush() {
	for _, b := range w.flat.finish(image.Point{}, color.RGBA{}).Batches {
		w.material = material{texture: b.Texture, filter: b.Filter}
		for i := range b.Quads {
			c := b.Quads[i].Corners()
			w.cut([3]corner{w.lift(c[0]), w.lift(c[1]), w.lift(c[2])})
			w.cut([3]corner{w.lift(c[1]), w.lift(c[3]), w.lift(c[2])})
		}
		for t := b.Triangles; len(t) > 0; t = t[3:] {
			w.cut([3]corner{w.lift(t[0]), w.lift(t[1]), w.lift(t[2])})
		}
	}
	w.out.overflowed = w.out.overflowed || w.flat.overflowed
	w.flat.reset()
}

// cut adds the part of a triangle that is beyond the near plane.
func (w *warper) cut(t [3]corner) {
	kept, near := make([]corner, 0, 4), w.view.near
	for i, a := range t {
		b := t[(i+1)%3]
		if a.seen[2] >= near {
			kept = append(kept, w.projected(a))
		}
		if b.seen[2] < a.seen[2] {
			a, b = b, a
		}
		if a.seen[2] < near && b.seen[2] >= near {
			kept = append(kept, w.mix(&a, &b, (near-a.seen[2])/(b.seen[2]-a.seen[2])))
		}
	}
	for i := 2; i < len(kept); i++ {
		w.halve(&kept[0], &kept[i-1], &kept[i], maxHalvings)
	}
}

func (w *warper) projected(c corner) corner {
	k := w.scale / w.view.divisor(greater(c.seen[2], w.view.near))
	c.X, c.Y = float32(c.seen[0]*k)+w.middle[0], float32(c.seen[1]*k)+w.middle[1]
	return c
}

func (w *warper) mix(a, b *corner, t float32) corner {
	s := 1 - t
	u, v := float32(a.U*s)+float32(b.U*t), float32(a.V*s)+float32(b.V*t)
	return w.projected(corner{fmath.AddScaled3(fmath.Mul3(a.seen, s), b.seen, t), Vertex{U: u, V: v, Color: a.Color}})
}

// drift is how far the middle of an edge is from where perspective puts it.
func (w *warper) drift(a, b *corner) float32 {
	if !w.view.perspective || a.U == b.U && a.V == b.V {
		return 0
	}
	return (magnitude(a.X-b.X) + magnitude(a.Y-b.Y)) * magnitude(a.seen[2]-b.seen[2]) / (2 * (a.seen[2] + b.seen[2]))
}

func (w *warper) halve(a, b, c *corner, halvings int) {
	if !showing(&[3]Vertex{a.Vertex, b.Vertex, c.Vertex}, w.clip) {
		return
	}
	ab, bc, ca := w.drift(a, b), w.drift(b, c), w.drift(c, a)
	switch worst := max(ab, bc, ca); {
	case !(worst > warpTolerance) || halvings == 0:
		w.out.addTriangle(w.material.texture, w.material.filter, a.Vertex, b.Vertex, c.Vertex)
		return
	case worst == bc:
		a, b, c = b, c, a
	case worst == ca:
		a, b, c = c, a, b
	}
	// Cutting where the depth is the ends' geometric mean leaves the halves equally bent.
	if a.seen[2] > b.seen[2] {
		a, b = b, a
	}
	middle := w.mix(a, b, 1/(1+fmath.Sqrt(b.seen[2]/a.seen[2])))
	w.halve(a, &middle, c, halvings-1)
	w.halve(&middle, b, c, halvings-1)
}
