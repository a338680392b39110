package dispatch

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// This file is the fast path of aimed events. Most are published by a handler, many at a time, and match one handler or none.
//
// The world stores the entities of an archetype in pages, so all the entities of a page have the same components and match the same
// handlers. A topic therefore caches, for each page, how it delivered the last event to it. The next event for that page skips
// both the router and the handler's test of its target, which makes it three times as fast.

// Shortcut is how to call a handler for the entities of one page, which are known to match it.
type Shortcut struct {
	// Call is a func(E, unsafe.Pointer), for the topic's E. Its second argument is Column + row*Stride, for the target's row.
	Call   unsafe.Pointer
	Column unsafe.Pointer
	Stride uintptr
}

// pageShortcut is what a topic remembers for one page.
type pageShortcut struct {
	Shortcut
	handler *Handler // nil if no handler matches
	from    *Owner   // the publisher that it is valid for, since an event may be addressed to the publisher's scene alone
	// epoch is the Dispatcher.Epoch, the clock of change tracking, at which it was cached, and it is valid only until that advances.
	// So a Call need not record its writes: the delivery that cached it has marked the whole page as written in this epoch.
	epoch uint64
}

// cacheShortcut sets the shortcut for a target's page, if route has at most one handler, and that can be called directly.
// The topic must have only AtTarget handlers, and the caller must go on to deliver the event.
func (l *handlerList) cacheShortcut(d *Dispatcher, target entity.ID, route []*Handler, from *Owner) {
	if len(route) > 1 {
		return
	}
	shortcut, page, ok := l.aimed.router.Shortcut(target)
	s := pageShortcut{Shortcut: shortcut, from: from, epoch: d.Epoch}
	if len(route) == 1 && route[0].hears(from) {
		s.handler = route[0]
		ok = ok && s.Call != nil && s.handler.gauge == nil // a direct call would not be timed for the profiler
	}
	if ok {
		grow.To(&l.aimed.shortcuts, int(page))
		l.aimed.shortcuts[page] = s
	}
}

// publishByShortcut is [Topic.Publish] for an event that a handler publishes on a topic that has shortcuts.
func (t *Topic[E]) publishByShortcut(e E, from *Owner) {
	d := t.dispatcher
	if target := EntityField(&e, 0); d.Entities.Alive(target) {
		// An entity with a deferred move has a flag in the top of its location, so its page fails the bounds test.
		loc := d.Entities.Loc(entity.IndexOf(target))
		if page := uint(loc >> bitset.RowBits); page < uint(len(t.aimed.shortcuts)) {
			if s := &t.aimed.shortcuts[page]; s.epoch == d.Epoch && s.from == from {
				if caller := d.current; s.handler != nil {
					d.depth, d.current = d.depth+1, s.handler
					(*(*func(E, unsafe.Pointer))(unsafe.Pointer(&s.Call)))(e, unsafe.Add(s.Column, uintptr(loc%(1<<bitset.RowBits))*s.Stride))
					d.depth, d.current = d.depth-1, caller
				}
				return
			}
		}
	}
	t.publishToEach(e, from)
}

// forgetShortcuts must follow any change to the topic's handlers.
func (a *aimedHandlers) forgetShortcuts() {
	clear(a.shortcuts)
	a.shortcuts = a.shortcuts[:0]
}

// ForgetPage drops the shortcuts to a page that the world has released.
func (d *Dispatcher) ForgetPage(page uint32) {
	for _, a := range d.aimedTopics {
		if int(page) < len(a.shortcuts) {
			a.shortcuts[page] = pageShortcut{}
		}
	}
}
