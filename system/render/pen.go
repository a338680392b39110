package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// Pen adds to the list of the frame being drawn. It is good only during the
// call that it is given to, which may change its fields.
type Pen struct {
	// Transform maps the pen's units, with Y up, to the pixels of the screen.
	Transform Affine
	// Opacity multiplies the alpha of all that is drawn.
	Opacity float32
	Filter  Filter

	display *Display
	out     *builder
	clip    Rect    // what misses this part of the screen is left out
	tilt    *warper // if not nil, Transform and out are those of its flat drawing, and not of the screen
}

// Display returns the display that the pen draws on.
func (p *Pen) Display() *Display { return p.display }

// Scale returns the length of one of the pen's units in screen pixels, along the axis on which it is longer.
func (p *Pen) Scale() float32 {
	m := &p.Transform
	return float32(math.Sqrt(float64(max(float32(m.AX*m.AX)+float32(m.AY*m.AY), float32(m.BX*m.BX)+float32(m.BY*m.BY)))))
}

// Visible returns a rectangle, in the pen's units, outside which nothing shows.
func (p *Pen) Visible() Rect {
	back, _ := p.Transform.Inverse()
	return bound(back, p.clip)
}

// Fail has [Display.Draw] return an error with this frame's list. A nil err does nothing.
func (p *Pen) Fail(err error) { p.display.fail(err) }

// Picture draws a picture upright in a rectangle, multiplied by a colour.
func (p *Pen) Picture(pic Picture, dst Rect, tint Color) {
	size := dst.Size()
	if c := premultiply(tint.NRGBA(), p.Opacity); c.A > 0 {
		p.Quad(pic.Texture, pic.quad(p.Transform.Mul(Affine{AX: size[0], BY: -size[1], X: dst.Min[0], Y: dst.Max[1]}), c))
	}
}

// Quad adds a quad as it is, with no regard to Transform and Opacity, unless it is off the screen.
func (p *Pen) Quad(t *Texture, q Quad) {
	if t != nil && q.shows(&p.clip) {
		p.out.addQuad(t, p.Filter, q)
	}
}

// shows reports whether the rectangle round the quad overlaps clip. A quad that is not finite does not.
func (q *Quad) shows(clip *Rect) bool {
	x, y := q.X+(q.AX+q.BX)/2, q.Y+(q.AY+q.BY)/2
	w, h := (magnitude(q.AX)+magnitude(q.BX))/2, (magnitude(q.AY)+magnitude(q.BY))/2
	return x+w > clip.Min[0] && x-w < clip.Max[0] && y+h > clip.Min[1] && y-h < clip.Max[1] && renderdata.IsFinite(w+h)
}

// Triangles fills a triangle for each three points.
func (p *Pen) Triangles(points []mgl32.Vec2, c Color) {
	ink, white := premultiply(c.NRGBA(), p.Opacity), p.display.white()
	u, v := (float32(white.U0)+float32(white.U1))/2, (float32(white.V0)+float32(white.V1))/2
	for ; len(points) >= 3 && ink.A > 0; points = points[3:] {
		var corners [3]Vertex
		for i := range corners {
			at := p.Transform.Apply(points[i])
			corners[i] = Vertex{at[0], at[1], u, v, ink}
		}
		if showing(&corners, p.clip) {
			p.out.addTriangle(white.Texture, p.Filter, corners[0], corners[1], corners[2])
		}
	}
}

// showing is [Quad.shows] for a triangle.
func showing(t *[3]Vertex, clip Rect) bool {
	r := Rect{
		Min: mgl32.Vec2{min(t[0].X, t[1].X, t[2].X), min(t[0].Y, t[1].Y, t[2].Y)},
		Max: mgl32.Vec2{max(t[0].X, t[1].X, t[2].X), max(t[0].Y, t[1].Y, t[2].Y)},
	}
	return touches(r, clip) && renderdata.IsFinite(r.Max[0]-r.Min[0]+r.Max[1]-r.Min[1])
}
