package schema

import (
	"reflect"
	"unsafe"
)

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
	numbers map[referentKey]int // each referent's index in queue
}

// referentKey identifies a referent. The address is not enough: a struct and its first field have the same one.
type referentKey struct {
	at   unsafe.Pointer
	n    int
	elem *Type
}

// number returns the number of r, and queues r if it is new.
func (q *referentQueue) number(r referent) int {
	id := referentKey{r.at, r.n, r.elem}
	number, seen := q.numbers[id]
	if !seen {
		if q.numbers == nil {
			q.numbers = map[referentKey]int{}
		}
		number = len(q.queue)
		q.numbers[id] = number
		q.queue = append(q.queue, r)
	}
	return number
}

// follow hashes a reference. If r may be part of a cycle, it writes r's number and leaves r to writeDeferred.
// Otherwise it writes r at once. A plain value that nests past MaxDepth may contain itself through a slice
// or map, so the rest of it is treated as a graph too.
func (h *Hasher) follow(r referent, inGraph bool) {
	h.tooDeep = h.tooDeep || h.depth == MaxDepth
	switch {
	case r.n == 0, h.forSortKey && h.depth == sortKeyDepth: // there is nothing to write, or a sort key looks no deeper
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
	if h.tooDeep = false; len(h.deferred.queue) > 0 {
		h.deferred = referentQueue{}
	}
}

func (h *Hasher) writeReferent(r referent, inGraph bool) {
	if r.elem != nil {
		h.writeValues(r.elem.hashPlan(inGraph), r.at, uintptr(r.n))
		return
	}
	m := r.at // a map is one pointer
	h.writeMap(r.mapStep, reflect.NewAt(r.mapStep.typ, unsafe.Pointer(&m)).Elem())
}
