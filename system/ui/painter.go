package ui

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// outlineWidth is that of the line round the focused widget.
const outlineWidth = 2

// painter draws one scene's widgets. Its methods take boxes in the interface's units, and put their edges on whole pixels.
type painter struct {
	tree   *tree
	router *router
	paused bool // whether the scene was paused when the retained drawings were made

	pen           *render.Pen // for the frame in progress; its units are the interface's, but with Y up
	pixelsPerUnit float32

	highlighted, highlightedBefore []highlightedNode // the highlights of this frame and of the last
	showing                        []*node           // scratch
	cornerNames                    map[[2]int]string // the keys of the pictures that roundedOutline has made, by radius and line
}

func newPainter(t *tree, r *router) *painter {
	return &painter{tree: t, router: r, cornerNames: map[[2]int]string{}}
}

// begin takes the pen for a frame. The view can differ from the screen that was laid out, as
// in a replay or between a resize and the next tick, and the interface is then scaled to fit it.
func (p *painter) begin(pen *render.Pen) {
	s, view, m := &p.tree.settings, pen.Display().LogicalSize(), &pen.Transform
	fit := min(float32(view.X)/float32(s.screen.X), float32(view.Y)/float32(s.screen.Y)) * m.AX
	m.X, m.Y = m.X-half(fit*float32(s.screen.X)), m.Y-half(fit*float32(s.screen.Y))
	p.pen, p.pixelsPerUnit = pen, fit*s.scale
	m.AX, m.BY = p.pixelsPerUnit, -p.pixelsPerUnit
}

// pixels returns a box in whole pixels of the screen, with Y negated since the pen's is up.
func (p *painter) pixels(b box) render.Rect {
	m := &p.pen.Transform
	corner := func(x, y float32) mgl32.Vec2 {
		at := m.Apply(mgl32.Vec2{x, -y})
		return mgl32.Vec2{round(at[0]), -round(at[1])}
	}
	return render.Rect{Min: corner(b.left, b.bottom), Max: corner(b.right, b.top)}
}

func round(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }

// slice draws a nine-slice picture in a box, with each pixel of its borders as large as zoom pixels of the screen.
func (p *painter) slice(picture render.Picture, b box, borders render.NineSlice, zoom float32, tint render.Color) {
	r, units := p.pixels(b), p.pen.Transform
	p.pen.Transform = render.Affine{AX: zoom, BY: -zoom}
	p.pen.NineSlice(picture, render.Rect{Min: r.Min.Mul(1 / zoom), Max: r.Max.Mul(1 / zoom)}, borders, tint)
	p.pen.Transform = units
}

// skin draws an image of the assets in a box. It reports false if the skin has no image.
func (p *painter) skin(b box, s Skin, tint render.Color) bool {
	if s.Image == "" {
		return false
	}
	picture, err := p.pen.Display().Picture(s.Image)
	if p.pen.Fail(err); err == nil {
		p.slice(picture, b, s.NineSlice, p.pixelsPerUnit, tint)
	}
	return true
}

// background fills a widget's box with its Background, if it has one.
func (p *painter) background(n *node) {
	if n.widget.Background.IsSet() {
		p.rounded(n.box, n.theme().Radius, n.widget.Background)
	}
}

// control draws the background of a button or the like, which shows its highlight.
func (p *painter) control(n *node) {
	t := n.theme()
	fill, tint := cmp.Or(n.widget.Background, t.Control), n.widget.Background
	switch {
	case n.highlight&pressed != 0:
		fill, tint = mix(fill, render.RGB(0, 0, 0), 70), mix(tint, render.RGB(0, 0, 0), 70)
	case n.highlight != 0:
		fill = mix(fill, t.Text, 28)
	}
	if !p.skin(n.box, t.ControlSkin, tint) {
		p.rounded(n.box, t.Radius, fill)
	}
}

func (p *painter) focusOutline(b box) {
	if t := &p.tree.settings.theme; !p.skin(b, t.FocusSkin, render.Color{}) {
		p.roundedOutline(b, t.Radius, outlineWidth, t.Accent)
	}
}

// mix moves a colour towards another by amount, from 0 to 255, and keeps its alpha.
func mix(from, to render.Color, amount int) render.Color {
	a, b := from.NRGBA(), to.NRGBA()
	channel := func(x, y uint8) uint8 { return uint8((int(x)*(255-amount) + int(y)*amount) / 255) }
	return render.RGBA(channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), a.A)
}

// textSide is where a text lies in a box, in half widths of the box from its centre.
type textSide float32

const (
	flushLeft  textSide = -1
	centred    textSide = 0
	flushRight textSide = 1
)

// text draws a text in the middle of a box's height.
func (p *painter) text(b box, side textSide, t render.Text) {
	centre := b.centre()
	t.Anchor[0] = half(float32(side))
	p.pen.Text(toPen(mgl32.Vec2{centre[0] + half(float32(side)*b.width()), centre[1]}), t)
}

// clipped hides whatever draw draws outside a box.
func (p *painter) clipped(b box, draw func()) {
	p.pen.Clipped(render.Rect{Min: mgl32.Vec2{b.left, -b.bottom}, Max: mgl32.Vec2{b.right, -b.top}}, draw)
}

// toPen converts a point of the interface to the painter's pen, whose Y is up.
func toPen(p mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{p[0], -p[1]} }

// fittedText centres a text in a box, and makes it smaller if it is too wide.
func (p *painter) fittedText(n *node, b box, t render.Text) {
	if width := n.measureText(t).Width; width > b.width() {
		t.Size = optional.Of(n.em() * max(b.width(), 0) / width)
	}
	p.text(b, centred, t)
}
