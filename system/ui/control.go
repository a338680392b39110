package ui

import (
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// control is the behaviour that buttons, toggles, sliders and choices share.
type control struct{ inert }

func (control) traits() traits { return solid | interactive }

func (control) style(n *node, s *flex.Style) { s.Padding = n.theme().controlPadding() }

// splitWidth shares a content width between a widget's caption and its value, which wants valueWidth.
// If they do not both fit, the value shrinks to no less than half the width, and the caption wraps in the rest.
func splitWidth(n *node, width, valueWidth float32) (caption, value float32) {
	gap := n.theme().Padding
	value = min(valueWidth, max(width-gap-n.captionSize().Width, half(width)))
	return max(width-gap-value, 1), value
}

// measureCaptioned is a [flex.Measure] for a caption beside a value that wants valueWidth.
func measureCaptioned(n *node, width, valueWidth float32) flex.Size {
	var caption, value float32
	if width == 0 { // the layout asks for the narrowest size
		value = min(valueWidth, n.ems(entryEms))
	} else {
		caption, value = splitWidth(n, width, valueWidth)
	}
	if n.widget.Text == "" {
		return flex.Size{Width: max(value, min(valueWidth, width)), Height: n.captionSize().Height}
	}
	size := n.measureWrapped(caption)
	size.Width += n.theme().Padding + value
	return size
}

// captionBeside draws a widget's caption at the left, wrapped so as to leave the right to a value that wants valueWidth.
func (p *painter) captionBeside(n *node, valueWidth float32) {
	b := n.contentBox()
	width, _ := splitWidth(n, b.width(), valueWidth)
	p.text(b, flushLeft, n.wrappedText(width))
}

// valueBox returns the right of a widget's content box, where it shows a value that wants valueWidth.
// It takes half the box if the caption leaves room, so that the values of a menu's rows line up.
func valueBox(n *node, valueWidth float32) box {
	b, unwrapped := n.contentBox(), n.captionSize()
	if n.widget.Text == "" {
		return b
	}
	caption, value := splitWidth(n, b.width(), valueWidth)
	if caption < unwrapped.Width { // the caption may wrap, but the value stays one line high
		b = b.withHeight(unwrapped.Height)
	}
	b.left = min(max(b.centre()[0], b.left+unwrapped.Width+n.theme().Padding), b.right-value)
	return b
}

// entryEms is the least width, in ems, of the part of a text field or a rebinding row that shows its value.
const entryEms = 9

// entryBoxes returns the dark box in which a text field or a rebinding row shows its value, and the part of that which text may fill.
func entryBoxes(n *node) (outer, inner box) {
	pad := n.flex.Style().Padding
	outer = valueBox(n, n.ems(entryEms))
	grow := half(min(pad.Top, pad.Right))
	if outer = outer.inset(padding(0, -grow)); n.widget.Text == "" {
		outer.left -= pad.Left - grow
	}
	outer.right += pad.Right - grow
	return outer, outer.inset(padding(n.ems(0.375), 0))
}
