package ui

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Label describes a text, which wraps if it is too wide.
func Label[S String](text S) Element { return withText(Of(Widget{Kind: KindLabel}), text) }

// Title describes a large, centred [Label].
func Title[S String](text S) Element { return withText(Of(Widget{Kind: KindTitle}), text) }

// Labelf describes a [Label] that shows a value as fmt.Sprintf does. It formats the value only when that has changed, and so allocates only then.
func Labelf[T comparable](format string, get func(*system.Context) T) Element {
	type formatted struct {
		value T
		text  string
	}
	return bind(Of(Widget{Kind: KindLabel}), get, func(w *Widget, value T, memo *any) {
		last, _ := (*memo).(*formatted)
		if last == nil || last.value != value {
			last = &formatted{value, fmt.Sprintf(format, value)}
			*memo = last
		}
		w.Text = last.text
	})
}

// Image describes a picture from the assets, at a unit for each pixel unless it is given a Width or a Height. It keeps its shape.
func Image[S String](path S) Element {
	return bindSource(Of(Widget{Kind: KindImage}), sourceOf[string](path), func(w *Widget, path string) { w.Image = path })
}

// Bar describes a progress bar, which is full at 1 unless it is given a [Element.Range].
// NaN, as from 0/0, shows as empty, and an infinity as the nearer end.
func Bar[N Number](value N) Element {
	return bindSource(Of(Widget{Kind: KindBar}), numberSource(value), func(w *Widget, value float32) {
		switch v := float64(value); {
		case math.IsNaN(v) || math.IsInf(v, -1):
			w.Value = w.Min
		case math.IsInf(v, 1):
			w.Value = w.Max.Or(1)
		default:
			w.Value = value
		}
	})
}

type label struct{ inert }

func (label) measure(n *node, width float32) flex.Size { return n.measureWrapped(width) }

func (label) drawText(p *painter, n *node) { p.caption(n, n.widget.TextAlign) }

// caption draws a widget's Text in its content box, wrapped to fit.
func (p *painter) caption(n *node, align render.Align) {
	content := n.contentBox()
	t, side := n.wrappedText(content.width()), flushLeft
	t.Align, t.Color = cmp.Or(align, t.Align), cmp.Or(n.widget.Color, t.Color)
	switch align {
	case render.AlignCenter:
		side = centred
	case render.AlignRight:
		side = flushRight
	case render.AlignStart, render.AlignEnd: // the side depends on each paragraph, so the text needs the whole box
		t.Wrap = optional.Of(t.Wrap.Or(max(content.width(), n.captionSize().Width)))
	case render.AlignLeft:
	}
	p.text(content, side, t)
}

type title struct{ label }

func (title) style(n *node, s *flex.Style) { s.Padding.Bottom = float32(n.theme().Padding / 3) }

func (title) drawText(p *painter, n *node) { p.caption(n, render.AlignCenter) }

type picture struct{ inert }

// naturalSize returns the size of a widget's image in pixels, or zero if it has none.
func naturalSize(n *node) mgl32.Vec2 {
	if n.widget.Image == "" {
		return mgl32.Vec2{}
	}
	found, err := n.tree.display.Picture(n.widget.Image)
	n.fail(err)
	return found.Size()
}

func (picture) measure(n *node, _ float32) flex.Size {
	size, w := naturalSize(n), &n.widget
	if size[0] == 0 || size[1] == 0 {
		return flex.Size{}
	}
	zoom := w.Width.Or(w.Height.Or(size[1])*size[0]/size[1]) / size[0]
	return flex.Size{Width: size[0] * zoom, Height: size[1] * zoom}
}

func (picture) drawShapes(p *painter, n *node) {
	p.background(n)
	if size, b := naturalSize(n), n.contentBox(); size[0] > 0 && size[1] > 0 {
		zoom := min(b.width()/size[0], b.height()/size[1])
		b = b.inset(padding(half(b.width()-float32(size[0]*zoom)), half(b.height()-float32(size[1]*zoom))))
		p.skin(b, Skin{Image: n.widget.Image}, n.widget.Color)
	}
}

type bar struct{ inert }

func (bar) style(n *node, s *flex.Style) { s.MinHeight = flex.Px(n.ems(0.25)) }

func (bar) measure(n *node, width float32) flex.Size {
	return flex.Size{Width: min(width, n.ems(8)), Height: n.ems(0.75)}
}

func (bar) drawShapes(p *painter, n *node) {
	b, t := n.box, n.theme()
	p.rounded(b, t.Radius, cmp.Or(n.widget.Background, t.Track))
	b.right = b.left + float32(n.widget.fraction()*b.width())
	p.rounded(b, t.Radius, cmp.Or(n.widget.Color, t.Accent))
}
