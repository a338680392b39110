package ui

import (
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// control is the behaviour that buttons, toggles, sliders and choices share.
type control struct{ inert }

func (control) traits() traits { return solid | interactive }

func (control) style(n *node, s *flex.Style) { s.Padding = n.theme().controlPadding() }

// drawText draws the caption at the left, and leaves the right to the part that shows the value.
func (control) drawText(p *painter, n *node) {
	p.text(n.contentBox(), flushLeft, n.text(n.widget.Text))
}

// measureCaptioned returns the size of a caption beside a value that takes valueWidth.
func measureCaptioned(n *node, valueWidth float32) flex.Size {
	size := n.captionSize()
	if size.Width > 0 {
		size.Width += n.theme().Padding
	}
	size.Width += valueWidth
	return size
}

// valueBox returns the right of a widget's content box, where it shows its value. That is at least minWidth wide, and takes
// half the box if the caption leaves room, so that the values of a menu's rows line up.
func valueBox(n *node, minWidth float32) box {
	b := n.contentBox()
	if n.widget.Text != "" {
		b.left = min(max(b.centre()[0], b.left+measureCaptioned(n, 0).Width), b.right-minWidth)
	}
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
