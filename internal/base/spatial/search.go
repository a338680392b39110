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
	g.sweep(&s, limit, func(Filter) bool { return true }, visit)
}

// SweepMatching is Sweep, but may leave out the items whose filters do not match f.
func (g *Grid) SweepMatching(s Sweep, limit float64, f Filter, visit func(item int32) float64) {
	g.sweep(&s, limit, f.Matches, visit)
}

// SweepLayers is Sweep, but may leave out the items that are on none of some layers. With no layers it leaves
// out nothing, so a search of an item's own layers always finds that item.
func (g *Grid) SweepLayers(s Sweep, limit float64, layers uint32, visit func(item int32) float64) {
	g.sweep(&s, limit, func(group Filter) bool { return group.Layer&layers != 0 || layers == 0 }, visit)
}

// sweep searches the groups for whose filters wanted returns true.
func (g *Grid) sweep(s *Sweep, limit float64, wanted func(group Filter) bool, visit func(item int32) float64) {
	whole := s.bounds(limit)
	if len(g.edits.dirty) > 0 {
		g.rebuildIfDue()
		g.found = g.appendDirty(g.found[:0], &whole)
		limit = g.visitFound(s, limit, inDirtyList, visit)
	}
	for _, t := range [...]*table{&g.static, &g.dynamic} {
		for i := range t.levels {
			if l := &t.levels[i]; overlap(&whole, &l.bounds) != 0 && wanted(l.filter) {
				limit = g.sweepLevel(l, s, limit, &whole, visit)
			}
		}
	}
}

// sweepLevel searches one level, whose bounds overlap those of the whole sweep. It returns the last limit.
func (g *Grid) sweepLevel(l *level, s *Sweep, limit float64, whole *Rect32, visit func(item int32) float64) float64 {
	var times Interval
	steps := 1
	if len(l.entries) > fewEntries && s.By.Dot(s.By) > 16*l.cellSize*l.cellSize { // a shorter sweep needs no substeps
		times, steps = l.planSweep(s, limit)
	}
	for step := range steps {
		area := *whole
		if steps > 1 {
			start, bounds := s.Substep(times, step, steps)
			if start > limit {
				break
			}
			if area = RoundOutward(bounds); overlap(&area, &l.bounds) == 0 {
				continue
			}
		}
		if g.found = l.appendOverlapping(g.found[:0], &area); len(g.found) > 0 {
			limit = g.visitFound(s, limit, l.location, visit)
		}
	}
	return limit
}

// visitFound visits the items of g.found that are at a location and that the sweep hits. It returns the last limit.
func (g *Grid) visitFound(s *Sweep, limit float64, at location, visit func(item int32) float64) float64 {
	for _, i := range g.found {
		if it := &g.items[i]; it.location == at && s.Hits(it.box.Float64(), limit) {
			limit = visit(i)
		}
	}
	return limit
}

// rebuildIfDue precedes each search. It sorts the dirty items into the tables once
// searches have spent about as long on scanning them as the sort will take.
func (g *Grid) rebuildIfDue() {
	const setupCost = 256 // of a sort, in items scanned
	g.scanned += len(g.edits.dirty)
	if g.scanned > scansPerSort*(g.dynamic.len()+len(g.edits.dirty))+setupCost {
		g.rebuild()
	}
}

// SortBulkEdits sorts the dirty items into the tables now, if there are many. Call it after a round of edits.
// The step that loads a large world then pays for the sort, and not some later search that edited nothing.
func (g *Grid) SortBulkEdits() {
	const bulk = 4096 // fewer items take only microseconds to scan, and to sort later
	if len(g.edits.dirty) > bulk+g.dynamic.len() {
		g.rebuild()
	}
}

// rebuild empties the dirty list into the tables.
func (g *Grid) rebuild() {
	g.ahead.valid = false // reusePairs finds the items that were set after PairsAhead on the dirty list, which this empties
	g.drainDirtyList()
	if g.QueryOnly {
		g.epoch++
		g.migrateStill(g.dynamic.lens())
	}
	g.dynamic.build(&g.groups, inDynamic)
}

// appendDirty appends the items of the dirty list that overlap an area.
func (g *Grid) appendDirty(found []int32, area *Rect32) []int32 {
	for _, i := range g.edits.dirty {
		if it := &g.items[i]; overlap(&it.box, area) != 0 && it.location == inDirtyList {
			found = append(found, i)
		}
	}
	return found
}
