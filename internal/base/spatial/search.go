package spatial

// This file searches a [Grid]. An item is on the dirty list if it was set since the tables were built, and otherwise in the static
// or the dynamic table. Each table has a level, which is a hashed uniform grid, for each range of box sizes.

// Sweep visits each item whose box a moving box overlaps at some time from 0 to limit.
// At time t, the box has moved by t times the sweep's displacement.
//
// Each visit returns the limit from then on, so a search for the first hit can shorten the sweep, and a negative
// limit ends it. An item may be visited more than once, unless the displacement is zero. A visit must not use the grid.
// The moving box may be infinite, but must have no NaN.
func (g *Grid) Sweep(s Sweep, limit float64, visit func(item int32) float64) {
	g.rebuildIfDue()
	visitFound := func(at location) {
		for _, i := range g.found {
			if it := &g.items[i]; it.location == at && s.Hits(it.box.Float64(), limit) {
				limit = visit(i)
			}
		}
	}
	whole := RoundOutward(s.Box.Swept(s.By.Mul(limit)))
	g.found = g.appendDirty(g.found[:0], &whole)
	visitFound(inDirtyList)
	for n, levels := range [...][]level{g.static.levels, g.dynamic.levels} {
		at := inStatic + location(n)
		for i := range levels {
			times, steps := levels[i].planSweep(&s, limit)
			for step := range steps {
				area := whole
				if steps > 1 {
					start, bounds := s.Substep(times, step, steps)
					if start > limit {
						break
					}
					area = RoundOutward(bounds)
				}
				g.found = levels[i].appendOverlapping(g.found[:0], &area)
				visitFound(at)
			}
		}
	}
}

// rebuildIfDue precedes each search. It sorts the dirty items into the tables once
// searches have spent about as long on scanning them as the sort will take.
func (g *Grid) rebuildIfDue() {
	const scansPerSort, setupCost = 8, 256 // the cost of a sort, in items scanned: for each item, and once
	g.scanned += len(g.edits.dirty)
	if g.scanned > scansPerSort*(len(g.dynamic.unsorted)+len(g.edits.dirty))+setupCost {
		g.rebuild()
	}
}

// SortBulkEdits sorts the dirty items into the tables now, if there are many. Call it after a round of edits.
// The step that loads a large world then pays for the sort, and not some later search that edited nothing.
func (g *Grid) SortBulkEdits() {
	const bulk = 4096 // fewer items take only microseconds to scan, and to sort later
	if len(g.edits.dirty) > bulk+len(g.dynamic.unsorted) {
		g.rebuild()
	}
}

// rebuild empties the dirty list into the tables.
func (g *Grid) rebuild() {
	g.drainDirtyList()
	if g.QueryOnly {
		g.epoch++
		g.migrateStill(g.dynamic.unsorted)
	}
	g.dynamic.build()
}

// appendDirty appends the items of the dirty list that overlap an area.
func (g *Grid) appendDirty(found []int32, area *Rect32) []int32 {
	for _, i := range g.edits.dirty {
		if it := &g.items[i]; overlap(&it.box, area) && it.location == inDirtyList {
			found = append(found, i)
		}
	}
	return found
}
