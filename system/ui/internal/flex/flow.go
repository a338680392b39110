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

// breakColumn breaks the lines of a column whose height is not final, and returns the length of the longest.
func (f *flow) breakColumn(heights limits) (longest float32) {
	f.breakLines(heights.clamp(heights.size) - f.style.padding().Height)
	for _, l := range f.lines {
		longest = max(longest, l.main)
	}
	return longest
}

// crossExtent flexes the lines to a length, and returns their total cross size.
func (f *flow) crossExtent(length float32) float32 {
	for i := range f.lines {
		f.lines[i].flex(length, f.mainOf(f.gap()))
	}
	return f.sizeLines()
}

func (f *flow) begin(n *Node, box constraint) {
	f.style = &n.style
	f.inner = f.inside(Size{box.width, box.heights.definite()})
}

// collect makes the items of n, each with its hypothetical main size.
func (f *flow) collect(n *Node, box constraint) {
	f.begin(n, box)
	clear(f.items) // so that removed children can be collected
	f.items = f.items[:0]
	for _, child := range n.children {
		if !child.style.Hidden {
			f.items = append(f.items, f.newItem(child))
		}
	}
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

// fitWidth returns the width that an item of a column has once its height is final, unless it is stretched.
func (f *flow) fitWidth(it *item, available float32) float32 {
	heights := f.heightsOf(it.node)
	if it.definiteHeight {
		heights = exactly(it.main)
	}
	return it.node.fitWidth(it.crossLimits, heights, available)
}

// sizeLines gives each line the cross size of its largest item, and returns the total with the gaps.
// The items must have their final main sizes.
func (f *flow) sizeLines() (total float32) {
	for i := range f.lines {
		l := &f.lines[i]
		for j := range l.items {
			it := &l.items[j]
			if f.style.Direction == Row {
				it.cross = it.node.fitHeight(constraint{it.main, it.crossLimits})
			} else if f.style.Wrap && f.inner.Width != Unbounded { // a max-content width ignores flexing
				it.cross = f.fitWidth(it, f.inner.Width)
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
