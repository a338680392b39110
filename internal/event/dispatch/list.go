package dispatch

import (
	"slices"
	"sort"
	"sync/atomic"
	"unsafe"
)

// handlerList holds the attached handlers of a [Topic]. It is the part that needs no type parameter.
//
// Adding and removing a handler take amortised constant time: add appends, and remove leaves a
// tombstone. The next delivery, which visits every handler anyway, sorts the list first.
type handlerList struct {
	sole       *Handler   // the topic's handler, if it has only one, and that has no Aim
	handlers   []*Handler // those with no Aim; nil is a tombstone, and a list of length one never holds one
	aimed      aimedHandlers
	sorted     int            // the length of the prefix of handlers that is in order
	tombstones int            // how many elements of handlers are nil
	delivering bool           // a delivery is looping over this array, so it may only be appended to
	tap        unsafe.Pointer // a func(E) that sees each event before the handlers, or nil; any goroutine may replace it with Topic.SetTap
	event      string         // the name of the event type
	topic      untypedTopic   // the Topic that this list is part of
}

// Subscribers lets code that is not generic ask whether anything would receive a topic's events.
type Subscribers handlerList

// Any reports whether the topic has a handler or a tap.
func (s *Subscribers) Any() bool {
	return len(s.handlers)+len(s.aimed.handlers) > 0 || atomic.LoadPointer(&s.tap) != nil
}

func (l *handlerList) add(h *Handler) {
	defer l.changed()
	if h.aim != Unaimed {
		l.aimed.add(h)
		return
	}
	h.index, l.handlers = len(l.handlers), append(l.handlers, h)
}

func (l *handlerList) remove(h *Handler) {
	defer l.changed()
	if h.aim != Unaimed {
		l.aimed.remove(h)
		return
	}
	l.copyIfDelivering()
	l.handlers[h.index] = nil
	if l.tombstones++; l.tombstones > len(l.handlers)/2 {
		l.sort()
	}
}

// changed must follow a change to either list of handlers. It updates the two caches behind the fast paths of Publish: sole, and the shortcuts.
func (l *handlerList) changed() {
	if l.sole = nil; len(l.handlers) == 1 && len(l.aimed.handlers) == 0 {
		l.sole = l.handlers[0]
	}
	l.aimed.forgetShortcuts()
}

// copyIfDelivering makes the array safe to edit. A delivery in progress keeps the old one.
func (l *handlerList) copyIfDelivering() {
	if l.delivering {
		l.handlers, l.delivering = slices.Clone(l.handlers), false
	}
}

// dirty reports whether the list must be sorted before a delivery.
func (l *handlerList) dirty() bool { return l.tombstones > 0 || l.sorted < len(l.handlers) }

// sort drops the tombstones, and merges the appended handlers into the sorted prefix.
func (l *handlerList) sort() {
	l.copyIfDelivering()
	var buffer [8]*Handler // spares an allocation when few were appended
	isTombstone := func(h *Handler) bool { return h == nil }
	added := slices.DeleteFunc(append(buffer[:0], l.handlers[l.sorted:]...), isTombstone)
	slices.SortFunc(added, (*Handler).Compare)
	unmoved := len(slices.DeleteFunc(l.handlers[:l.sorted], isTombstone))
	total := unmoved + len(added)
	// Merge from the end, so that each old handler moves once. The i added handlers that
	// come before h will push it, and the old handlers after it, i places further.
	for i, h := range slices.Backward(added) {
		at, _ := slices.BinarySearchFunc(l.handlers[:unmoved], h, (*Handler).Compare)
		copy(l.handlers[at+i+1:], l.handlers[at:unmoved])
		l.handlers[at+i], unmoved = h, at
	}
	clear(l.handlers[total:])
	l.handlers, l.sorted, l.tombstones = l.handlers[:total], total, 0
	for i, h := range l.handlers {
		h.index = i
	}
	l.changed()
}

// skipOtherScenes serves an event that is addressed to one scene, whose Rank.Scene is scene. handlers is sorted by phase and
// then by scene, and starts with a handler of another scene. It returns how many handlers to skip to reach the scene's
// place in this phase, or else the next phase. A binary search keeps such an event cheap among hundreds of scenes.
func skipOtherScenes(handlers []*Handler, scene uint64) int {
	first := handlers[0].rank
	return sort.Search(len(handlers), func(i int) bool {
		r := &handlers[i].rank
		return r.Phase > first.Phase || first.Scene < scene && r.Scene >= scene
	})
}
