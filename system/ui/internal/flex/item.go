package flex

import "cmp"

// item is a child that is not hidden.
type item struct {
	node           *Node
	align          Align
	mainLimits     limits // with the automatic minimum
	crossLimits    limits
	stretches      bool
	definiteHeight bool
	frozen         bool // the main size is final

	base, padding           float32 // the flex base size, and the main padding in it
	main, cross             float32
	mainOffset, crossOffset float32
}

// alignOf returns a child's alignment across its line, and whether it is stretched to fill the line.
func (f *flow) alignOf(child *Node) (align Align, stretches bool) {
	align, length := cmp.Or(child.style.AlignSelf, f.style.AlignItems, Stretch), child.style.Height
	if f.style.Direction == Column {
		length = child.style.Width
	}
	return align, align == Stretch && length.unit == auto
}

// heightsOf returns what is known of a child's height before its line is laid out.
func (f *flow) heightsOf(child *Node) limits {
	heights := child.style.heightLimits(f.inner.Height)
	if _, stretches := f.alignOf(child); stretches && f.style.Direction == Row && !f.style.Wrap {
		heights.size = f.inner.Height
	}
	return heights
}

func (f *flow) newItem(child *Node) item {
	s := &child.style
	it := item{node: child, mainLimits: s.widthLimits(f.inner.Width), crossLimits: f.heightsOf(child)}
	it.align, it.stretches = f.alignOf(child)
	minimum := s.MinWidth
	if f.style.Direction == Column {
		it.mainLimits, it.crossLimits, minimum = it.crossLimits, it.mainLimits, s.MinHeight
	}
	it.base = s.Basis.resolve(f.mainOf(f.inner), Unbounded)
	if s.Basis.unit == auto {
		it.base = it.mainLimits.size
	}

	if f.style.Direction == Row {
		it.definiteHeight = it.stretches || it.crossLimits.size != Unbounded
	} else {
		it.definiteHeight = f.inner.Height != Unbounded || it.base != Unbounded
		if it.stretches && !f.style.Wrap {
			it.cross = it.crossLimits.clamp(f.inner.Width)
		} else {
			it.cross = child.fitWidth(it.crossLimits, it.mainLimits, f.inner.Width)
		}
	}

	it.padding = f.mainOf(s.padding())
	automaticMinimum := minimum.unit == auto && !s.Scroll
	if automaticMinimum || it.base == Unbounded {
		least, preferred := f.contentMain(&it)
		if it.base == Unbounded {
			it.base = preferred
		}
		if automaticMinimum {
			it.mainLimits.min = it.mainLimits.clamp(min(least, it.mainLimits.size))
		}
	}
	it.base = max(it.base, it.padding)
	it.main = it.mainLimits.clamp(it.base)
	return it
}

// contentMain returns the smallest and the preferred main size of an item's content.
func (f *flow) contentMain(it *item) (least, preferred float32) {
	if f.style.Direction == Row {
		w := it.node.contentWidths(it.crossLimits)
		return w.narrowest, w.widest
	}
	// The item's own height is not definite yet. But if the item is a column, a limit in pixels breaks its lines.
	own := it.node.style.heightLimits(Unbounded)
	height := it.node.contentHeight(constraint{it.cross, limits{Unbounded, it.padding, own.clamp(own.size)}})
	return height, height
}
