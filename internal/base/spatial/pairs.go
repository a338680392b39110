package spatial

import "slices"

// This file finds a [Grid]'s overlapping pairs. The grid has a dynamic table for the items that moved lately, and a static one for
// the rest. Each table has a level, which is a hashed uniform grid, for each range of box sizes. A level's entries are copies of
// the items' boxes, sorted by hash bucket. An entry counts only if its item's location is still that table.

// Pair is two items whose boxes overlap.
type Pair struct{ A, B int32 }

// Pairs visits, once each, the overlapping pairs of which at least one item has been set since the last call.
// It may include other pairs that overlap, or did before [Grid.Narrow], and may leave out those whose filters do not match.
//
// The pairs come in chunks, so that a pile of boxes on one spot takes bounded memory.
// A visit must not use the grid, and returns false to end the search.
func (g *Grid) Pairs(visit func([]Pair) (more bool)) {
	if !g.reusePairs(visit) {
		g.findPairs(visit)
	}
	g.epoch++
}

// findPairs rebuilds the dynamic table, and visits the pairs of its items. Those include all that have been set in this epoch.
func (g *Grid) findPairs(visit func([]Pair) (more bool)) {
	g.migrateStill(g.drainDirtyList())
	g.dynamic.build(&g.groups, inDynamic)
	g.pairs.stopped = false
	for i := range g.dynamic.levels {
		l := &g.dynamic.levels[i]
		if l.shared {
			l.findPairs(&g.pairs, visit)
		}
		for j := range i {
			g.pairLevels(l, &g.dynamic.levels[j], visit)
		}
		for j := range g.static.levels {
			g.pairLevels(l, &g.static.levels[j], visit)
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
	stopped bool   // a visit has returned false
	block   *block // scratch for findPairs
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

// pairLevels finds the pairs between two levels. It looks up each entry of one in the other, whichever way round is cheaper.
func (g *Grid) pairLevels(a, b *level, visit func([]Pair) bool) {
	if match := a.shared && b.shared || a.filter.Matches(b.filter); !match || overlap(&a.bounds, &b.bounds) == 0 {
		return
	}
	if b.searchCost(a) > a.searchCost(b) {
		a, b = b, a
	}
	if !b.isSorted && len(a.entries) > scansPerSort {
		b.sort()
	}
	for i := range a.entries {
		e := &a.entries[i]
		if overlap(&e.box, &b.bounds) == 0 {
			continue
		}
		g.found = b.appendOverlapping(g.found[:0], &e.box)
		for _, other := range g.found {
			if g.items[e.item].location == a.location && g.items[other].location == b.location {
				g.pairs.pairs = append(g.pairs.pairs, Pair{e.item, other})
			}
		}
		if !g.pairs.more(visit) {
			return
		}
	}
}

// entriesPerBlock is how many entries have their candidate pairs listed before those are tested.
const entriesPerBlock = 128

// block lists the candidate pairs of some entries of a level. An index that is reduced modulo an array's size needs no bounds check.
type block struct {
	candidates [maxCandidates + 4]uint64 // each packs two indexes of entries
	crowded    [entriesPerBlock]int32    // the entries that have too many candidates to list, or whose runs wrap around the end of the table
}

const maxCandidates = 8 * entriesPerBlock

// findPairs finds each overlapping pair within a sorted level, once. It pairs an entry with two runs
// of entries: the rest of its own cell with the next cell in the row, and the three cells above.
func (l *level) findPairs(out *pairBuffer, visit func([]Pair) bool) {
	if out.block == nil {
		out.block = new(block)
	}
	for from := 0; from < len(l.entries) && out.more(visit); from += entriesPerBlock {
		candidates, crowded := out.block.list(l, from, min(from+entriesPerBlock, len(l.entries)))
		out.pairs = appendOverlappingCandidates(out.pairs, candidates, l.entries)
		for _, i := range crowded {
			if out.more(visit) {
				out.pairs = l.appendPairsOf(out.pairs, i)
			}
		}
	}
}

// list fills the block from a range of a level's entries.
//
// An entry's runs mostly have 0 to 3 entries, and a loop over each would be mispredicted every time. So four
// candidates of a run are always written, and the count then advances by as many as really exist.
func (b *block) list(l *level, from, to int) (candidates []uint64, crowded []int32) {
	var n, nCrowded uint
	entries, starts := l.entries[:to], l.starts
	for i := uint(from); i < uint(len(entries)); i++ {
		bucket := uint(entries[i].bucket)
		aboveLeft := (bucket + uint(l.rowStride) - 1) & uint(l.mask)
		countBeside, endAbove := uint(starts[bucket+2])-i-1, uint(starts[aboveLeft+3])
		firstAbove := uint(starts[aboveLeft])
		countAbove := endAbove - firstAbove
		isCrowded := uint(oneIf(countBeside > 4) | oneIf(countAbove > 4) | oneIf(bucket+2 > uint(l.mask)) | oneIf(aboveLeft+2 > uint(l.mask)))
		b.crowded[nCrowded%entriesPerBlock] = int32(i)
		nCrowded += isCrowded
		n %= maxCandidates
		next := uint64(i)<<32 | uint64(i)
		b.candidates[n], b.candidates[n+1], b.candidates[n+2], b.candidates[n+3] = next+1, next+2, next+3, next+4
		n = (n + countBeside&(isCrowded-1)) % maxCandidates
		next = uint64(i)<<32 | uint64(firstAbove)
		b.candidates[n], b.candidates[n+1], b.candidates[n+2], b.candidates[n+3] = next, next+1, next+2, next+3
		n += countAbove & (isCrowded - 1)
	}
	return b.candidates[:n], b.crowded[:nCrowded]
}

// appendOverlappingCandidates has no branch in its loop either: it writes every pair, and advances only past those that overlap.
func appendOverlappingCandidates(pairs []Pair, candidates []uint64, entries []entry) []Pair {
	pairs = slices.Grow(pairs, maxCandidates)
	return pairs[:len(pairs)+testCandidates((*[maxCandidates]Pair)(pairs[len(pairs):][:maxCandidates]), candidates, entries)]
}

//go:noinline
func testCandidates(room *[maxCandidates]Pair, candidates []uint64, entries []entry) (n int) {
	for _, c := range candidates {
		a, b := &entries[c>>32], &entries[uint32(c)]
		room[uint(n)%maxCandidates] = Pair{a.item, b.item}
		n += overlap(&a.box, &b.box)
	}
	return n
}

// appendPairsOf is the general path of findPairs, for entry i.
func (l *level) appendPairsOf(pairs []Pair, i int32) []Pair {
	e := &l.entries[i]
	beside, besideTail := l.run(e.bucket, 2)
	above, aboveTail := l.run((e.bucket+l.rowStride-1)&l.mask, 3)
	pairs = e.appendPairs(e.appendPairs(pairs, beside[i+1-l.starts[e.bucket]:]), above)
	if len(besideTail)+len(aboveTail) > 0 {
		pairs = e.appendPairs(e.appendPairs(pairs, besideTail), aboveTail)
	}
	return pairs
}

func (e *entry) appendPairs(pairs []Pair, others []entry) []Pair {
	n := len(pairs)
	pairs = slices.Grow(pairs, len(others))[:n+len(others)]
	for i := range others {
		pairs[n] = Pair{e.item, others[i].item}
		n += overlap(&e.box, &others[i].box)
	}
	return pairs[:n]
}
