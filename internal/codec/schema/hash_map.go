package schema

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A sort key is a hash of a map entry's key or element, which puts the entries in a fixed order.
// sortKeyDepth is how many nested slices, pointers and interfaces that hash follows. The limit also ends any cycle.
const sortKeyDepth = 3

// MapEntry points at copies of one key and element of a map. Hashing and saving both
// need a map's entries in a fixed order, and each fills in SortKey in its own way.
type MapEntry[S cmp.Ordered] struct {
	Key, Elem unsafe.Pointer
	SortKey   S
}

// Compare orders two entries by their SortKey.
func (e MapEntry[S]) Compare(other MapEntry[S]) int { return cmp.Compare(e.SortKey, other.SortKey) }

// writeMap writes a map's entries in an order that depends only on what they hold, not on Go's random iteration.
//
// Entries are sorted by a hash of the key. Different keys can tie, as NaNs and pointers to equal values do,
// and those entries are sorted by a hash of the element. Entries that still tie have no order
// to be written in, so only their sort key and their count are written.
func (h *Hasher) writeMap(s *hashStep, m reflect.Value) {
	key, elem := s.key().hashPlan(s.inGraph), s.elem().hashPlan(s.inGraph)
	entries := CopyEntries[uint64](m)
	for i, e := range entries {
		entries[i].SortKey = h.sortKeyOf(key, e.Key)
	}
	forEachTie(entries, func(tied []MapEntry[uint64]) {
		if len(tied) > 1 {
			h.Uint64(tied[0].SortKey)
			for i, e := range tied {
				tied[i].SortKey = h.sortKeyOf(elem, e.Elem)
			}
		}
		forEachTie(tied, func(tied []MapEntry[uint64]) {
			if e := tied[0]; h.writeFlag(len(tied) == 1) {
				h.writeValues(key, e.Key, 1)
				h.writeValues(elem, e.Elem, 1)
			} else {
				h.Uint64(e.SortKey)
				h.Uint64(uint64(len(tied)))
			}
		})
	})
}

// CopyEntries copies a map's keys and elements, which have no address while they are in the map.
func CopyEntries[S cmp.Ordered](m reflect.Value) []MapEntry[S] {
	n := m.Len()
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n)
	elems := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	entries := make([]MapEntry[S], 0, n)
	for it := m.MapRange(); it.Next(); {
		key, elem := keys.Index(len(entries)), elems.Index(len(entries))
		key.SetIterKey(it)
		elem.SetIterValue(it)
		entries = append(entries, MapEntry[S]{Key: unsafe.Pointer(key.UnsafeAddr()), Elem: unsafe.Pointer(elem.UnsafeAddr())})
	}
	return entries
}

// forEachTie sorts entries by SortKey, and visits each run of one or more entries with the same SortKey.
func forEachTie(entries []MapEntry[uint64], visit func([]MapEntry[uint64])) {
	slices.SortFunc(entries, MapEntry[uint64].Compare)
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].SortKey == entries[0].SortKey {
			n++
		}
		visit(entries[:n])
		entries = entries[n:]
	}
}

// sortKeyOf returns a separate hash of the value at p, down to sortKeyDepth. Of an inner map, only the length counts.
func (h *Hasher) sortKeyOf(plan *hashPlan, p unsafe.Pointer) uint64 {
	if h.sortKeyHasher == nil {
		h.sortKeyHasher = &Hasher{forSortKey: true}
	}
	h.sortKeyHasher.Reset()
	h.sortKeyHasher.writeValues(plan, p, 1)
	return h.sortKeyHasher.Sum()
}
