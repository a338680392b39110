package ui

const (
	// scrollStepEms is how far a key or a notch of the wheel scrolls.
	scrollStepEms = 3
	// scrollbarWidth is that of the strip along a widget's right edge in which a pointer drags its scrollbar.
	scrollbarWidth = 10
)

// scroller returns the node if its content overflows, or else its nearest ancestor whose content does, or nil. The node may be nil.
func (n *node) scroller() *node {
	for n != nil && n.scrollRange == 0 {
		n = n.parent
	}
	return n
}

// scrollTo scrolls as near to an offset as the content allows, and reports whether that moved it.
func (n *node) scrollTo(offset float64) bool {
	if offset = min(max(offset, 0), n.scrollRange); offset == n.scroll {
		return false
	}
	n.edit().Scroll = offset
	return true
}

func (n *node) scrollBy(distance float64) bool { return n.scrollTo(n.scroll + distance) }

// scrollToShow scrolls by the least distance that shows a span of the content, measured from the
// top of the widget's box as it now is. It returns that distance. Of a span that is too tall, it shows the top.
func (n *node) scrollToShow(top, bottom float64) float32 {
	edges := n.flex.Style().Padding
	distance := min(max(bottom+float64(edges.Bottom-n.box.height()), 0), top-float64(edges.Top))
	n.scrollBy(distance)
	return float32(min(max(distance, -n.scroll), n.scrollRange-n.scroll))
}

// reveal scrolls the node's ancestors so that a box inside the node shows.
func (n *node) reveal(b box) {
	for area := n.parent.scroller(); area != nil; area = area.parent.scroller() {
		moved := area.scrollToShow(float64(b.top-area.box.top), float64(b.bottom-area.box.top))
		b.top, b.bottom = b.top-moved, b.bottom-moved
	}
}

// scrollbar returns the strip in which the scrollbar's thumb slides, and the thumb.
func (n *node) scrollbar() (strip, thumb box) {
	end := min(n.theme().Radius, n.box.height()/4)
	strip = box{n.box.right - scrollbarWidth, n.box.top + end, n.box.right, n.box.bottom - end}
	height := float64(n.box.height())
	length := min(max(float32(float64(strip.height())*height/(height+n.scrollRange)), 2*scrollbarWidth), half(strip.height())+float32(strip.height()/4))
	top := strip.top + float32(float64(strip.height()-length)*n.scroll/n.scrollRange)
	return strip, boxAt(strip.left, top, scrollbarWidth, length)
}

// dragScrollbar scrolls so that the top of the thumb is at y.
func (n *node) dragScrollbar(y float32) {
	if strip, thumb := n.scrollbar(); strip.height() > thumb.height() {
		n.scrollTo(n.scrollRange * float64(y-strip.top) / float64(strip.height()-thumb.height()))
	}
}
