package spatial

import "slices"

// This file lets one search for pairs serve a whole step in which items move one after another. Before the step, each
// item that will move is Set to a fat box, which holds all the places where it may go. PairsAhead then finds every pair
// that can meet, Narrow moves items within their fat boxes at no cost, and the next call of Pairs reuses the list.

// lookahead is the result of [Grid.PairsAhead].
type lookahead struct {
	pairs []Pair
	valid bool // it has all the pairs that the next call of Pairs must give, but for those of the items on the dirty list
}

const (
	// maxPairsAhead, times the number of items, bounds the memory that a pile of boxes on one spot can take.
	maxPairsAhead = 32
	// maxLateEdits is the most items that may be set after PairsAhead without a second search of the whole grid.
	// Each is looked up by itself, which includes a scan of the others.
	maxLateEdits = 64
)

// PairsAhead returns the pairs that [Grid.Pairs] would visit now, and leaves them for the next call of Pairs too.
// It reports false if there are too many to list. The list is good until either is next called.
func (g *Grid) PairsAhead() (pairs []Pair, ok bool) {
	pairs, ok = g.ahead.pairs[:0], true
	g.findPairs(func(chunk []Pair) (more bool) {
		if ok = len(pairs)+len(chunk) <= maxPairsAhead*len(g.items); ok {
			pairs = append(pairs, chunk...)
		}
		return ok
	})
	g.ahead = lookahead{pairs, ok}
	return pairs, ok
}

// Narrow gives an item a box that lies within the one that it was last Set to. There must have been a call of
// PairsAhead since that Set, and none of Pairs. The tables keep the larger box, so Pairs may give pairs that only it overlaps.
func (g *Grid) Narrow(i int32, box Rect32) { g.items[i].box = box }

// reusePairs is Pairs from the result of PairsAhead. It reports false, and visits nothing, if that is of no use.
func (g *Grid) reusePairs(visit func([]Pair) (more bool)) bool {
	valid := g.ahead.valid && len(g.edits.dirty) <= maxLateEdits
	if g.ahead.valid = false; !valid {
		return false
	}
	pairs := keepOverlapping(g.ahead.pairs, g.items)
	for _, i := range g.edits.dirty {
		if g.items[i].location == inDirtyList {
			pairs = g.appendPairsOfDirty(pairs, i)
		}
	}
	g.ahead.pairs = pairs
	for chunk := range slices.Chunk(pairs, pairsPerChunk) {
		if !visit(chunk) {
			break
		}
	}
	return true
}

// keepOverlapping filters a list in place. It keeps the pairs whose items are both still in the tables, and still overlap.
func keepOverlapping(pairs []Pair, items []item) []Pair {
	n := 0
	for _, pair := range pairs {
		a, b := &items[pair.A], &items[pair.B]
		pairs[n] = pair
		n += overlap(&a.box, &b.box) & oneIf(a.location.inTable()) & oneIf(b.location.inTable())
	}
	return pairs[:n]
}

func (l location) inTable() bool { return l-inStatic <= inDynamic-inStatic }

// appendPairsOfDirty appends the pairs of an item that is on the dirty list. Of two such items, the lower gives their pair.
func (g *Grid) appendPairsOfDirty(pairs []Pair, i int32) []Pair {
	box := &g.items[i].box
	g.found = g.appendDirty(g.found[:0], box)
	for _, other := range g.found {
		if other > i {
			pairs = append(pairs, Pair{i, other})
		}
	}
	for _, t := range [...]*table{&g.static, &g.dynamic} {
		for n := range t.levels {
			if l := &t.levels[n]; overlap(box, &l.bounds) != 0 {
				g.found = l.appendOverlapping(g.found[:0], box)
				for _, other := range g.found {
					if g.items[other].location == l.location {
						pairs = append(pairs, Pair{i, other})
					}
				}
			}
		}
	}
	return pairs
}
