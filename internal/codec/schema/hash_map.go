package schema

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// sortKeyDepth is how many references deep a sort key looks. The limit also ends any cycle.
const sortKeyDepth = 3

// mapEntry points at copies of one key and element of a map.
type mapEntry struct {
	key, elem unsafe.Pointer
	sortKey   uint64
}

// writeMap writes a map's entries in an order that depends only on what they hold, not on Go's random iteration.
//
// Entries are sorted by a hash of the key. Different keys can tie, as NaNs and pointers to equal values do,
// and those entries are sorted by a hash of the element. Entries that still tie have no order
// to be written in, so only their sort key and their count are written.
func (h *Hasher) writeMap(s *hashStep, m reflect.Value) {
	key, elem := s.key().hashPlan(s.inGraph), s.elem().hashPlan(s.inGraph)
	entries := copyEntries(m)
	for i, e := range entries {
		entries[i].sortKey = h.sortKeyOf(key, e.key)
	}
	forEachTie(entries, func(tied []mapEntry) {
		if len(tied) > 1 {
			h.Uint64(tied[0].sortKey)
			for i, e := range tied {
				tied[i].sortKey = h.sortKeyOf(elem, e.elem)
			}
		}
		forEachTie(tied, func(tied []mapEntry) {
			if e := tied[0]; h.writeFlag(len(tied) == 1) {
				h.writeValues(key, e.key, 1)
				h.writeValues(elem, e.elem, 1)
			} else {
				h.Uint64(e.sortKey)
				h.Uint64(uint64(len(tied)))
			}
		})
	})
}

// copyEntries copies a map's keys and elements, which have no address while they are in the map.
func copyEntries(m reflect.Value) []mapEntry {
	n := m.Len()
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n)
	elems := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	entries := make([]mapEntry, 0, n)
	for it := m.MapRange(); it.Next(); {
		key, elem := keys.Index(len(entries)), elems.Index(len(entries))
		key.SetIterKey(it)
		elem.SetIterValue(it)
		entries = append(entries, mapEntry{key: unsafe.Pointer(key.UnsafeAddr()), elem: unsafe.Pointer(elem.UnsafeAddr())})
	}
	return entries
}

// forEachTie sorts entries by sortKey, and visits each run of one or more entries with the same sortKey.
func forEachTie(entries []mapEntry, visit func([]mapEntry)) {
	slices.SortFunc(entries, func(a, b mapEntry) int { return cmp.Compare(a.sortKey, b.sortKey) })
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].sortKey == entries[0].sortKey {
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
