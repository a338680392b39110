package schema

import (
	"reflect"
	"time"
	"unsafe"
)

// Hash adds the n consecutive values at p to h. The result is the same in every process, on amd64, arm64
// and wasm, and one call for n values gives the same as n calls for one.
//
// Fields tagged as shared or unhashed, functions and channels do not count. All NaNs are
// alike, and a time.Time is its instant and its offset from UTC.
//
// Inside a type that has a Clone method or an Err, values are hashed as a graph: pointers and interfaces are
// followed, cycles included. There an empty slice or map is the same as a nil one, since Clone methods
// often turn one into the other.
func (t *Type) Hash(h *Hasher, p unsafe.Pointer, n int) {
	plan := t.hashPlan(t.Err != nil)
	if plan.flat {
		h.writeFlat(plan, p, uintptr(n))
		return
	}
	for i := range uintptr(n) {
		h.writeValues(plan, unsafe.Add(p, i*plan.size), 1)
		h.writeDeferred()
	}
}

// writeValues writes n consecutive values by running each step of their plan on each value.
func (h *Hasher) writeValues(plan *hashPlan, p unsafe.Pointer, n uintptr) {
	if plan.flat {
		h.writeFlat(plan, p, n)
		return
	}
	for v := range n {
		for i := range plan.steps {
			s := &plan.steps[i]
			h.writeStep(s, unsafe.Add(p, v*plan.size+s.offset))
		}
	}
}

// writeStep writes the data at p, which is one field or run of fields, in the way that s.op says.
func (h *Hasher) writeStep(s *hashStep, p unsafe.Pointer) {
	switch s.op {
	case opArray:
		h.writeValues(s.elem().hashPlan(s.inGraph), p, s.count)
	case opString:
		h.String(*(*string)(p))
	case opTime:
		t := (*time.Time)(p)
		_, offset := t.Zone()
		h.Uint64(uint64(t.Unix()))
		h.Uint64(uint64(t.Nanosecond())<<32 | uint64(uint32(offset)))
	case opSlice:
		slice := (*SliceHeader)(p)
		h.writeLength(s, slice.Len, slice.Data == nil)
		h.follow(referent{at: slice.Data, elem: s.elem(), n: slice.Len}, s.inGraph)
	case opMap:
		m := reflect.NewAt(s.typ, p).Elem()
		h.writeLength(s, m.Len(), m.IsNil())
		if !h.forSortKey {
			h.follow(referent{at: m.UnsafePointer(), mapStep: s, n: m.Len()}, s.inGraph)
		}
	case opPointer:
		at := *(*unsafe.Pointer)(p)
		if h.writeFlag(at != nil) {
			h.follow(referent{at: at, elem: s.elem(), n: 1}, true)
		}
	case opInterface:
		if v := reflect.NewAt(s.typ, p).Elem().Elem(); h.writeFlag(v.IsValid()) {
			held, elem := reflect.New(v.Type()), Of(v.Type())
			held.Elem().Set(v)
			h.String(elem.Name)
			h.follow(referent{at: held.UnsafePointer(), elem: elem, n: 1}, true)
		}
	default:
		h.writeRun(s.op, p, s.count)
	}
}

// writeLength writes the length of a slice or map. Outside a graph, nil is -1, to tell it from empty.
func (h *Hasher) writeLength(s *hashStep, n int, isNil bool) {
	if isNil && !s.inGraph {
		n = -1
	}
	h.Uint64(uint64(n))
}

// writeFlag writes one byte for a bool, and returns the bool so that the caller can branch on it.
func (h *Hasher) writeFlag(flag bool) bool {
	var b [1]byte
	if flag {
		b[0] = 1
	}
	h.write(b[:])
	return flag
}
