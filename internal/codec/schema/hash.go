package schema

import (
	"reflect"
	"time"
	"unsafe"
)

// Hash feeds n consecutive values to h. One call for n values and n calls for
// one feed the same, in every process, on amd64, arm64 and wasm.
//
// Fields tagged as shared or unhashed, functions and channels do not count. All NaNs are
// alike, and a time.Time is its instant and its offset from UTC. Within a type
// that has a Clone or an Err, pointers and interfaces are followed, cycles
// included, and an empty slice or map is the same as a nil one, since Clone
// methods often turn one into the other. A value may contain itself.
func (t *Type) Hash(h *Hasher, p unsafe.Pointer, n int) {
	pl := t.plan(t.Err != nil)
	if pl.flat {
		h.flat(pl, p, uintptr(n))
		return
	}
	for i := range uintptr(n) {
		h.values(pl, unsafe.Add(p, i*pl.size), 1)
		h.walkGraph()
	}
}

func (h *Hasher) values(pl *plan, p unsafe.Pointer, n uintptr) {
	if pl.flat {
		h.flat(pl, p, n)
		return
	}
	for v := range n {
		for i := range pl.steps {
			s := &pl.steps[i]
			h.step(s, unsafe.Add(p, v*pl.size+s.offset))
		}
	}
}

func (h *Hasher) step(s *step, p unsafe.Pointer) {
	switch s.kind {
	case stepArray:
		h.values(s.elem().plan(s.inGraph), p, s.count)
	case stepString:
		h.String(*(*string)(p))
	case stepTime:
		t := (*time.Time)(p)
		_, offset := t.Zone()
		h.Uint64(uint64(t.Unix()))
		h.Uint64(uint64(t.Nanosecond())<<32 | uint64(uint32(offset)))
	case stepSlice:
		slice := (*sliceHeader)(p)
		h.length(s, slice.len, slice.data == nil)
		h.follow(target{at: slice.data, elem: s.elem(), n: slice.len}, s.inGraph)
	case stepMap:
		m := reflect.NewAt(s.typ, p).Elem()
		h.length(s, m.Len(), m.IsNil())
		if !h.shallow {
			h.follow(target{at: m.UnsafePointer(), entries: s, n: m.Len()}, s.inGraph)
		}
	case stepPointer:
		at := *(*unsafe.Pointer)(p)
		if h.present(at != nil) {
			h.follow(target{at: at, elem: s.elem(), n: 1}, true)
		}
	case stepInterface:
		if v := reflect.NewAt(s.typ, p).Elem().Elem(); h.present(v.IsValid()) {
			held, elem := reflect.New(v.Type()), Of(v.Type())
			held.Elem().Set(v)
			h.String(elem.Name)
			h.follow(target{at: held.UnsafePointer(), elem: elem, n: 1}, true)
		}
	default:
		h.run(s.kind, p, s.count)
	}
}

func (h *Hasher) length(s *step, n int, isNil bool) {
	if isNil && !s.inGraph {
		n = -1
	}
	h.Uint64(uint64(n))
}

// present feeds its argument and returns it.
func (h *Hasher) present(is bool) bool {
	var b [1]byte
	if is {
		b[0] = 1
	}
	h.write(b[:])
	return is
}
