package ui

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/textedit"
)

// fieldView is what a text field shows, and where. It follows from game state, so ticks and frames can both use it.
type fieldView struct {
	inner  box         // that the text is clipped to
	text   render.Text // with any composition
	carets *render.Carets
	origin float32 // the left end of the text, from that of inner

	caret, from, to int // the range is the composition, or else the selection
}

// lastCarets remembers the carets of the text that a field showed last, so that a tick at rest shapes nothing.
type lastCarets struct {
	text   render.Text
	assets int
	carets *render.Carets
}

func viewOf(n *node) fieldView {
	var v fieldView
	a, shown := n.active(), n.widget.Content
	if a != nil {
		shown, v.caret, v.from, v.to = a.Edit.Shown()
	}
	_, v.inner = entryBoxes(n)
	v.text = n.text(shown)
	v.text.Anchor[0], v.text.Color = -0.5, cmp.Or(n.widget.Color, v.text.Color)
	v.carets = caretsOf(n, v.text)

	start, end := v.carets.At(0).Min[0], v.carets.At(len(shown)).Min[0]
	originAtLeft, originAtRight := -min(start, end), v.inner.width()-max(start, end)
	if v.origin = originAtLeft; v.carets.RightToLeft(0) {
		v.origin = originAtRight
	}
	if a != nil && originAtRight < originAtLeft { // it does not fit, so it scrolls as little as keeps the caret in view
		caret := v.carets.At(v.caret).Min[0]
		v.origin = min(max(a.Edit.Origin, originAtRight, -caret), originAtLeft, v.inner.width()-caret)
	}
	return v
}

func caretsOf(n *node, t render.Text) *render.Carets {
	last, assets := entity.Transient[lastCarets](n.tree.world), n.tree.settings.assets
	if last.carets == nil || last.text != t || last.assets != assets {
		carets, err := n.tree.display.Carets(t)
		if n.fail(err); err != nil {
			carets, _ = n.tree.display.Carets(render.Text{}) // the built-in font cannot fail
			return carets
		}
		*last = lastCarets{t, assets, carets}
	}
	return last.carets
}

// offsetAt returns the place in the text that is nearest to a point.
func (v fieldView) offsetAt(p mgl32.Vec2) int {
	return v.carets.Nearest(mgl32.Vec2{p[0] - v.inner.left - v.origin})
}

// place converts a rectangle of the carets to the interface's units.
func (v fieldView) place(r render.Rect) box {
	return boxAt(v.inner.left+v.origin+r.Min[0], v.inner.centre()[1]-r.Max[1], r.Size()[0], r.Size()[1])
}

// requestText claims the keyboard for a field, and tells the input method where its caret is.
func requestText(n *node) {
	v, scale := viewOf(n), n.tree.settings.scale
	caret := v.place(v.carets.At(v.caret))
	n.tree.sources.input.RequestText(input.TextRequest{Caret: mgl32.Vec2{caret.left, caret.top}.Mul(scale), Height: caret.height() * scale})
}

// caretShows reports whether the caret is in the visible half of its blink, which takes a second.
func caretShows(n *node, a *activeWidget) bool { return 2*a.Ticks/n.tree.c.TickRate()%2 == 0 }

// caretWidth is that of the caret, and of the line under a composition.
const caretWidth = 1.5

func (textField) drawShapes(p *painter, n *node) {
	p.control(n)
	t, a := n.theme(), n.active()
	outer, _ := entryBoxes(n)
	p.rounded(outer, half(t.Radius), t.Track)
	if a == nil {
		return
	}
	v := viewOf(n)
	if a.Edit.Spelling {
		drawSpelling(p, n, v, a.Edit.Editor)
		return
	}
	thickness := max(caretWidth, 1/p.pixelsPerUnit)
	for _, r := range v.carets.Selection(v.from, v.to) {
		b, color := v.place(r).intersect(v.inner), t.Accent.WithAlpha(110)
		if a.Edit.Composition != "" {
			b.top, color = b.bottom-thickness, t.Text
		}
		if !b.empty() {
			p.rounded(b, 0, color)
		}
	}
	if caret := v.place(v.carets.At(v.caret)); caretShows(n, a) {
		p.rounded(caret.inset(padding(-half(thickness), 0)), 0, t.Accent)
	}
}

// drawSpelling marks the character that a gamepad's up and down change, with an arrow above and below it.
func drawSpelling(p *painter, n *node, v fieldView, e textedit.Editor) {
	e.MoveTo(e.Caret, false)
	e.Move(textedit.Character, textedit.Backward, true)
	b := v.place(v.carets.At(v.caret))
	b.right += n.ems(0.6)
	if rects := v.carets.Selection(e.Selection()); len(rects) > 0 {
		b = v.place(rects[0])
	}
	accent, x, reach := n.theme().Accent, b.centre()[0], n.ems(0.25)
	p.rounded(b, 0, accent.WithAlpha(110))
	p.pen.Smooth = true
	for _, edge := range [...]struct{ y, out float32 }{{-b.top, reach}, {-b.bottom, -reach}} {
		p.pen.Polygon([]mgl32.Vec2{{x - reach, edge.y}, {x + reach, edge.y}, {x, edge.y + edge.out}}, render.Paint{Fill: accent})
	}
}

func (textField) drawText(p *painter, n *node) {
	p.captionBeside(n, n.ems(entryEms))
	v := viewOf(n)
	if v.text.Value == "" {
		v.text.Value, v.text.Color = n.widget.Placeholder, n.theme().Text.WithAlpha(110)
	}
	p.clipped(v.inner.inset(padding(-caretWidth, 0)), func() {
		p.pen.Text(toPen(mgl32.Vec2{v.inner.left + v.origin, v.inner.centre()[1]}), v.text)
	})
}
