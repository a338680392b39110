package flex

// This file finds the sizes that a node's content asks for. Each includes the node's padding.

func (n *Node) isLeaf() bool { return n.measure != nil && len(n.children) == 0 }

// measured returns the size of a leaf's content in a box of the given width.
func (n *Node) measured(width float32) Size {
	size, ok := n.cache.sizes.find(constraint{width: width})
	if !ok {
		padding := n.style.padding()
		inner := max(0, width-padding.Width)
		size = n.measure(inner + wrapTolerance(inner))
		size = Size{size.Width + padding.Width, size.Height + padding.Height}
		n.cache.sizes.store(constraint{width: width}, size)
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

// contentWidths returns the narrowest and the widest that the content can usefully be.
// The height matters only to a column that wraps, and so to its ancestors.
func (n *Node) contentWidths(heights limits) widthRange {
	if !n.hasWrappingColumn() {
		heights = exactly(Unbounded)
	}
	w, ok := n.cache.widths.find(heights)
	if ok {
		return w
	}
	if n.isLeaf() {
		w = widthRange{n.measure(0).Width, n.measure(Unbounded).Width}
	} else {
		w = n.flow.widths(n, heights)
	}
	padding := n.style.padding().Width
	w = widthRange{w.narrowest + padding, max(w.narrowest, w.widest) + padding}
	n.cache.widths.store(heights, w)
	return w
}

// hasWrappingColumn reports whether the node or a descendant is a column that wraps.
func (n *Node) hasWrappingColumn() bool {
	c := &n.cache
	if !c.searched {
		c.searched, c.wrappingColumn = true, n.style.Direction == Column && n.style.Wrap && len(n.children) > 0
		for _, child := range n.children {
			c.wrappingColumn = c.wrappingColumn || !child.style.Hidden && child.hasWrappingColumn()
		}
	}
	return c.wrappingColumn
}

// fitWidth returns the width of a node that is neither flexed nor stretched: CSS's fit-content if it is auto.
func (n *Node) fitWidth(widths, heights limits, available float32) float32 {
	if widths.size != Unbounded {
		return widths.definite()
	}
	w := n.contentWidths(heights)
	return widths.clamp(max(w.narrowest, min(available, w.widest)))
}

// fitHeight returns the height of a node that is neither flexed nor stretched.
func (n *Node) fitHeight(box constraint) float32 {
	if box.heights.size != Unbounded {
		return box.heights.definite()
	}
	return box.heights.clamp(n.contentHeight(box))
}

// contentHeight returns the height that the content takes in a box.
func (n *Node) contentHeight(box constraint) float32 {
	if n.isLeaf() {
		return n.measured(box.width).Height
	}
	content, ok := n.cache.sizes.find(box)
	if !ok {
		f := &n.flow
		f.collect(n, box)
		if n.style.Direction == Column {
			content.Height = f.breakColumn(box.heights)
		} else {
			f.breakLines(f.inner.Width)
			content.Height = f.crossExtent(f.inner.Width)
		}
		n.cache.sizes.store(box, content)
	}
	return content.Height + n.style.padding().Height
}

// widths returns the min-content and max-content widths of the children of n, without its padding.
func (f *flow) widths(n *Node, heights limits) (total widthRange) {
	s := &n.style
	f.begin(n, constraint{Unbounded, heights})
	var gap float32
	for _, child := range n.children {
		if child.style.Hidden {
			continue
		}
		w := f.contribution(child)
		switch {
		case s.Direction == Column:
			total = widthRange{max(total.narrowest, w.narrowest), max(total.widest, w.widest)}
		case s.Wrap:
			total = widthRange{max(total.narrowest, w.narrowest), total.widest + gap + w.widest}
		default:
			total = widthRange{total.narrowest + gap + w.narrowest, total.widest + gap + w.widest}
		}
		gap = s.GapX
	}
	if s.Direction == Column && s.Wrap {
		f.collect(n, constraint{Unbounded, heights})
		f.breakColumn(heights)
		total.widest = f.sizeLines()
	}
	return total
}

// contribution returns the widths that a child adds to its container's. In a row, a child that
// cannot flex from its basis to the width of its content counts as its basis, as it does in Chromium.
func (f *flow) contribution(child *Node) widthRange {
	s := &child.style
	widths, heights := s.widthLimits(Unbounded), f.heightsOf(child)
	w := widthRange{child.fitWidth(widths, heights, 0), child.fitWidth(widths, heights, Unbounded)}
	if f.style.Direction == Column || s.Basis.unit != pixels {
		return w
	}
	it := f.newItem(child)
	reach := func(width float32) float32 {
		if s.Shrink == 0 && it.base > width || s.Grow == 0 && it.base < width {
			return it.main
		}
		return width
	}
	if !f.style.Wrap {
		w.narrowest = reach(w.narrowest)
	}
	w.widest = reach(w.widest)
	return w
}
