package schema

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// glanceDepth is how many references are followed to put a map's entries in order.
const glanceDepth = 3

type entry struct {
	key, elem unsafe.Pointer
	order     uint64
}

// entries feeds a map in an order that depends only on what it holds: by a
// glance at each key, and then at the element where keys look alike, as NaNs
// and pointers to equal things do. Entries that still look alike have no order
// to be walked in, so the glance is all that counts of them.
func (h *Hasher) entries(s *step, m reflect.Value) {
	key, elem := s.key().plan(s.inGraph), s.elem().plan(s.inGraph)
	list := copyEntries(m)
	for i, e := range list {
		list[i].order = h.glanceAt(key, e.key)
	}
	groups(list, func(alike []entry) {
		if len(alike) > 1 {
			h.Uint64(alike[0].order)
			for i, e := range alike {
				alike[i].order = h.glanceAt(elem, e.elem)
			}
		}
		groups(alike, func(alike []entry) {
			if e := alike[0]; h.present(len(alike) == 1) {
				h.values(key, e.key, 1)
				h.values(elem, e.elem, 1)
			} else {
				h.Uint64(e.order)
				h.Uint64(uint64(len(alike)))
			}
		})
	})
}

func copyEntries(m reflect.Value) []entry {
	n := m.Len()
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n)
	elems := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	list := make([]entry, 0, n)
	for it := m.MapRange(); it.Next(); {
		key, elem := keys.Index(len(list)), elems.Index(len(list))
		key.SetIterKey(it)
		elem.SetIterValue(it)
		list = append(list, entry{key: unsafe.Pointer(key.UnsafeAddr()), elem: unsafe.Pointer(elem.UnsafeAddr())})
	}
	return list
}

// groups sorts list and visits each stretch of entries with the same order.
func groups(list []entry, visit func([]entry)) {
	slices.SortFunc(list, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	for len(list) > 0 {
		n := 1
		for n < len(list) && list[n].order == list[0].order {
			n++
		}
		visit(list[:n])
		list = list[n:]
	}
}

// glanceAt hashes one value to glanceDepth, taking only the length of maps.
func (h *Hasher) glanceAt(pl *plan, p unsafe.Pointer) uint64 {
	if h.glance == nil {
		h.glance = &Hasher{shallow: true}
	}
	h.glance.Reset()
	h.glance.values(pl, p, 1)
	return h.glance.Sum()
}
