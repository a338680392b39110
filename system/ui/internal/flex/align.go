package flex

// place gives the items of every line their final sizes and offsets, inside a container of the given inner size.
func (f *flow) place(inner Size) {
	free := f.crossOf(inner) - f.crossExtent(f.mainOf(inner))
	var offset, between, stretch float32
	switch align := f.style.AlignContent; {
	case !f.style.Wrap && len(f.lines) == 1:
		f.lines[0].cross = f.crossOf(inner)
	case align == Auto || align == Stretch:
		stretch = max(0, free) / float32(max(1, len(f.lines)))
	default:
		offset, between = align.distribute(free, len(f.lines))
	}
	for _, l := range f.lines {
		f.justify(l, f.mainOf(inner))
		thickness := l.cross + stretch
		for i := range l.items {
			it := &l.items[i]
			if it.stretches {
				it.cross = it.crossLimits.clamp(thickness)
			} else if f.style.Direction == Column {
				it.cross = f.fitWidth(it, thickness)
			}
			lead, _ := it.align.distribute(thickness-it.cross, 1)
			it.crossOffset = offset + lead
		}
		offset += thickness + f.crossOf(f.gap()) + between
	}
}

// justify sets the main offsets of a line's items.
func (f *flow) justify(l line, length float32) {
	gap := f.mainOf(f.gap())
	free := length + gap
	for i := range l.items {
		free -= l.items[i].main + gap
	}
	offset, between := f.style.Justify.distribute(free, len(l.items))
	for i := range l.items {
		l.items[i].mainOffset = offset
		offset += l.items[i].main + gap + between
	}
}

// distribute divides free space, which is negative on overflow, into what goes before and between count boxes.
func (a Align) distribute(free float32, count int) (before, between float32) {
	switch {
	case a == Center:
		return float32(free / 2), 0
	case a == End:
		return free, 0
	case free <= 0 || count == 0:
		return 0, 0
	case a == SpaceBetween && count > 1:
		return 0, free / float32(count-1)
	case a == SpaceAround:
		return free / float32(2*count), free / float32(count)
	case a == SpaceEvenly:
		return free / float32(count+1), free / float32(count+1)
	}
	return 0, 0
}
