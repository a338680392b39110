package flex

// flex grows or shrinks a line's items to fill length, by "Resolving Flexible Lengths" in the CSS specification.
// Each round shares out the free space, and freezes the items that hit their limits.
func (l *line) flex(length, gap float32) {
	growing := l.main < length
	length -= float32(gap * float32(len(l.items)-1))
	for i := range l.items {
		it := &l.items[i]
		it.frozen = it.factor(growing) == 0 || growing && it.base > it.main || !growing && it.base < it.main
	}
	initialFree, _, _ := l.unfrozen(length, growing)
	for {
		free, factors, weights := l.unfrozen(length, growing)
		if weights == 0 {
			return
		}
		// Factors that add up to less than 1 take only that fraction of the space.
		if part := float32(initialFree * factors); factors < 1 && max(part, -part) < max(free, -free) {
			free = part
		}
		target := func(it *item) float32 { return it.base + float32(free*(it.weight(growing)/weights)) }
		var violation float32
		for i := range l.items {
			if it := &l.items[i]; !it.frozen {
				it.main = it.mainLimits.clamp(target(it))
				violation += it.main - target(it)
			}
		}
		if violation == 0 {
			return
		}
		for i := range l.items {
			if it := &l.items[i]; !it.frozen {
				it.frozen = violation > 0 && it.main > target(it) || violation < 0 && it.main < target(it)
			}
		}
	}
}

// unfrozen returns the space that is left for flexing, and the total factor and weight of the items that share it.
func (l *line) unfrozen(length float32, growing bool) (free, factors, weights float32) {
	free = length
	for i := range l.items {
		it := &l.items[i]
		if it.frozen {
			free -= it.main
			continue
		}
		free -= it.base
		factors += it.factor(growing)
		weights += it.weight(growing)
	}
	return free, factors, weights
}

func (it *item) factor(growing bool) float32 {
	if growing {
		return it.node.style.Grow
	}
	return it.node.style.Shrink
}

// weight is the item's share of the free space. Larger items shrink more, by their size inside the padding.
func (it *item) weight(growing bool) float32 {
	if growing {
		return it.node.style.Grow
	}
	return float32(it.node.style.Shrink * (it.base - it.padding))
}
