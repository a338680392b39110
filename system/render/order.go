package render

import (
	"cmp"
	"math"
	"slices"
)

// entry is a place in the order of drawing.
type entry struct {
	key    uint64 // the layer in the high half, and the Y or the depth in the low
	group  uint64 // the serial of the entity that it is sorted with
	serial uint64
	slot   uint32
	ticket uint32 // the entry counts while its node has the same
}

func compareEntries(a, b entry) int {
	switch {
	case a.key != b.key:
		return cmp.Compare(a.key, b.key)
	case a.group != b.group:
		return cmp.Compare(a.group, b.group)
	}
	return cmp.Compare(a.serial, b.serial)
}

// ordered returns a number that sorts as v does.
func ordered(v float32) uint32 {
	bits := math.Float32bits(v + 0) // which turns -0 into 0
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// rowOf returns the low half of the key for a Y or a depth. The greater is drawn first, but after those with none.
func rowOf(v float32) uint32 { return max(1, ordered(-v)) }

// order keeps entries sorted from frame to frame. Only those that are new are sorted, and then merged in.
type order struct {
	entries, added []entry
	sorter         sorter
}

func (o *order) merge() {
	added, old := o.sorter.sort(o.added), len(o.entries)
	o.entries = append(o.entries, added...)
	all := o.entries
	for i := len(added) - 1; i >= 0 && old > 0; i-- {
		// Galloping back suits both a few among many and many among few.
		step := 1
		for step <= old && compareEntries(all[old-step], added[i]) > 0 {
			step *= 2
		}
		from := max(0, old-step+1)
		at, _ := slices.BinarySearchFunc(all[from:old-step/2], added[i], compareEntries)
		at += from
		copy(all[at+i+1:], all[at:old])
		all[at+i], old = added[i], at
		if old == 0 {
			copy(all, added[:i])
		}
	}
	o.added = o.added[:0]
}

// sorter sorts entries, by radix when there are many.
type sorter struct {
	spare       []entry
	keys, other []ranked
}

type ranked struct {
	key uint64
	at  uint32
}

const radixBits = 11

// sort returns the entries in order, in their own memory or in the sorter's.
func (s *sorter) sort(entries []entry) []entry {
	if len(entries) < 256 {
		slices.SortFunc(entries, compareEntries)
		return entries
	}
	keys, other := slices.Grow(s.keys[:0], len(entries))[:len(entries)], slices.Grow(s.other[:0], len(entries))[:len(entries)]
	var differing uint64
	for i := range entries {
		keys[i] = ranked{entries[i].key, uint32(i)}
		differing |= entries[i].key ^ entries[0].key
	}
	for shift := 0; differing>>shift != 0; shift += radixBits {
		for differing>>shift&1 == 0 {
			shift++
		}
		scatter(other, keys, uint(shift))
		keys, other = other, keys
	}
	sorted := slices.Grow(s.spare[:0], len(entries))[:len(entries)]
	for i, k := range keys {
		sorted[i] = entries[k.at]
	}
	for from, i := 0, 1; i <= len(sorted); i++ {
		if i == len(sorted) || sorted[i].key != sorted[from].key {
			if i-from > 1 {
				slices.SortFunc(sorted[from:i], compareEntries)
			}
			from = i
		}
	}
	s.keys, s.other, s.spare = keys, other, sorted
	return sorted
}

// scatter is a stable sort by one digit.
func scatter(to, from []ranked, shift uint) {
	var starts [1 << radixBits]uint32
	shift &= 63
	for i := range from {
		starts[from[i].key>>shift%(1<<radixBits)]++
	}
	var total uint32
	for digit, n := range &starts {
		starts[digit], total = total, total+n
	}
	for _, r := range from {
		start := &starts[r.key>>shift%(1<<radixBits)]
		to[*start] = r
		*start++
	}
}
