package flex

// cache holds what was computed for a node since it was last dirty. Each entry depends only on the node's
// subtree and on the entry's key, so a hit gives the same bits as computing it again.
type cache struct {
	hasWidths         bool
	narrowest, widest float32

	// A child of a column that wraps is measured at up to three widths in one layout.
	measurements [4]measurement
	stored       int // how many were ever stored; the oldest is replaced

	arranged arrangement
}

// measurement is the size that a node's content takes in a box. The box's height may be Unbounded.
type measurement struct{ box, content Size }

// arrangement is the input and the result of the last pass.arrange.
type arrangement struct {
	size     Size
	definite bool
	content  Size
}

func (c *cache) find(box Size) (content Size, ok bool) {
	for _, m := range c.measurements[:min(c.stored, len(c.measurements))] {
		if m.box == box {
			return m.content, true
		}
	}
	return Size{}, false
}

func (c *cache) store(box, content Size) {
	c.measurements[c.stored%len(c.measurements)] = measurement{box, content}
	c.stored++
}

func (n *Node) isLeaf() bool { return n.measure != nil && len(n.children) == 0 }

// measured returns the size of a leaf's content and padding in a box of the given width.
func (n *Node) measured(width float32) Size {
	box := Size{width, Unbounded}
	size, ok := n.cache.find(box)
	if !ok {
		padding := n.style.padding()
		inner := max(0, width-padding.Width)
		size = n.measure(inner + wrapTolerance(inner))
		size = Size{size.Width + padding.Width, size.Height + padding.Height}
		n.cache.store(box, size)
	}
	return size
}

// wrapTolerance is how far content may exceed a line before it wraps. Without it, rounding
// could wrap the content of a box that was sized to fit that very content.
func wrapTolerance(length float32) float32 {
	if length == 0 {
		return 0
	}
	return 1.0/256 + float32(length/(1<<20))
}

// contentWidths returns CSS's min-content and max-content widths, with the padding.
func (n *Node) contentWidths() (narrowest, widest float32) {
	c := &n.cache
	if c.hasWidths {
		return c.narrowest, c.widest
	}
	if n.isLeaf() {
		narrowest, widest = n.measure(0).Width, n.measure(Unbounded).Width
	} else {
		narrowest, widest = n.childrenWidths()
	}
	padding := n.style.padding().Width
	c.hasWidths, c.narrowest, c.widest = true, narrowest+padding, max(narrowest, widest)+padding
	return c.narrowest, c.widest
}

// childrenWidths returns the min-content and max-content widths of a container, without its padding.
func (n *Node) childrenWidths() (narrowest, widest float32) {
	s := &n.style
	var gap float32
	for _, child := range n.children {
		if child.style.Hidden {
			continue
		}
		widths := child.style.widthLimits(Unbounded)
		low, high := child.fitWidth(widths, 0), child.fitWidth(widths, Unbounded)
		switch {
		case s.Direction == Column:
			narrowest, widest = max(narrowest, low), max(widest, high)
		case s.Wrap:
			narrowest, widest = max(narrowest, low), widest+gap+high
		default:
			narrowest, widest = narrowest+gap+low, widest+gap+high
		}
		gap = s.GapX
	}
	if s.Direction == Column && s.Wrap {
		widest = n.flow.measure(n, Size{Unbounded, s.heightLimits(Unbounded).definite()}).Width
	}
	return narrowest, widest
}

// fitWidth returns the width of a node that is neither flexed nor stretched: CSS's fit-content if it is auto.
func (n *Node) fitWidth(widths limits, available float32) float32 {
	if widths.size != Unbounded {
		return widths.definite()
	}
	narrowest, widest := n.contentWidths()
	return widths.clamp(max(narrowest, min(available, widest)))
}

// fitHeight returns the height of a node that is neither flexed nor stretched.
func (n *Node) fitHeight(heights limits, width float32) float32 {
	if heights.size != Unbounded {
		return heights.definite()
	}
	return heights.clamp(n.contentHeight(Size{width, Unbounded}))
}

// contentHeight returns the height of the content and padding in a box, whose height is Unbounded unless it is definite.
func (n *Node) contentHeight(box Size) float32 {
	if n.isLeaf() {
		return n.measured(box.Width).Height
	}
	content, ok := n.cache.find(box)
	if !ok {
		content = n.flow.measure(n, box)
		n.cache.store(box, content)
	}
	return content.Height + n.style.padding().Height
}
