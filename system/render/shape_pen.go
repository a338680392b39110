package render

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform/fmath"
)

// shapeScratch is the memory that a pen reuses from one shape to the next.
type shapeScratch struct {
	outline []mgl32.Vec2
	path    []mgl32.Vec2
	scanner scanner
}

func (p *Pen) scratch() *shapeScratch { return entity.Transient[shapeScratch](p.display.world) }

// Rect draws a rectangle.
func (p *Pen) Rect(r Rect, paint Paint) { p.rounded(r, 0, paint) }

// Circle draws a circle, which stays round at any zoom.
func (p *Pen) Circle(centre mgl32.Vec2, radius float32, paint Paint) {
	if corner := (mgl32.Vec2{radius, radius}); radius > 0 {
		p.rounded(Rect{centre.Sub(corner), centre.Add(corner)}, radius, paint)
	}
}

// Polygon draws a polygon. It may be concave; where it crosses itself, whatever it winds round is inside.
func (p *Pen) Polygon(points []mgl32.Vec2, paint Paint) {
	if paint.Stroke == (color.NRGBA{}) {
		paint.Fill = tintOf(paint.Fill)
	}
	p.figure(points, true, paint)
}

// Line draws a line that ends square at its two points. Its width is that of a [Paint], and the zero colour is white.
func (p *Pen) Line(from, to mgl32.Vec2, width float32, c color.NRGBA) {
	p.Polyline([]mgl32.Vec2{from, to}, width, c)
}

// Polyline draws a [Pen.Line] through several points. Corners are pointed, and cut off where they are under 29°.
func (p *Pen) Polyline(points []mgl32.Vec2, width float32, c color.NRGBA) {
	p.figure(points, false, Paint{Stroke: tintOf(c), Width: width})
}

// rounded draws a rectangle whose corners are quarter circles.
func (p *Pen) rounded(r Rect, radius float32, paint Paint) {
	if reach := mitreLimit * paint.Width / 2; !p.Transform.bound(r.grown(reach, reach)).grown(mitreLimit, mitreLimit).touches(p.clip) {
		return
	}
	radius = min(radius, r.Size()[0]/2, r.Size()[1]/2)
	steps := 0
	switch {
	case radius > 0:
		// With so many steps a chord strays a tenth of a pixel from its arc.
		steps = 2 + int(1024*unit(fmath.Sqrt(p.Scale()*radius)*1.76/1024))
	case paint.Stroke == color.NRGBA{}:
		p.Picture(p.display.white(), r, tintOf(paint.Fill))
		return
	default:
		radius = 0
	}
	n, scratch := steps+1, p.scratch()
	outline := append(scratch.outline[:0], make([]mgl32.Vec2, 4*n)...)
	left, right, bottom, top := r.Min[0]+radius, r.Max[0]-radius, r.Min[1]+radius, r.Max[1]-radius
	for i := range n {
		x, y := float32(0), radius
		if i < steps {
			sin, cos := fmath.Sincos(float32(i) * math.Pi / 2 / float32(steps))
			x, y = float32(cos*radius), float32(sin*radius)
		}
		outline[i], outline[n+i] = mgl32.Vec2{right + x, top + y}, mgl32.Vec2{left - y, top + x}
		outline[2*n+i], outline[3*n+i] = mgl32.Vec2{left - x, bottom - y}, mgl32.Vec2{right + y, bottom - x}
	}
	scratch.outline = outline
	p.Polygon(outline, paint)
}

// figure draws a path as rectangles of whole pixels that do not overlap.
func (p *Pen) figure(points []mgl32.Vec2, closed bool, paint Paint) {
	scratch := p.scratch()
	s, toScreen := &scratch.scanner, p.Transform
	s.reset(p.display.Size())
	if paint.Fill.A > 0 && len(points) > 2 {
		last := toScreen.Apply(points[len(points)-1])
		for _, point := range points {
			next := toScreen.Apply(point)
			s.add(last, next, fillPart)
			last = next
		}
	}
	if paint.Stroke.A > 0 {
		line := stroker{s, toScreen, paint.Width / 2}
		thin := !(paint.Width*p.Scale() > 1)
		if thin {
			line = stroker{s, Affine{AX: 1, BY: 1}, 0.5}
		}
		path := scratch.path[:0]
		for _, point := range points {
			if thin {
				point = toScreen.Apply(point)
			}
			if len(path) == 0 || point != path[len(path)-1] {
				path = append(path, point)
			}
		}
		scratch.path = path
		line.stroke(path, closed)
	}
	white := p.display.white()
	colors := [...]color.RGBA{fillPart: premultiply(paint.Fill, p.Opacity), strokePart: premultiply(paint.Stroke, p.Opacity)}
	s.scan(func(b block, bottom int32) {
		place := Affine{AX: float32(b.right - b.left), BY: float32(bottom - b.top), X: float32(b.left), Y: float32(b.top)}
		p.Quad(white.Texture, white.quad(place, colors[b.part]))
	})
}
