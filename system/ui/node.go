package ui

import (
	"fmt"
	"math"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// node is a [tree]'s copy of one widget, with its layout and its retained drawing.
// None of it is game state: every field follows from the world, whenever it was last computed.
type node struct {
	id     entity.ID
	tree   *tree
	widget Widget
	kind   behaviour
	traits traits

	parent   *node
	root     *root
	children []*node
	flex     flex.Node
	placement
	textSize flex.Size // of the widget's Text with no wrapping, or zero if it has not been measured

	element *Element // what the widget was spawned from, if that has functions
	memo    any      // what the element's binding keeps between ticks
	rows    visibleRows

	highlight highlight
	drawing   [passes]render.Retained
	chunk     *chunk // that it was last drawn in
}

// placement is what a node has from its layout and its ancestors.
type placement struct {
	box    box
	clip   box // the screen, less what its scrolling ancestors hide
	hidden bool
	// disabled is set if the widget or an ancestor is Disabled.
	disabled bool
	// scroll is the widget's Scroll, limited to scrollRange. That is 0 unless the content overflows.
	scroll, scrollRange float64
}

func (n *node) theme() *Theme { return &n.tree.settings.theme }

// visibleBox returns the part of the widget that shows.
func (n *node) visibleBox() box { return n.box.intersect(n.clip) }

// contentBox returns the widget's box less its padding.
func (n *node) contentBox() box { return n.box.inset(n.flex.Style().Padding) }

// usable reports whether input may reach the widget. A handler may have removed it since the tree was last updated.
func (n *node) usable() bool { return !n.hidden && !n.disabled && n.tree.world.Alive(n.id) }

// within reports whether n is an ancestor or one of its descendants.
func (n *node) within(ancestor *node) bool {
	for n != nil && n != ancestor {
		n = n.parent
	}
	return n != nil
}

// redraw drops the widget's retained drawing.
func (n *node) redraw() {
	for pass := range passes {
		if n.drawing[pass].Invalidate(); n.chunk != nil {
			n.chunk.drawing[pass].Invalidate()
		}
	}
}

// fail fails the game with an error that names the widget. A nil err does nothing.
func (n *node) fail(err error) {
	if err != nil {
		n.tree.c.Fail(fmt.Errorf("%s: %w", n.tree.world.Describe(n.id), err))
	}
}

// edit returns the widget's component for writing. The node's copy follows at the tree's next update.
// If a handler has removed the component, the write is lost.
func (n *node) edit() *Widget {
	if w := n.tree.widgets.Get(n.id); w != nil {
		return w
	}
	return new(Widget)
}

// change sets the widget's Value for the player, and emits Changed. It reports false if that was the value already.
func (n *node) change(value float32, text string) bool {
	if value == n.widget.Value {
		return false
	}
	n.edit().Value = value
	system.Emit(n.tree.c, Changed{n.id, value, text})
	return true
}

// play publishes one of the theme's sounds, if it has that one.
func (n *node) play(file string) {
	if file != "" {
		eventbus.Publish(n.tree.c.Bus(), sound.Play{File: file, Group: n.theme().SoundGroup})
	}
}

// em returns the size of the widget's text.
func (n *node) em() float32 {
	if n.widget.Kind == KindTitle {
		return n.widget.TextSize.Or(n.theme().TitleSize)
	}
	return n.widget.TextSize.Or(n.theme().TextSize)
}

// ems returns a multiple of em.
func (n *node) ems(count float32) float32 { return float32(count * n.em()) }

// text returns a string in the widget's font, with no wrapping.
func (n *node) text(s string) render.Text {
	t := n.theme()
	return render.Text{Value: s, Font: t.Font, Fallbacks: t.Fallbacks, Size: optional.Of(n.em()), Color: t.Text}
}

// measureText returns a text's size, rounded up to whole units so that rounding in the layout cannot make it wrap.
func (n *node) measureText(t render.Text) flex.Size {
	bounds, err := n.tree.display.Measure(t)
	n.fail(err)
	size := bounds.Size()
	return flex.Size{Width: float32(math.Ceil(float64(size[0]))), Height: float32(math.Ceil(float64(size[1])))}
}

// captionSize returns the size of the widget's Text with no wrapping. An empty text is one line high.
func (n *node) captionSize() flex.Size {
	if n.textSize == (flex.Size{}) {
		n.textSize = n.measureText(n.text(n.widget.Text))
	}
	return n.textSize
}

// measureWrapped is a [flex.Measure] for the widget's Text.
func (n *node) measureWrapped(width float32) flex.Size {
	if width == 0 { // the layout asks only for the width
		return flex.Size{Width: n.longestWord(), Height: n.captionSize().Height}
	}
	if t := n.wrappedText(width); t.Wrap.IsSet() {
		return flex.Size{Width: t.Wrap.Or(0), Height: n.measureText(t).Height}
	}
	return n.captionSize()
}

// maxWordEms is the width past which a word may be split. It lets text with no spaces, such as Chinese, wrap.
const maxWordEms = 10

// longestWord returns the width below which the widget's Text does not shrink.
func (n *node) longestWord() (width float32) {
	limit := n.ems(maxWordEms)
	for word := range strings.FieldsSeq(n.widget.Text) {
		if width < limit && n.ems(float32(len(word))) > width { // a byte is seldom wider than an em, so most words need no shaping
			width = max(width, n.measureText(n.text(word)).Width)
		}
	}
	return min(width, limit)
}

// wrappedText returns the widget's Text, wrapped if it is wider than width. The width is rounded, so that
// measuring and drawing break the same lines although their widths differ in the last bits.
func (n *node) wrappedText(width float32) render.Text {
	t := n.text(n.widget.Text)
	if width = float32(math.Floor(float64(max(width, 1)) + 0.01)); n.captionSize().Width > width {
		t.Wrap = optional.Of(width)
	}
	return t
}
