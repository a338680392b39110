package ui

import (
	"fmt"

	"github.com/diorama/diorama/scene"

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
	measured measurements
	textSize flex.Size // of the widget's Text with no wrapping, or zero if it has not been measured

	element *Element // what the widget was spawned from, if that has functions
	memo    any      // what the element's binding keeps between ticks
	rows    visibleRows

	highlight highlight
	drawing   [passes]render.Retained
	chunk     *chunk // the chunk in which the node was last drawn
}

// placement is the part of a node that follows from its layout and from its ancestors. [tree.place] computes it.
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

// router returns the router of the widget's game.
func (n *node) router() *router { return entity.Transient[router](n.tree.world) }

// visibleBox returns the part of the widget that shows.
func (n *node) visibleBox() box { return n.box.intersect(n.clip) }

// contentBox returns the widget's box less its padding.
func (n *node) contentBox() box { return n.box.inset(n.flex.Style().Padding) }

// usable reports whether input may reach the widget. A handler may have removed it since the tree was last updated.
func (n *node) usable() bool { return !n.hidden && !n.disabled && n.tree.world.Alive(n.id) }

// within reports whether n is the given ancestor itself, or a descendant of it.
func (n *node) within(ancestor *node) bool {
	for n != nil && n != ancestor {
		n = n.parent
	}
	return n != nil
}

// redraw drops the widget's retained drawing.
func (n *node) redraw() {
	for pass := range passes {
		n.drawing[pass].Invalidate()
		if n.chunk != nil {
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

// setValue sets the widget's Value for the player, and emits Changed. It reports false if that was the value already.
func (n *node) setValue(value float32, text string) bool {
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
		if c := n.tree.c; c.IsLocal() { // the game may have installed sound only in its simulation
			c.Fail(sound.Install(scene.StageOf(c)))
		}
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
