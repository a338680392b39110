package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/text"
)

// Text draws a text with its Anchor at a point, in the pen's units. An invalid text goes to [Pen.Fail],
// and so does a missing or damaged font unless the display has an OnAssetError.
func (p *Pen) Text(at mgl32.Vec2, t Text) {
	layout, err := p.display.layout(&t)
	if err != nil {
		p.Fail(err)
		return
	}
	drawer := text.Drawer{Library: p.display.imageCache().Library, Out: p.out, Filter: p.Filter, ToScreen: p.Transform, Scale: p.Scale()}
	err = drawer.Draw(&text.Block{
		Layout: layout, Position: geom.FromVec2(at), Box: geom.FromRect(t.box(layout)),
		Em: t.size(), Leading: t.leading(layout), Align: alignments[t.Align],
		Color: t.Color, Spans: t.Spans, Opacity: p.Opacity,
	})
	if err != nil && !p.display.layouts.Recover(p.display.fonts(), err) {
		p.Fail(err)
	}
}
