package ui

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

// outlineWidth is that of the line round the focused widget.
const outlineWidth = 2

// painter draws one scene's widgets. Its methods take boxes in the interface's units, and put their edges on whole pixels.
type painter struct {
	tree   *tree
	router *router

	pen           *render.Pen // for the frame in progress; its units are the interface's, but with Y up
	pixelsPerUnit float32

	lit, litBefore []litNode         // the highlights of this frame and of the last
	showing        []*node           // scratch
	cornerNames    map[[2]int]string // the keys of the pictures that ring has made, by radius and line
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

// slice draws a nine-slice picture in a box, with each pixel of its borders so many pixels of the screen large.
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

// rounded fills a box whose corners have up to a radius.
func (p *painter) rounded(b box, radius float32, c render.Color) { p.ring(b, radius, MaxLength, c) }

// maxCornerPixels limits the radius of a corner, and so the number and size of the pictures that ring makes.
const maxCornerPixels = 96

// ring draws a line of some width along the inside of a rounded box's edge. It nine-slices an
// anti-aliased circle, which takes nine quads at any size and lets all shapes share a batch.
func (p *painter) ring(b box, radius, width float32, c render.Color) {
	size := p.pixels(b).Size()
	limit := min(half(size[0]), half(size[1]), maxCornerPixels)
	corner, line := int(max(min(round(radius*p.pixelsPerUnit), limit), 0)), 0 // a line of 0 fills the shape
	if width < MaxLength {
		line = int(max(min(round(width*p.pixelsPerUnit), limit), 1))
	}
	key := [2]int{corner, line}
	if p.cornerNames[key] == "" {
		p.cornerNames[key] = fmt.Sprint("ui corner ", key)
	}
	picture, err := p.pen.Display().Generate(p.cornerNames[key], func() *image.RGBA { return paintCorners(corner, line) })
	p.pen.Fail(err)
	border := int32(max(corner, line))
	p.slice(picture, b, render.NineSlice{Left: border, Right: border, Top: border, Bottom: border}, 1, c)
}

// paintCorners returns a white square with round corners, whose middle row and column can be stretched. Unless line is 0, it is only an outline.
func paintCorners(radius, line int) *image.RGBA {
	border := max(radius, line)
	pixels := image.NewRGBA(image.Rect(0, 0, 2*border+1, 2*border+1))
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			// depth is how far the pixel's centre lies inside the edge.
			dx, dy := float64(radius-min(x, 2*border-x))-0.5, float64(radius-min(y, 2*border-y))-0.5
			depth := float64(radius) - max(dx, dy)
			if dx > 0 && dy > 0 {
				depth = float64(radius) - math.Sqrt(float64(dx*dx)+float64(dy*dy))
			}
			coverage := min(max(depth+0.5, 0), 1)
			if line > 0 {
				coverage -= min(max(depth+0.5-float64(line), 0), 1)
			}
			a := uint8(float64(coverage*255) + 0.5)
			pixels.SetRGBA(x, y, color.RGBA{a, a, a, a})
		}
	}
	return pixels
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
		p.ring(b, t.Radius, outlineWidth, t.Accent)
	}
}

// mix moves a colour towards another by so many 255ths, and keeps its alpha.
func mix(from, to render.Color, amount int) render.Color {
	a, b := from.NRGBA(), to.NRGBA()
	channel := func(x, y uint8) uint8 { return uint8((int(x)*(255-amount) + int(y)*amount) / 255) }
	return render.RGBA(channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), a.A)
}

// text draws a text in the middle of a box's height. Side is -1 to start it at the left edge, 0 to centre it, and 1 to end it at the right edge.
func (p *painter) text(b box, side float32, t render.Text) {
	centre := b.centre()
	t.Anchor[0] = half(side)
	p.pen.Text(mgl32.Vec2{centre[0] + half(side*b.width()), -centre[1]}, t)
}

// clipped hides whatever draw draws outside a box.
func (p *painter) clipped(b box, draw func()) {
	p.pen.Clipped(render.Rect{Min: mgl32.Vec2{b.left, -b.bottom}, Max: mgl32.Vec2{b.right, -b.top}}, draw)
}
