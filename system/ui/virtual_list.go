package ui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// VirtualList describes a scrolling list of one-line rows, of which one is selected. It is a single entity, and calls row in each
// frame for just the rows that show, so its length costs nothing. Row must not change the game.
// A bound number of rows is read again before row is called, so the index is always below the current number.
// What follows a tab in a row's text is shown at the right. Text that is too long is cut with an ellipsis.
//
// Moving the selection emits [Changed], and clicking or confirming a row emits [Clicked]. The list is five rows high unless it is given a Height.
func VirtualList[I Int](rows I, row func(c *system.Context, index int) string) Element {
	e, count := Of(Widget{Kind: KindVirtualList}), sourceOf[int](rows)
	e.row, e.rowCount = row, count.get
	return bindSource(e, count, func(w *Widget, rows int) { w.Rows = rows })
}

type virtualList struct{ list }

// visibleRows is what a virtual list's node keeps about its rows.
type visibleRows struct {
	height float32 // of one row, or 0 if it has not been measured
	first  int
	texts  []string // of the rows that show, from first on
}

const defaultVisibleRows = 5

func (w *Widget) rowCount() int { return max(w.Rows, len(w.Options)) }

// liveRowCount returns the number of rows that may be read or selected. The widget's Rows is as of the
// scene's last tick, and the game may have removed rows since, as from a scene that is pushed over this one.
func (n *node) liveRowCount() int {
	if n.element != nil && n.element.rowCount != nil {
		return min(n.widget.rowCount(), max(n.element.rowCount(n.tree.c), len(n.widget.Options)))
	}
	return n.widget.rowCount()
}

func (n *node) rowHeight() float64 {
	if n.rows.height == 0 {
		n.rows.height = max(n.measureText(n.text("")).Height+half(n.theme().Padding), 1)
	}
	return float64(n.rows.height)
}

// rowTop returns how far a row is below the top of the widget's box.
func (n *node) rowTop(i int) float64 {
	return float64(n.flex.Style().Padding.Top) + float64(float64(i)*n.rowHeight()) - n.scroll
}

func (n *node) rowBox(i int) box {
	content := n.contentBox()
	return boxAt(content.left, n.box.top+float32(n.rowTop(i)), content.width(), float32(n.rowHeight()))
}

// rowAt returns the index of the row at a height on the screen. It may be out of range.
func (n *node) rowAt(y float32) int {
	return int(math.Floor((float64(y-n.box.top) - n.rowTop(0)) / n.rowHeight()))
}

func (n *node) rowText(i int) string {
	if n.element != nil && n.element.row != nil {
		return n.element.row(n.tree.c, i)
	}
	return n.widget.option(i)
}

// readRows fetches the rows that show, and has the list drawn again if they have changed.
func (n *node) readRows() {
	visible, rows := n.visibleBox(), &n.rows
	first, count := 0, 0
	if !visible.empty() {
		first = max(n.rowAt(visible.top), 0)
		count = max(min(n.rowAt(visible.bottom)+1, n.liveRowCount())-first, 0)
	}
	changed := first != rows.first || count != len(rows.texts)
	rows.first, rows.texts = first, slices.Grow(rows.texts[:0], count)[:count]
	for i := range rows.texts {
		text := n.rowText(first + i)
		changed, rows.texts[i] = changed || text != rows.texts[i], text
	}
	if changed {
		n.redraw()
	}
}

func (virtualList) traits() traits { return solid | interactive | scrolls }

func (virtualList) measure(n *node, width float32) flex.Size {
	return flex.Size{Width: min(width, n.ems(12)), Height: float32(defaultVisibleRows * n.rowHeight())}
}

func (virtualList) contentHeight(n *node) float64 {
	edges := n.flex.Style().Padding
	return float64(float64(n.widget.rowCount())*n.rowHeight()) + float64(edges.Top+edges.Bottom)
}

func (k virtualList) drawShapes(p *painter, n *node) {
	k.list.drawShapes(p, n)
	if i, t := n.widget.Index(), n.theme(); i < n.widget.rowCount() {
		p.clipped(n.childClip(), func() { p.rounded(n.rowBox(i), half(t.Radius), t.Control) })
	}
}

func (virtualList) drawText(p *painter, n *node) {
	content := n.contentBox()
	p.clipped(n.childClip().intersect(box{content.left, n.box.top, content.right, n.box.bottom}), func() {
		for i, text := range n.rows.texts {
			b := n.rowBox(n.rows.first + i).inset(padding(half(n.theme().Padding), 0))
			left, right, _ := strings.Cut(text, "\t")
			room := b.width()
			if right != "" { // it may have half the row, or all that the left part leaves
				gap := n.theme().Padding
				t := n.elidedText(right, max(half(room), room-gap-n.measureText(n.text(left)).Width))
				p.text(b, flushRight, t)
				room -= gap + n.measureText(t).Width
			}
			p.text(b, flushLeft, n.elidedText(left, room))
		}
	})
}

func (k virtualList) click(n *node, at *mgl32.Vec2) {
	i := n.widget.Index()
	if at != nil {
		i = n.rowAt(at[1])
	}
	if i >= 0 && i < n.liveRowCount() {
		n.play(n.theme().ClickSound)
		k.set(n, float32(i))
		if i < n.liveRowCount() { // a handler of Changed may have removed the row
			n.clicked(i)
		}
	}
}

// capture takes the controls that move through a long list quickly.
func (k virtualList) capture(n *node, e input.RawControl) bool {
	page, to := max(int(float64(n.contentBox().height())/n.rowHeight()), 1), n.widget.Index()
	switch e.Name {
	case "PageUp", "PadLeftShoulder":
		to -= page
	case "PageDown", "PadRightShoulder":
		to += page
	case "Home":
		to = 0
	case "End":
		to = MaxRows
	default:
		return false
	}
	if e.Phase != input.ControlUp {
		e.Claim()
		k.set(n, float32(to))
	}
	return true
}

// step leaves the list at either end. Left and right leave it from any row, in Tab order if no
// widget lies that way, since a gamepad has no other way out of a long list.
func (k virtualList) step(n *node, d direction) bool {
	if d.x != 0 {
		s := n.tree.topScope()
		s.moveFocus(cmp.Or(s.nearest(n, n.box, d, n.parent.scroller()), s.next(n, d.x < 0)))
		return true
	}
	count := n.liveRowCount()
	to := min(n.widget.Index(), count-1) + int(d.y)
	if to < 0 || to >= count {
		return false
	}
	n.play(n.theme().FocusSound)
	k.set(n, float32(to))
	return true
}

func (virtualList) set(n *node, value float32) {
	if count := n.liveRowCount(); count > 0 {
		i := toIndex(value, count-1)
		n.scrollToShow(n.rowTop(i), n.rowTop(i+1))
		n.setValue(float32(i), n.rowText(i))
	}
}
