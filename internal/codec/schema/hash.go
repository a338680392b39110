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
// A type that has a Clone method, or that [Type.Err] rejects, may hold pointers. Its values are hashed as a graph:
// pointers and interfaces are followed, cycles included. There an empty slice or map is the same as a nil one,
// since Clone methods often turn one into the other.
func (t *Type) Hash(h *Hasher, p unsafe.Pointer, n int) {
	h.writeEach(t.hashPlan(t.Err != nil), p, uintptr(n), true)
}

// writeValues writes n consecutive values that are part of a larger one, by their plan (hash_plan.go).
func (h *Hasher) writeValues(plan *hashPlan, p unsafe.Pointer, n uintptr) {
	h.writeEach(plan, p, n, false)
}

// writeEach writes n consecutive values. If they are outermost, it follows each with the referents that it has queued.
func (h *Hasher) writeEach(plan *hashPlan, p unsafe.Pointer, n uintptr, outermost bool) {
	if run := plan.singleRun(); run != nil { // the values are one longer run
		h.writeRun(run.op, p, n*run.count)
		return
	}
	var first uintptr
	if n > 1 && plan.isShortAndFlat() {
		first = h.writeFlat(plan, p, n)
	}
	var last []byte // what the previous value wrote, if the buffer still has all of that
	for v := first; v < n; v++ {
		value := unsafe.Add(p, v*plan.size)
		// Entities of one prefab often have the very same sprite or collider, and comparing is quicker than gathering its fields.
		if end := h.buffered + uint(len(last)); len(last) > 0 && end <= bufferSize && sameBytes(value, unsafe.Add(p, (v-1)*plan.size), 0, plan.size) {
			copy(h.buffer[h.buffered:end], last)
			h.buffered = end
			continue
		}
		start, flushes := h.buffered, h.flushes
		if plan.size < 8 { // too small to load a word from
			copy(h.small[:], bytesAt(value, plan.size))
			value = unsafe.Pointer(&h.small)
		}
		for i := range plan.stretches {
			stretch := &plan.stretches[i]
			if len(stretch.words) > 0 {
				h.writeWords(stretch.words, value)
			}
			switch s := stretch.then; {
			case s == nil:
			case s.op == opString:
				h.String(*(*string)(unsafe.Add(value, s.offset)))
			case s.op == opSlice && (*SliceHeader)(unsafe.Add(value, s.offset)).Data == nil && h.depth < MaxDepth: // a short cut for the usual slice
				h.writeLength(s, 0, true)
			default:
				h.writeStep(s, unsafe.Add(value, s.offset))
			}
		}
		if outermost && (h.tooDeep || len(h.deferred.queue) > 0) {
			h.writeDeferred()
		}
		if last = nil; outermost && !plan.flat && h.flushes == flushes {
			last = h.buffer[start:h.buffered]
		}
	}
}

// writeStep writes the data at p, which is one field or run of fields, in the way that s.op says. It does not take strings.
func (h *Hasher) writeStep(s *hashStep, p unsafe.Pointer) {
	switch s.op {
	case opArray:
		h.writeValues(s.elem().hashPlan(s.inGraph), p, s.count)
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

// writeLength writes the length of a slice or map. Nil is -1, to tell it from empty, except in a graph (see [Type.Hash]).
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

// referent is the memory that a slice, map, pointer or interface refers to.
type referent struct {
	at      unsafe.Pointer
	n       int       // the count of values, or of a map's entries
	elem    *Type     // the type of the values; nil for a map
	mapStep *hashStep // has a map's key and element types
}

// referentQueue lets a [Hasher] hash a value whose references may form cycles. Each referent is numbered
// in the order in which it is first met, and a reference is hashed as that number, not as an address.
// The referents themselves are hashed once each, after the value, breadth first, so a long list needs no stack.
type referentQueue struct {
	queue   []referent
	numbers map[referent]int // each referent's index in queue; mapStep is nil in the keys
}

// number returns the number of r, and queues r if it is new.
func (q *referentQueue) number(r referent) int {
	// The address alone does not identify a referent: a struct and its first field have the same one.
	id := referent{at: r.at, n: r.n, elem: r.elem}
	number, seen := q.numbers[id]
	if !seen {
		if q.numbers == nil {
			q.numbers = map[referent]int{}
		}
		number = len(q.queue)
		q.numbers[id] = number
		q.queue = append(q.queue, r)
	}
	return number
}

// follow hashes a reference. If r may be part of a cycle, it writes r's number and leaves r to writeDeferred.
// Otherwise it writes r at once. Even a value without pointers can contain itself, through a slice or map.
// So once a value nests past MaxDepth, the rest of it is treated as a graph too.
func (h *Hasher) follow(r referent, inGraph bool) {
	h.tooDeep = h.tooDeep || h.depth == MaxDepth
	switch {
	case r.n == 0, h.forSortKey && h.depth == sortKeyDepth: // there is nothing to write, or a map entry's sort key is at its depth limit
	case (inGraph || h.tooDeep) && !h.forSortKey && (r.elem == nil || !r.elem.graphPlan.flat): // flat values refer to nothing
		h.Uint64(uint64(h.deferred.number(r)))
	default:
		h.depth++
		h.writeReferent(r, inGraph)
		h.depth--
	}
}

// writeDeferred ends a value: it writes the queued referents, which may queue more, and empties the queue.
func (h *Hasher) writeDeferred() {
	for i := 0; i < len(h.deferred.queue); i++ {
		h.writeReferent(h.deferred.queue[i], true)
	}
	h.tooDeep = false
	if len(h.deferred.queue) > 0 {
		h.deferred = referentQueue{}
	}
}

// writeReferent writes the values, or the map, that r refers to.
func (h *Hasher) writeReferent(r referent, inGraph bool) {
	if r.elem != nil {
		h.writeValues(r.elem.hashPlan(inGraph), r.at, uintptr(r.n))
		return
	}
	m := r.at // a map is one pointer
	h.writeMap(r.mapStep, reflect.NewAt(r.mapStep.typ, unsafe.Pointer(&m)).Elem())
}
