package spatial

import "slices"

// Query appends, once each, the items whose boxes overlap an area. The area may be infinite. One with a NaN overlaps nothing.
func (g *Grid) Query(found []int32, area Rect32) []int32 {
	if !area.Overlaps(area) {
		return found
	}
	area = area.Grow(0x1p-126) // the branchless test would take an edge at -0 to be short of one at 0
	g.rebuildIfDue()
	found = g.appendDirty(found, &area)
	for _, at := range [...]location{inStatic, inDynamic} {
		n, levels := len(found), g.tableAt(at).levels
		for i := range levels {
			found = levels[i].appendOverlapping(found, &area)
		}
		live := slices.DeleteFunc(found[n:], func(i int32) bool { return g.items[i].location != at })
		found = found[:n+len(live)]
	}
	return found
}

// Sweep visits each item whose box a moving box overlaps at some time from 0 to limit.
//
// Each visit returns the limit from then on, so a search for the first hit can shorten the sweep, and a negative
// limit ends it. An item may be visited more than once, unless the displacement is zero. A visit must not use the grid.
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
	for _, at := range [...]location{inStatic, inDynamic} {
		levels := g.tableAt(at).levels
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

func (g *Grid) tableAt(at location) *table {
	if at == inStatic {
		return &g.static
	}
	return &g.dynamic
}

// rebuildIfDue precedes each search. It sorts the dirty items into the tables once
// searches have spent about as long on scanning them as the sort will take.
func (g *Grid) rebuildIfDue() {
	g.scanned += len(g.edits.dirty)
	if g.scanned <= 8*(len(g.dynamic.unsorted)+len(g.edits.dirty))+256 {
		return
	}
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
