package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/system/render/internal/text"
	"github.com/diorama/diorama/system/render/internal/tiles"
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
	out     *displaylist.Builder
	// projector is nil unless the pen draws on a plane that is tilted to a 3D camera.
	// Then Transform and out belong to the projector's flat drawing, and not to the screen.
	projector *perspective.Projector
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
	inverse, _ := p.Transform.Inverse()
	return geom.ToRect(geom.TransformRect(&inverse, p.out.Clip))
}

// Fail has [Display.Draw] return an error with this frame's list. A nil err does nothing.
func (p *Pen) Fail(err error) { p.display.fail(err) }

// Picture draws a picture upright in a rectangle, multiplied by a colour.
func (p *Pen) Picture(pic Picture, dst Rect, tint Color) {
	size := dst.Size()
	if c := geom.Premultiply(tint.NRGBA(), p.Opacity); c.A > 0 {
		p.Quad(pic.Texture, displaylist.QuadOf(pic, p.Transform.Mul(Affine{AX: size[0], BY: -size[1], X: dst.Min[0], Y: dst.Max[1]}), c))
	}
}

// Quad adds a quad as it is, with no regard to Transform and Opacity, unless it is off the screen.
func (p *Pen) Quad(t *Texture, q Quad) { p.out.AddQuad(t, p.Filter, q) }

// Triangles fills a triangle for each three points.
func (p *Pen) Triangles(points []mgl32.Vec2, c Color) {
	tint, white := geom.Premultiply(c.NRGBA(), p.Opacity), p.display.imageCache().White
	u, v := (float32(white.U0)+float32(white.U1))/2, (float32(white.V0)+float32(white.V1))/2
	for ; len(points) >= 3 && tint.A > 0; points = points[3:] {
		var corners [3]Vertex
		for i := range corners {
			at := p.Transform.Apply(points[i])
			corners[i] = Vertex{X: at[0], Y: at[1], U: u, V: v, Color: tint}
		}
		p.out.AddTriangle(white.Texture, p.Filter, &corners[0], &corners[1], &corners[2])
	}
}

// Text draws a text as if its entity stood at a point. A font that cannot be loaded fails the frame.
func (p *Pen) Text(at mgl32.Vec2, t Text) {
	layout, err := p.display.layout(&t)
	if err != nil {
		p.Fail(err)
		return
	}
	drawer := text.Drawer{Library: p.display.imageCache().Library, Out: p.out, Filter: p.Filter, ToScreen: p.Transform, Scale: p.Scale()}
	p.Fail(drawer.Draw(&text.Block{
		Layout: layout, Position: geom.FromVec2(at), Box: geom.FromRect(t.box(layout)),
		Em: t.size(), Leading: t.leading(layout), Align: uint8(t.Align), Color: geom.Premultiply(t.Color.NRGBA(), p.Opacity),
	}))
}

// minCellPixels is the size of a cell on the screen below which a tile map is not drawn.
// At a zoom of 0 all its cells are in view, and each would become a quad with no area.
const minCellPixels = 1e-7

// tilemap draws a map whose tiles extend at most reach from their cells, at a time of its scene.
func (p *Pen) tilemap(drawer *tiles.Drawer, m *Tilemap, reach float32, seconds float64) error {
	if p.Scale()*max(m.CellSize[0], m.CellSize[1]) < minCellPixels {
		return nil
	}
	return drawer.Draw(m, &tiles.Params{
		Images: p.display.imageCache(), Out: p.out, Filter: p.Filter, Tint: geom.Premultiply(m.Tint.NRGBA(), p.Opacity),
		ToScreen: p.Transform, View: geom.FromRect(p.Visible()).Grow(reach), Seconds: seconds,
	})
}
