package ui

import (
	"cmp"

	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Column describes a widget that stacks its children from top to bottom, and stretches them to its width.
func Column(children ...Element) Element { return Of(Widget{Kind: KindColumn}).With(children...) }

// Row describes a widget that places its children from left to right, centred on its height.
func Row(children ...Element) Element { return Of(Widget{Kind: KindRow}).With(children...) }

// Spacer describes an empty widget that takes up the free space of its row or column.
func Spacer() Element { return Column().Grow(1) }

// Panel describes a [Column] with a background and padding. It scrolls if its children do not fit.
func Panel(children ...Element) Element { return Of(Widget{Kind: KindPanel}).With(children...) }

// Dialog describes a modal [Panel], which must be a root. While it shows, the screen behind
// it is dimmed, no other widget gets input, and none reaches the game, not even a key that was held already.
// The game is not paused.
func Dialog(children ...Element) Element { return Of(Widget{Kind: KindDialog}).With(children...) }

// List describes a [Column] that scrolls. Give it a Height or a MaxHeight, or it is as tall as its parent allows.
// All its children are entities, so for thousands of rows use a [VirtualList].
func List(children ...Element) Element { return Of(Widget{Kind: KindList}).With(children...) }

type column struct{ inert }

type row struct{ inert }

func (row) style(_ *node, s *flex.Style) { s.Direction, s.AlignItems = flex.Row, flex.Center }

type panel struct{ inert }

func (panel) traits() traits { return solid | scrolls }

func (panel) style(n *node, s *flex.Style) {
	edge := n.theme().Padding + float32(n.theme().Padding/4)
	if s.Padding = padding(edge, edge); n.parent == nil && !n.widget.HUD { // a menu of short words would be too narrow to look like one
		s.MinWidth = flex.Px(min(n.ems(14), n.tree.areaOf(n.root).width()))
	}
}

func (panel) drawShapes(p *painter, n *node) {
	if t := n.theme(); !p.skin(n.box, t.PanelSkin, n.widget.Background) {
		radius := t.Radius + float32(t.Radius*2/3)
		p.rounded(n.box, radius, cmp.Or(n.widget.Background, t.Panel))
		p.roundedOutline(n.box, radius, 1, t.Text.WithAlpha(30))
	}
}

type dialog struct{ panel }

type list struct{ inert }

func (list) traits() traits { return solid | scrolls }

func (list) style(n *node, s *flex.Style) {
	edge := float32(n.theme().Padding / 3)
	s.Padding, s.MinHeight = flex.Edges{Left: edge, Top: edge, Right: scrollbarWidth, Bottom: edge}, flex.Px(n.ems(3))
}

func (list) drawShapes(p *painter, n *node) {
	p.rounded(n.box, n.theme().Radius, cmp.Or(n.widget.Background, n.theme().Track))
}
