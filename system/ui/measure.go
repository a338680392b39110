package ui

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// measurements holds the sizes that a node has returned to the layout engine since it was last marked dirty, and the
// widths that it was measured at. If a changed widget still measures the same, as a counter with digits of one
// width does, the node is not marked dirty, and its ancestors are not laid out again.
type measurements struct {
	count  int // above len(widths), some were not recorded, so any change marks the node dirty
	widths [4]float32
	sizes  [4]flex.Size
}

// measure is the node's [flex.Measure].
func (n *node) measure(width float32) flex.Size {
	m, size := &n.measured, n.kind.measure(n, width)
	if m.count > len(m.widths) || slices.Contains(m.widths[:m.count], width) {
		return size
	}
	if m.count < len(m.widths) {
		m.widths[m.count], m.sizes[m.count] = width, size
	}
	m.count++
	return size
}

// remeasure marks the node's layout dirty, unless its content still has the sizes that the layout was told.
func (n *node) remeasure() {
	m := &n.measured
	same := m.count <= len(m.widths)
	for i := 0; same && i < m.count; i++ {
		same = n.kind.measure(n, m.widths[i]) == m.sizes[i]
	}
	if !same {
		m.count = 0
		n.flex.MarkDirty()
	}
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

// wrappedText returns the widget's Text, wrapped if it is wider than width, with each paragraph aligned to its start.
// The width is rounded, so that
// measuring and drawing break the same lines although their widths differ in the last bits.
func (n *node) wrappedText(width float32) render.Text {
	t := n.text(n.widget.Text)
	if width = float32(math.Floor(float64(max(width, 1)) + 0.01)); n.captionSize().Width > width {
		t.Wrap, t.Align = optional.Of(width), render.AlignStart
	}
	return t
}

// ellipsis ends a text that has been cut. It is three full stops, since many fonts for games lack U+2026.
const ellipsis = "..."

// elidedText returns a string in the widget's font. If that is wider than width, it is cut to fit and ends in an ellipsis.
func (n *node) elidedText(s string, width float32) render.Text {
	const rounding = 0.01
	tooWide := func(t render.Text) bool { return n.measureText(t).Width > width+rounding }
	if whole := n.text(s); !tooWide(whole) {
		return whole
	}
	var cuts []int // never between a letter and its accent
	for i, r := range s {
		if !unicode.IsMark(r) {
			cuts = append(cuts, i)
		}
	}
	cutAt := func(i int) render.Text { return n.text(s[:cuts[i]] + ellipsis) }
	if fitting := sort.Search(len(cuts), func(i int) bool { return tooWide(cutAt(i)) }); fitting > 0 {
		return cutAt(fitting - 1)
	}
	return n.text("")
}
