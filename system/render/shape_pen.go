package render

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/scan"
	"github.com/diorama/diorama/transform/fmath"
)

// shapeScratch is the memory that a pen reuses from one shape to the next.
type shapeScratch struct {
	outline []mgl32.Vec2
	path    []pathPoint
	scanner scan.Scanner
}

// Rect draws a rectangle.
func (p *Pen) Rect(r Rect, paint Paint) { p.rounded(r, 0, paint) }

// Circle draws a circle, which stays round at any zoom.
func (p *Pen) Circle(centre mgl32.Vec2, radius float32, paint Paint) {
	if corner := (mgl32.Vec2{radius, radius}); radius > 0 {
		p.rounded(Rect{Min: centre.Sub(corner), Max: centre.Add(corner)}, radius, paint)
	}
}

// Polygon draws a polygon. It may be concave; where it crosses itself, whatever it winds round is inside.
func (p *Pen) Polygon(points []mgl32.Vec2, paint Paint) { p.figure(points, true, paint) }

// Line draws a line that ends square at its two points. Its width is that of a [Paint].
func (p *Pen) Line(from, to mgl32.Vec2, width float32, c Color) {
	p.Polyline([]mgl32.Vec2{from, to}, width, c)
}

// Polyline draws a [Pen.Line] through several points. Corners are pointed, and cut off where they are under 29°.
func (p *Pen) Polyline(points []mgl32.Vec2, width float32, c Color) {
	p.figure(points, false, Paint{Stroke: cmp.Or(c, RGB(255, 255, 255)), Width: width})
}

// rounded draws a rectangle whose corners are quarter circles.
func (p *Pen) rounded(r Rect, radius float32, paint Paint) {
	if reach := mitreLimit * paint.Width / 2; !touches(grown(bound(p.Transform, grown(r, reach, reach)), mitreLimit, mitreLimit), p.clip) {
		return
	}
	radius = min(radius, float32(r.Size()[0]/2), float32(r.Size()[1]/2))
	m, steps := &p.Transform, 0
	switch tolerance := radius / 1024; {
	case radius > 0 && max(r.Size()[0], r.Size()[1])-radius-radius < tolerance && isRound(m) && p.tilt == nil:
		p.disc(mgl32.Vec2{r.Min[0] + radius, r.Min[1] + radius}, radius, paint)
		return
	case radius > 0:
		// With so many steps a chord strays a tenth of a pixel from its arc.
		steps = 2 + int(1024*unit(fmath.Sqrt(p.Scale()*radius)*1.76/1024))
	case !paint.Stroke.IsSet():
		p.Picture(p.display.white(), r, paint.Fill)
		return
	default:
		radius = 0
	}
	n, scratch := steps+1, &p.display.shapes
	outline := slices.Grow(scratch.outline[:0], 4*n)[:4*n]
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
	scratch, identity := &p.display.shapes, Affine{AX: 1, BY: 1}
	s, path := &scratch.scanner, appendPath(scratch.path[:0], points, &p.Transform)
	s.Reset(p.display.Size())
	sink := edgeSink{s, p.tilt}
	if paint.fill().A > 0 && len(path) > 2 {
		last := path[len(path)-1]
		for _, next := range path {
			sink.add(last, next, scan.Fill)
			last = next
		}
	}
	if paint.stroke().A > 0 {
		wide := paint.Width*p.Scale() > 1
		if p.tilt != nil {
			p.tilt.addHairline(s, path, closed, &p.Transform)
			wide = paint.Width > 0 // the scale differs from place to place
		} else if !wide {
			stroker{sink, &identity, 0.5}.stroke(path, closed)
		}
		if wide {
			path = appendPath(path[:0], points, &identity)
			stroker{sink, &p.Transform, paint.Width / 2}.stroke(path, closed)
		}
	}
	scratch.path = path
	ink := p.blockInk(paint)
	s.Scan(ink.draw)
}

// isRound reports whether the map keeps circles round: it scales evenly, turns and may mirror.
func isRound(m *Affine) bool {
	return m.AX == -m.BY && m.AY == m.BX || m.AX == m.BY && m.AY == -m.BX
}

// disc draws a circle that is round on the screen, which needs no path.
func (p *Pen) disc(centre mgl32.Vec2, radius float32, paint Paint) {
	s, scale, half := &p.display.shapes.scanner, float64(p.Scale()), 0.0
	if paint.stroke().A > 0 {
		half = float64(max(float64(paint.Width)*scale, 1) / 2)
	}
	s.Reset(p.display.Size())
	r, ink := float64(float64(radius)*scale), p.blockInk(paint)
	s.ScanDiscs(scan.Point(pathPoint{centre[0], centre[1]}.placed(&p.Transform)), max(r-half, 0), r+half, ink.draw)
}

// blockInk adds a scanner's blocks to the list.
type blockInk struct {
	out    *builder // the frame's own
	clip   *Rect
	filter Filter
	white  Picture
	colors [2]color.RGBA // by part
}

func (p *Pen) blockInk(paint Paint) blockInk {
	out, clip := p.out, &p.clip
	if w := p.tilt; w != nil {
		w.flush() // what the entity has drawn so far lies under the shape
		out, clip = w.out, &w.clip
	}
	return blockInk{out, clip, p.Filter, p.display.white(), [...]color.RGBA{premultiply(paint.fill(), p.Opacity), premultiply(paint.stroke(), p.Opacity)}}
}

func (k *blockInk) draw(b scan.Block, bottom int32) {
	if c := k.colors[b.Part]; c.A > 0 {
		place := Affine{AX: float32(b.Right - b.Left), BY: float32(bottom - b.Top), X: float32(b.Left), Y: float32(b.Top)}
		q := k.out.draft()
		if *q = k.white.quad(place, c); q.shows(k.clip) {
			k.out.keep(k.white.Texture, k.filter)
		}
	}
}
