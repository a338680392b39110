package grid

import "slices"

// batch is how many entries have their candidates listed before those are tested.
const batch = 256

// findPairs lists each pair of the level's boxes that meet, once. It pairs an entry
// with the rest of its own cell, the next in the row, and the three above.
//
// Those runs are mostly of 0 to 3 entries, and a loop over each would be
// mispredicted every time. So the first few candidates of a run are always
// written, and the count says how many are real; the test keeps pairs in the same way.
func (l *level) findPairs(out *pairBuffer, visit func([]Pair) bool) {
	var candidates [8 * batch]uint64 // two entries each
	entries, starts, mask, up := l.entries, l.starts, l.mask, l.stride-1
	for from := 0; from < len(entries) && out.more(visit); from += batch {
		n := int32(0)
		for i := int32(from); i < int32(min(from+batch, len(entries))); i++ {
			bucket := entries[i].bucket
			above := (bucket + up) & mask
			if max(bucket, above)+2 > mask {
				if out.more(visit) {
					out.pairs = l.appendWrapped(out.pairs, i, above)
				}
				continue
			}
			beside, first := starts[bucket+2]-i-1, starts[above]
			over := starts[above+3] - first
			own := uint64(i) << 32
			c, next := (*[3]uint64)(candidates[n:]), own|uint64(i)
			c[0], c[1], c[2] = next+1, next+2, next+3
			n += min(beside, 3)
			d, next := (*[4]uint64)(candidates[n:]), own|uint64(first)
			d[0], d[1], d[2], d[3] = next, next+1, next+2, next+3
			n += min(over, 4)
			if beside > 3 && out.more(visit) {
				out.pairs = entries[i].appendPairs(out.pairs, entries[i+4:i+1+beside])
			}
			if over > 4 && out.more(visit) {
				out.pairs = entries[i].appendPairs(out.pairs, entries[first+4:first+over])
			}
		}
		out.pairs = appendMet(out.pairs, candidates[:n], entries)
	}
}

func appendMet(pairs []Pair, candidates []uint64, entries []entry) []Pair {
	n := len(pairs)
	pairs = slices.Grow(pairs, 8*batch)[:n+len(candidates)]
	for _, c := range candidates {
		a, b := &entries[c>>32], &entries[uint32(c)]
		pairs[n] = Pair{a.item, b.item}
		n += int(^a.apart(&b.Box) >> 31)
	}
	return pairs[:n]
}

// appendWrapped does the same for an entry whose runs may go past the end of the table.
func (l *level) appendWrapped(pairs []Pair, i int32, above uint32) []Pair {
	e := &l.entries[i]
	head, tail := l.run(e.bucket, 2)
	pairs = e.appendPairs(e.appendPairs(pairs, head[i+1-l.starts[e.bucket]:]), tail)
	head, tail = l.run(above, 3)
	return e.appendPairs(e.appendPairs(pairs, head), tail)
}

func (e *entry) appendPairs(pairs []Pair, others []entry) []Pair {
	for i := range others {
		if e.meets(&others[i].Box) {
			pairs = append(pairs, Pair{e.item, others[i].item})
		}
	}
	return pairs
}
