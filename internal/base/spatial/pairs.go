package spatial

import "slices"

// This file finds a [Grid]'s overlapping pairs. The grid has a dynamic table for the items that moved lately, and a static one for
// the rest. Each table has a level, which is a hashed uniform grid, for each range of box sizes. A level's entries are copies of
// the items' boxes, sorted by hash bucket. An entry counts only if its item's location is still that table.

// Pair is two items whose boxes overlap.
type Pair struct{ A, B int32 }

// Pairs visits, once each, the overlapping pairs of which at least one item has been set since the last call.
// It may include other overlapping pairs.
//
// The pairs come in chunks, so that a pile of boxes on one spot takes bounded memory.
// A visit must not use the grid, and returns false to end the search.
func (g *Grid) Pairs(visit func([]Pair) (more bool)) {
	older := g.drainDirtyList()
	g.migrateStill(g.dynamic.unsorted[:older])
	g.dynamic.build()
	g.epoch++
	g.pairs.stopped = false
	for i := range g.dynamic.levels {
		l := &g.dynamic.levels[i]
		l.findPairs(&g.pairs, visit)
		for j := range i {
			g.pairLevels(l, &g.dynamic.levels[j], inDynamic, visit)
		}
		for j := range g.static.levels {
			g.pairLevels(l, &g.static.levels[j], inStatic, visit)
		}
	}
	g.pairs.flush(visit)
}

// pairsPerChunk is how many pairs make a chunk full.
const pairsPerChunk = 1 << 17

// pairBuffer holds the pairs that have been found and not yet visited. The visitor is passed
// to its methods rather than kept in it, which would make the caller's closure escape to the heap.
type pairBuffer struct {
	pairs   []Pair
	stopped bool // a visit has returned false
}

func (b *pairBuffer) flush(visit func([]Pair) bool) {
	b.stopped = b.stopped || !visit(b.pairs)
	b.pairs = b.pairs[:0]
}

// more flushes the buffer if it is full, and reports whether the search goes on.
func (b *pairBuffer) more(visit func([]Pair) bool) bool {
	if len(b.pairs) >= pairsPerChunk {
		b.flush(visit)
	}
	return !b.stopped
}

// pairLevels finds the pairs between a, which is a dynamic level, and b, which is a level of the table at locationB.
// It looks up each entry of one level in the other, whichever way round is cheaper.
func (g *Grid) pairLevels(a, b *level, locationB location, visit func([]Pair) bool) {
	locationA := inDynamic
	if float64(len(a.entries))*b.searchCost(a.cellSize) > float64(len(b.entries))*a.searchCost(b.cellSize) {
		a, b, locationA, locationB = b, a, locationB, locationA
	}
	for i := 0; i < len(a.entries) && g.pairs.more(visit); i++ {
		e := &a.entries[i]
		g.found = b.appendOverlapping(g.found[:0], &e.box)
		for _, other := range g.found {
			if g.items[e.item].location == locationA && g.items[other].location == locationB {
				g.pairs.pairs = append(g.pairs.pairs, Pair{e.item, other})
			}
		}
	}
}

// entriesPerBlock is how many entries have their candidate pairs listed before those are tested.
const entriesPerBlock = 256

// findPairs finds each overlapping pair within a level, once. It pairs an entry with two runs of entries:
// the rest of its own cell with the next cell in the row, and the three cells above.
//
// Those runs mostly have 0 to 3 entries, and a loop over each would be mispredicted every time. So the first
// few candidates of a run are always written, and the count then advances by as many as really exist.
func (l *level) findPairs(out *pairBuffer, visit func([]Pair) bool) {
	var candidates [8 * entriesPerBlock]uint64 // each packs two indexes of entries
	entries, starts, mask, toAboveLeft := l.entries, l.starts, l.mask, l.rowStride-1
	for from := 0; from < len(entries) && out.more(visit); from += entriesPerBlock {
		n := int32(0)
		for i := int32(from); i < int32(min(from+entriesPerBlock, len(entries))); i++ {
			bucket := entries[i].bucket
			aboveLeft := (bucket + toAboveLeft) & mask
			if max(bucket, aboveLeft)+2 > mask {
				if out.more(visit) {
					out.pairs = l.appendWrappedPairs(out.pairs, i, aboveLeft)
				}
				continue
			}
			countBeside, firstAbove := starts[bucket+2]-i-1, starts[aboveLeft]
			countAbove := starts[aboveLeft+3] - firstAbove
			own := uint64(i) << 32
			c, next := (*[3]uint64)(candidates[n:]), own|uint64(i)
			c[0], c[1], c[2] = next+1, next+2, next+3
			n += min(countBeside, 3)
			d, next := (*[4]uint64)(candidates[n:]), own|uint64(firstAbove)
			d[0], d[1], d[2], d[3] = next, next+1, next+2, next+3
			n += min(countAbove, 4)
			if countBeside > 3 && out.more(visit) {
				out.pairs = entries[i].appendPairs(out.pairs, entries[i+4:i+1+countBeside])
			}
			if countAbove > 4 && out.more(visit) {
				out.pairs = entries[i].appendPairs(out.pairs, entries[firstAbove+4:firstAbove+countAbove])
			}
		}
		out.pairs = appendOverlappingCandidates(out.pairs, candidates[:n], entries)
	}
}

// appendOverlappingCandidates has no branch in its loop either: it writes every pair, and advances only past those that overlap.
func appendOverlappingCandidates(pairs []Pair, candidates []uint64, entries []entry) []Pair {
	n := len(pairs)
	pairs = slices.Grow(pairs, 8*entriesPerBlock)[:n+len(candidates)]
	for _, c := range candidates {
		a, b := &entries[c>>32], &entries[uint32(c)]
		pairs[n] = Pair{a.item, b.item}
		n += int(^separation(&a.box, &b.box) >> 31)
	}
	return pairs[:n]
}

// appendWrappedPairs is the slow path of findPairs, for entry i, whose runs may wrap around the end of the table.
func (l *level) appendWrappedPairs(pairs []Pair, i int32, aboveLeft uint32) []Pair {
	e := &l.entries[i]
	head, tail := l.run(e.bucket, 2)
	pairs = e.appendPairs(e.appendPairs(pairs, head[i+1-l.starts[e.bucket]:]), tail)
	head, tail = l.run(aboveLeft, 3)
	return e.appendPairs(e.appendPairs(pairs, head), tail)
}

func (e *entry) appendPairs(pairs []Pair, others []entry) []Pair {
	for i := range others {
		if overlap(&e.box, &others[i].box) {
			pairs = append(pairs, Pair{e.item, others[i].item})
		}
	}
	return pairs
}
