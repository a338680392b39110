package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Text draws a text with its Anchor at a point, in the pen's units. An invalid text goes to [Pen.Fail],
// and so does a missing or damaged font unless the display has an OnAssetError.
func (p *Pen) Text(at mgl32.Vec2, t Text) { p.text(at, &t) }

func (p *Pen) text(at mgl32.Vec2, t *Text) {
	layout, err := p.display.layout(t)
	if err != nil {
		p.Fail(err)
		return
	}
	// The fields are set one by one, since a composite literal would be built on the stack and then copied.
	var drawer text.Drawer
	drawer.Library, drawer.Out, drawer.Filter, drawer.ToScreen, drawer.Scale = p.display.imageCache().Library, p.out, p.Filter, p.Transform, p.Scale()
	var b text.Block
	b.Layout, b.Position, b.Box = layout, geom.FromVec2(at), t.box(layout)
	b.Em, b.Leading, b.Align = t.size(), t.leading(layout), alignments[t.Align]
	b.Color, b.Spans, b.Opacity = t.Color, t.Spans, p.Opacity
	if err := drawer.Draw(&b); err != nil && !p.display.layouts.Recover(p.display.fonts(), err) {
		p.Fail(err)
	}
}
