package flex

// flow is the flexbox algorithm's working state for one container. It is kept only to reuse its memory.
// "Main" is along the container's direction, and "cross" is across it.
type flow struct {
	style *Style
	// inner is the size inside the padding that percentages refer to. A side that is not definite is Unbounded.
	inner Size
	items []item
	lines []line
}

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

// line is a run of items.
type line struct {
	items       []item
	main, cross float32 // main is the length before flexing, with the gaps
}

func (f *flow) mainOf(s Size) float32 {
	if f.style.Direction == Column {
		return s.Height
	}
	return s.Width
}

func (f *flow) crossOf(s Size) float32 { return f.mainOf(Size{s.Height, s.Width}) }

// size is the inverse of mainOf and crossOf.
func (f *flow) size(main, cross float32) Size {
	if f.style.Direction == Column {
		return Size{cross, main}
	}
	return Size{main, cross}
}

func (f *flow) gap() Size { return Size{f.style.GapX, f.style.GapY} }

// inside takes the container's padding from a size.
func (f *flow) inside(box Size) Size {
	padding := f.style.padding()
	return Size{max(0, box.Width-padding.Width), max(0, box.Height-padding.Height)}
}

// rect returns the box of an item that has been placed.
func (f *flow) rect(it *item) Rect {
	offset, size := f.size(it.mainOffset, it.crossOffset), f.size(it.main, it.cross)
	return Rect{f.style.Padding.Left + offset.Width, f.style.Padding.Top + offset.Height, size.Width, size.Height}
}

// measure returns the size that the children of n need in a box, without the padding.
func (f *flow) measure(n *Node, box Size) Size {
	f.collect(n, box.Width, box.Height)
	length := f.mainOf(f.inner)
	if length == Unbounded {
		length = f.mainOf(f.inside(Size{Height: n.style.heightLimits(Unbounded).clamp(Unbounded)}))
	}
	f.breakLines(length)
	var main float32
	for i := range f.lines {
		l := &f.lines[i]
		main = max(main, l.main)
		if f.style.Direction == Row {
			l.flex(length, f.style.GapX)
		}
	}
	return f.size(main, f.sizeLines())
}

// collect makes the items of n, each with its hypothetical main size.
func (f *flow) collect(n *Node, width, height float32) {
	f.style = &n.style
	f.inner = f.inside(Size{width, height})
	clear(f.items) // so that removed children can be collected
	f.items = f.items[:0]
	for _, child := range n.children {
		if !child.style.Hidden {
			f.items = append(f.items, f.newItem(child))
		}
	}
}

func (f *flow) newItem(child *Node) item {
	s := &child.style
	it := item{node: child, align: s.AlignSelf}
	if it.align == Auto {
		it.align = f.style.AlignItems
	}
	it.mainLimits, it.crossLimits = s.widthLimits(f.inner.Width), s.heightLimits(f.inner.Height)
	minimum, crossLength := s.MinWidth, s.Height
	if f.style.Direction == Column {
		it.mainLimits, it.crossLimits = it.crossLimits, it.mainLimits
		minimum, crossLength = s.MinHeight, s.Width
	}
	it.stretches = (it.align == Auto || it.align == Stretch) && crossLength.unit == auto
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
			it.cross = child.fitWidth(it.crossLimits, f.inner.Width)
		}
	}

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
	it.padding = f.mainOf(s.padding())
	it.base = max(it.base, it.padding)
	it.main = it.mainLimits.clamp(it.base)
	return it
}

// contentMain returns the smallest and the preferred main size of an item's content.
func (f *flow) contentMain(it *item) (least, preferred float32) {
	if f.style.Direction == Row {
		return it.node.contentWidths()
	}
	height := it.node.contentHeight(Size{it.cross, Unbounded})
	return height, height
}

// breakLines divides the items into lines of at most the given length, or into one line if they do not wrap.
func (f *flow) breakLines(length float32) {
	f.lines = f.lines[:0]
	if len(f.items) == 0 {
		return
	}
	gap, limit := f.mainOf(f.gap()), length+wrapTolerance(length)
	start, used := 0, f.items[0].main
	for i := 1; i < len(f.items); i++ {
		next := used + gap + f.items[i].main
		if f.style.Wrap && next > limit {
			f.lines = append(f.lines, line{items: f.items[start:i], main: used})
			start, next = i, f.items[i].main
		}
		used = next
	}
	f.lines = append(f.lines, line{items: f.items[start:], main: used})
}

// sizeLines gives each line the cross size of its largest item, and returns the total with the gaps.
// The items of a row must have their final widths.
func (f *flow) sizeLines() (total float32) {
	for i := range f.lines {
		l := &f.lines[i]
		for j := range l.items {
			it := &l.items[j]
			if f.style.Direction == Row {
				it.cross = it.node.fitHeight(it.crossLimits, it.main)
			}
			l.cross = max(l.cross, it.cross)
		}
		if i > 0 {
			total += f.crossOf(f.gap())
		}
		total += l.cross
	}
	return total
}
