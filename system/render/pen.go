package render

import (
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/system/render/internal/tiles"
)

// Pen draws in immediate mode: each method adds quads or triangles to the list of the frame being drawn.
//
// A function given to [OnDraw] receives a Pen, and must not keep it after returning, because the renderer
// reuses it. The function may change the exported fields, and call the
// methods that set its material, such as [Pen.SetBlend]. All are reset before the next use.
type Pen struct {
	// Transform maps the pen's units, with Y up, to the pixels of the screen.
	Transform Affine
	// Opacity multiplies the alpha of all that is drawn.
	Opacity float32
	Filter  Filter
	// Smooth anti-aliases the edges of shapes and lines.
	Smooth bool

	display *Display
	pass    *viewPass
	nodes   *nodeDrawer
	out     *displaylist.Builder
	// projector is nil unless the renderer is drawing an entity whose plane is tilted to a 3D camera. The entity is then
	// drawn face on into the projector's buffer, which is later projected to the screen. So out is that buffer,
	// and wherever this file says screen pixels, read the buffer's pixels. The pen of an OnDraw function never has a projector.
	projector *perspective.Projector
}

// Display returns the display that the pen draws on.
func (p *Pen) Display() *Display { return p.display }

// Seconds returns the scene's time in this frame: its ticks over the tick rate, interpolated as poses are.
func (p *Pen) Seconds() float64 { return p.pass.time.seconds }

// Camera returns the camera whose [Viewport] is being drawn, or the zero ID for the scene's main view and for the HUD.
func (p *Pen) Camera() entity.ID { return p.pass.view.owner }

// Scale returns the length of one of the pen's units in screen pixels, along the axis on which it is longer.
func (p *Pen) Scale() float32 {
	m := &p.Transform
	return float32(math.Sqrt(float64(spatial.Max(float32(m.AX*m.AX)+float32(m.AY*m.AY), float32(m.BX*m.BX)+float32(m.BY*m.BY)))))
}

// Visible returns a rectangle, in the pen's units, outside which nothing shows.
// If Transform is singular, as at a scale of 0, it returns the zero Rect.
func (p *Pen) Visible() Rect {
	inverse, _ := p.Transform.Inverse()
	return geom.ToRect(geom.TransformRect(&inverse, p.out.Clip))
}

// Fail has [Display.Draw] return an error with this frame's list. A nil err does nothing.
func (p *Pen) Fail(err error) { p.display.fail(err) }

// Picture draws a picture upright in a rectangle, multiplied by a colour.
func (p *Pen) Picture(pic Picture, dst Rect, tint Color) { p.picture(&pic, geom.FromRect(dst), tint) }

func (p *Pen) picture(pic *Picture, dst spatial.Rect32, tint Color) {
	c := geom.Premultiply(tint.NRGBA(), p.Opacity)
	if c.A == 0 {
		return
	}
	q, m, size := &p.out.NextQuads(1)[0], &p.Transform, dst.Size()
	x, y := renderdata.ApplyLinear(m, dst.Min.X, dst.Max.Y)
	q.X, q.Y = x+m.X, y+m.Y
	q.AX, q.AY = renderdata.ApplyLinear(m, size.X, 0)
	q.BX, q.BY = renderdata.ApplyLinear(m, 0, -size.Y)
	displaylist.SetPicture(q, pic, c)
	p.out.CommitQuads(pic.Texture, p.Filter, 1)
}

// Fill covers all that the pen can draw on with a colour.
func (p *Pen) Fill(c Color) {
	p.flush()
	p.display.fillRect(p.display.builder.Clip, geom.Premultiply(c.NRGBA(), p.Opacity))
}

// Quad adds a quad that is in screen pixels already: Transform and Opacity do not apply to it.
// A quad that is wholly off the screen is dropped.
func (p *Pen) Quad(t *Texture, q Quad) { p.out.AddQuad(t, p.Filter, q) }

// QuadSource makes a quad, in screen pixels, for each of some numbered items. Its one method is
//
//	FillQuads(first int, quads []Quad) int
//
// That takes len(quads) items, starting from the one numbered first. It writes the quads of those
// that show to the start of quads, and returns how many those are. Several goroutines may call it at once.
//
// For more, see its declaration: [displaylist.QuadSource], or "go doc displaylist.QuadSource".
type QuadSource = displaylist.QuadSource

// Quads is the fastest way to add many quads with one texture: those of a source's first n items. If there are hundreds,
// it asks for them on all cores, once the rest of the scene has been drawn. The source must not change until the frame ends.
func (p *Pen) Quads(t *Texture, n int, source QuadSource) { p.out.AddQuadsFrom(t, p.Filter, n, source) }

// Mesh adds a textured triangle for each three vertices, which are in screen pixels already: Transform and Opacity do not apply.
func (p *Pen) Mesh(t *Texture, vertices []Vertex) {
	if t != nil {
		p.out.AddTriangles(t, p.Filter, vertices)
	}
}

// Direct has the back end call draw at this point of the list, with its own image and the pen's Transform.
// That is an *ebiten.Image in a window, and an *image.RGBA in memory. The call comes after [Display.Draw] has returned.
func (p *Pen) Direct(draw func(target draw.Image, toScreen Affine)) {
	p.flush()
	d := p.display
	if draw != nil && !p.pass.hidden() {
		d.directs = append(d.directs, Direct{Draw: draw, ToScreen: p.Transform})
		d.builder.AddDirect(&d.directs[len(d.directs)-1])
	}
}

// flush projects what a pen on a tilted plane has drawn so far, so that it comes before whatever goes straight to the screen.
func (p *Pen) flush() {
	if p.projector != nil {
		p.projector.Flush()
	}
}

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

// minCellPixels is the size of a cell on the screen below which a tile map is not drawn.
// At a zoom of 0 all its cells are in view, and each would become a quad with no area.
const minCellPixels = 1e-7

// tilemap draws a map. Reach is the furthest that a tile's picture extends from its cell's corner, in the map's units,
// so that cells just outside the view are drawn too. Seconds is the scene's time, which chooses the frames of animated tiles.
func (p *Pen) tilemap(drawer *tiles.Drawer, m *Tilemap, reach float32, seconds float64) error {
	if p.Scale()*max(m.CellSize[0], m.CellSize[1]) < minCellPixels {
		return nil
	}
	return drawer.Draw(m, &tiles.Params{
		Images: p.display.imageCache(), Out: p.out, Filter: p.Filter, Tint: geom.Premultiply(m.Tint.NRGBA(), p.Opacity),
		ToScreen: p.Transform, View: geom.FromRect(p.Visible()).Grow(reach), Seconds: seconds,
	})
}
