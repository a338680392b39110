package dispatch

import (
	"slices"
	"sort"
	"sync/atomic"
	"unsafe"
)

// list is the part of a topic that does not depend on its event type.
//
// Adding and removing a handler take amortised constant time: add appends, and remove
// leaves a tombstone. The next delivery, which visits every handler anyway, sorts the list first.
type list struct {
	handlers   []*Handler     // nil is a tombstone; a list of one has none
	sorted     int            // the length of the prefix that is in order
	tombstones int            // the number of them in handlers
	delivering bool           // a delivery is looping over this array, so it may only be appended to
	tap        unsafe.Pointer // a func(E) or nil; any goroutine may replace it
	name       string
	topic      erased
}

// Subscribers is those who hear a topic.
type Subscribers list

// Any reports whether a handler or a tap is attached.
func (a *Subscribers) Any() bool { return len(a.handlers) > 0 || atomic.LoadPointer(&a.tap) != nil }

func (l *list) add(a *Handler) {
	a.index, l.handlers = len(l.handlers), append(l.handlers, a)
}

func (l *list) remove(a *Handler) {
	l.unshare()
	l.handlers[a.index] = nil
	if l.tombstones++; l.tombstones > len(l.handlers)/2 {
		l.sort()
	}
}

// unshare makes the array safe to edit, by copying it if a delivery is looping over it.
func (l *list) unshare() {
	if l.delivering {
		l.handlers, l.delivering = slices.Clone(l.handlers), false
	}
}

// dirty reports whether the list must be sorted before a delivery.
func (l *list) dirty() bool { return l.tombstones > 0 || l.sorted < len(l.handlers) }

// sort drops the tombstones, and merges the appended handlers into the sorted prefix.
func (l *list) sort() {
	l.unshare()
	var room [8]*Handler
	isTombstone := func(a *Handler) bool { return a == nil }
	added := slices.DeleteFunc(append(room[:0], l.handlers[l.sorted:]...), isTombstone)
	slices.SortFunc(added, (*Handler).compare)
	old := len(slices.DeleteFunc(l.handlers[:l.sorted], isTombstone))
	n := old + len(added)
	for _, a := range slices.Backward(added) { // from the end, so that each old handler moves once
		before, _ := slices.BinarySearchFunc(l.handlers[:old], a, (*Handler).compare)
		added = added[:len(added)-1]
		copy(l.handlers[before+len(added)+1:], l.handlers[before:old])
		l.handlers[before+len(added)], old = a, before
	}
	clear(l.handlers[n:])
	l.handlers, l.sorted, l.tombstones = l.handlers[:n], n, 0
	for i, a := range l.handlers {
		a.index = i
	}
}

// otherScenes counts the handlers of other scenes at the start of a sorted list, whose first must be one.
// It searches, so that an event for one scene costs little among many.
func otherScenes(handlers []*Handler, scene uint64) int {
	first := handlers[0].rank
	return sort.Search(len(handlers), func(i int) bool {
		r := &handlers[i].rank
		return r.Phase > first.Phase || first.Scene < scene && r.Scene >= scene
	})
}
