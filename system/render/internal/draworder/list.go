package draworder

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
)

// Key is a node's place in the draw order: by Layer, then by Group, and then by Serial. A node is the renderer's
// copy of one entity, and a [List] knows it by its slot, which is its index in the store. No two slots of a list may have the same key.
type Key struct {
	Layer  uint32 // a result of [Rank]
	Group  uint64 // 0 unless the node is also sorted by Y or by depth; nodes that go by one entity's Y share a group
	Serial uint64 // the entity's place in the order of spawning
}

// Rank maps a float to an integer that sorts in the same order, for a radix sort.
func Rank(v float32) uint32 {
	bits := math.Float32bits(v + 0) // adding 0 turns -0 into 0
	// Flip every bit of a negative number, and only the sign bit of any other.
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// List keeps a changing set of slots sorted by their keys. Edits are deferred until Sorted, which
// sorts only the slots that were added, and merges them into the rest. The zero value is empty.
type List struct {
	slots      []uint32 // as Sorted last returned them
	added      []uint32 // since then
	removed    []uint64 // a bit set of the slots that were removed since then
	anyRemoved bool
	entries    []entry // by slot
	grouped    int     // the number of slots in the set that have a Group

	radixKeys, radixSpare []uint64 // scratch
}

// entry is a slot's Key and its state, packed into 24 bytes.
type entry struct {
	group, serial uint64
	layer         uint32
	present       bool // it has been added, and not removed since
	queued        bool // it is in List.added
}

// Add puts in a slot that the list does not hold.
func (l *List) Add(slot uint32, k Key) {
	grow.To(&l.entries, int(slot))
	grow.To(&l.removed, int(slot/64))
	if !l.entries[slot].queued {
		l.added = append(l.added, slot)
	}
	if l.entries[slot] = (entry{k.Group, k.Serial, k.Layer, true, true}); k.Group != 0 {
		l.grouped++
	}
}

// Remove takes out a slot that the list holds.
func (l *List) Remove(slot uint32) {
	l.removed[slot/64] |= 1 << (slot % 64)
	l.anyRemoved = true
	e := &l.entries[slot]
	if e.present = false; e.group != 0 {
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

// Sorted returns the slots in order. Add and Remove leave the result as it is until the next call.
func (l *List) Sorted() []uint32 {
	if l.anyRemoved {
		slots, removed, kept := l.slots, l.removed, 0
		for _, slot := range slots {
			slots[kept] = slot
			kept += int(^removed[slot/64] >> (slot % 64) & 1) // without a branch, which would be hard to predict
		}
		clear(removed)
		l.slots, l.anyRemoved = slots[:kept], false
	}
	l.merge(l.sortAdded())
	return l.slots
}

// Span is the range of indexes from From up to To.
type Span struct{ From, To int }

// AppendGroupedSpans appends a range of the last result of Sorted for each layer: the layer's slots that have a group.
// It leaves out a layer with fewer than two such slots, which need no further sorting.
func (l *List) AppendGroupedSpans(spans []Span) []Span {
	for start := 0; start < len(l.slots); {
		rest := l.slots[start:]
		inLayer := gallop(len(rest), func(i int) bool { return l.Layer(rest[i]) != l.Layer(rest[0]) })
		ungrouped := gallop(inLayer, func(i int) bool { return l.entries[rest[i]].group != 0 })
		if inLayer-ungrouped > 1 {
			spans = append(spans, Span{start + ungrouped, start + inLayer})
		}
		start += inLayer
	}
	return spans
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

// sortAdded empties l.added, and returns those of its slots that are still present, sorted. Slots mostly arrive in the order
// of spawning, so a radix sort by layer leaves little for the comparison sort within each layer to do.
func (l *List) sortAdded() []uint32 {
	l.radixKeys = l.radixKeys[:0]
	for _, slot := range l.added {
		e := &l.entries[slot]
		if e.queued = false; e.present {
			l.radixKeys = append(l.radixKeys, uint64(e.layer)<<32|uint64(slot))
		}
	}
	grow.To(&l.radixSpare, len(l.radixKeys))
	keys := radix.Sort(l.radixKeys, l.radixSpare, 32) // it leaves the slots of one layer in any order
	added, from := l.added[:len(keys)], 0
	for i, key := range keys {
		added[i] = uint32(key)
		if endsLayer := i+1 == len(keys) || keys[i+1]>>32 != key>>32; endsLayer {
			slices.SortFunc(added[from:i+1], l.compare)
			from = i + 1
		}
	}
	l.added = added[:0]
	return added
}

// merge inserts sorted slots into l.slots. It works from the back, so that each slot moves at most once.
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

// gallop is an exponential search: sort.Search at a cost that is logarithmic in the answer, and not in n.
// A merge is then quick both for a few new slots among many old ones, and for many among few.
func gallop(n int, reached func(int) bool) int {
	step := 1
	for step <= n && !reached(step-1) {
		step *= 2
	}
	from := step / 2
	return from + sort.Search(min(step-1, n)-from, func(i int) bool { return reached(from + i) })
}
