// Package order keeps a changing set of slots in drawing order from frame to frame.
//
// Only the slots that were added since the last frame are sorted. They are then merged into the rest.
package order

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
)

// Key is a place in the order: by Layer, then by Group, and then by Serial. No two slots of a list may have the same.
type Key struct {
	Layer  uint32 // a result of [Rank]
	Group  uint64 // 0 is none
	Serial uint64
}

// Rank returns a number that sorts as v does.
func Rank(v float32) uint32 {
	bits := math.Float32bits(v + 0) // which turns -0 into 0
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// List is a set of slots, which are small numbers, sorted by their keys. The zero value is empty.
type List struct {
	slots, added []uint32
	entries      []entry  // by slot
	dropped      []uint64 // a bit for each slot whose place among slots is void
	dropping     bool     // some are set
	grouped      int
	ranks, spare []uint64
}

type entry struct {
	group, serial uint64
	layer         uint32
	held          bool // it has been added, and not dropped since
	queued        bool // it is among the added
}

// Add puts in a slot that the list does not hold.
func (l *List) Add(slot uint32, k Key) {
	grow.To(&l.entries, int(slot))
	grow.To(&l.dropped, int(slot/64))
	if !l.entries[slot].queued {
		l.added = append(l.added, slot)
	}
	if l.entries[slot] = (entry{k.Group, k.Serial, k.Layer, true, true}); k.Group != 0 {
		l.grouped++
	}
}

// Drop takes out a slot that the list holds.
func (l *List) Drop(slot uint32) {
	l.dropped[slot/64] |= 1 << (slot % 64)
	l.dropping = true
	e := &l.entries[slot]
	if e.held = false; e.group != 0 {
		l.grouped--
	}
}

// Clear takes out every slot.
func (l *List) Clear() {
	l.slots, l.added, l.entries, l.grouped = l.slots[:0], l.added[:0], l.entries[:0], 0
}

// Layer returns the layer with which a slot was last added.
func (l *List) Layer(slot uint32) uint32 { return l.entries[slot].layer }

// Grouped counts the slots that have a group.
func (l *List) Grouped() int { return l.grouped }

// Sorted returns the slots in order. Adding and dropping leave the result as it is until the next call.
func (l *List) Sorted() []uint32 {
	if l.dropping {
		slots, dropped, kept := l.slots, l.dropped, 0
		for _, slot := range slots {
			slots[kept] = slot
			kept += int(^dropped[slot/64] >> (slot % 64) & 1)
		}
		clear(dropped)
		l.slots, l.dropping = slots[:kept], false
	}
	l.merge(l.sortAdded())
	return l.slots
}

// GroupedRuns yields, for each layer, the bounds within the last result of Sorted of its slots that have a group. They may be equal.
func (l *List) GroupedRuns() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for start := 0; start < len(l.slots); {
			rest := l.slots[start:]
			all := gallop(len(rest), func(i int) bool { return l.Layer(rest[i]) != l.Layer(rest[0]) })
			single := gallop(all, func(i int) bool { return l.entries[rest[i]].group != 0 })
			if !yield(start+single, start+all) {
				return
			}
			start += all
		}
	}
}

func (l *List) compare(a, b uint32) int {
	x, y := &l.entries[a], &l.entries[b]
	switch {
	case x.layer != y.layer:
		return cmp.Compare(x.layer, y.layer)
	case x.group != y.group:
		return cmp.Compare(x.group, y.group)
	}
	return cmp.Compare(x.serial, y.serial)
}

// sortAdded empties the added, and returns those that are still held. It sorts by layer first, which mostly leaves the rest in order.
func (l *List) sortAdded() []uint32 {
	l.ranks = l.ranks[:0]
	for _, slot := range l.added {
		e := &l.entries[slot]
		if e.queued = false; e.held {
			l.added[len(l.ranks)] = slot
			l.ranks = append(l.ranks, uint64(e.layer)<<32|uint64(len(l.ranks)))
		}
	}
	grow.To(&l.spare, len(l.ranks))
	ranks := radix.Sort(l.ranks, l.spare, 32)
	for i, rank := range ranks {
		ranks[i] = rank>>32<<32 | uint64(l.added[uint32(rank)])
	}
	added, from := l.added[:len(ranks)], 0
	for i, rank := range ranks {
		if added[i] = uint32(rank); i+1 == len(ranks) || ranks[i+1]>>32 != rank>>32 {
			slices.SortFunc(added[from:i+1], l.compare)
			from = i + 1
		}
	}
	l.added = added[:0]
	return added
}

// merge works from the back, so that each slot moves at most once.
func (l *List) merge(added []uint32) {
	old := len(l.slots)
	l.slots = append(l.slots, added...)
	all := l.slots
	for i := len(added) - 1; i >= 0; i-- {
		at := old - gallop(old, func(back int) bool { return l.compare(all[old-1-back], added[i]) < 0 })
		copy(all[at+i+1:], all[at:old])
		all[at+i], old = added[i], at
	}
}

// gallop is sort.Search that is quick when the answer is small. That suits both a few among many and many among few.
func gallop(n int, reached func(int) bool) int {
	step := 1
	for step <= n && !reached(step-1) {
		step *= 2
	}
	from := step / 2
	return from + sort.Search(min(step-1, n)-from, func(i int) bool { return reached(from + i) })
}
