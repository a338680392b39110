package dispatch

import (
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// An aimed event is a struct whose first field is the ID of an entity, its target. An aimed handler is one that
// is only for the targets that have certain components. A topic asks its [Router] which of them match a target.
// The handler's own function tests the target again, since an earlier handler may have changed or removed it.

// Aim says which entities a handler is for.
type Aim uint8

// The values of Aim.
const (
	Unaimed    Aim = iota // it receives every event
	AtTarget              // the event's target
	AtPair                // the event's target together with a second entity, which is the event's second field
	AtAncestor            // the event's target and then, as the event bubbles, each of its ancestors
	aimCount
)

// Router finds the aimed handlers of one topic that match an entity. The lists that it returns
// hold attached handlers, sorted by [Handler.Compare]. They are never edited, so a delivery may keep them.
type Router interface {
	// Route lists the handlers for an event's target. The argument other is the second entity of a pair, or zero if the topic has no AtPair handler.
	Route(target, other entity.ID) []*Handler
	// NextAncestor returns the nearest ancestor of an entity that has AtAncestor handlers, and its handlers. The list is empty if there is no such ancestor.
	NextAncestor(id entity.ID) (ancestor entity.ID, handlers []*Handler)
	// Shortcut returns the number of the storage page that holds a target, just after Route was asked about that target. If the first handler
	// that Route listed can be called directly, s says how. It reports false if nothing may be cached, as for a dead target or one with a deferred move.
	Shortcut(target entity.ID) (s Shortcut, page uint32, ok bool)
	// Invalidate tells the router that an aimed handler was attached or detached.
	Invalidate()
}

// Bubbling is the progress of the event that a topic is delivering to its AtAncestor handlers.
type Bubbling struct {
	At      entity.ID // the entity that the event has reached
	Stopped bool      // a handler sets it to keep the event from the ancestors of At
}

// aimedHandlers holds the attached handlers of a topic that have an [Aim].
type aimedHandlers struct {
	handlers  []*Handler // in no order
	counts    [aimCount]int
	router    Router
	bubbling  Bubbling
	shortcuts []pageShortcut // by page number
}

func (a *aimedHandlers) add(h *Handler) {
	h.index, a.handlers = len(a.handlers), append(a.handlers, h)
	a.counts[h.aim]++
	a.router.Invalidate()
}

func (a *aimedHandlers) remove(h *Handler) {
	last := len(a.handlers) - 1
	moved := a.handlers[last]
	a.handlers[h.index], moved.index = moved, h.index
	a.handlers = slices.Delete(a.handlers, last, last+1)
	a.counts[h.aim]--
	a.router.Invalidate()
}

// Aim makes a new handler an aimed one. The caller must have checked that the event's first field is an entity's
// ID, and for AtPair its second too. The topic calls newRouter for its first aimed handler.
func (h *Handler) Aim(aim Aim, newRouter func() Router) {
	if h.aim = aim; h.list.aimed.router == nil {
		h.list.aimed.router = newRouter()
		h.dispatcher.aimedTopics = append(h.dispatcher.aimedTopics, &h.list.aimed)
	}
}

// RoutedBy reports whether the handler is attached, and r is the router of its topic.
func (h *Handler) RoutedBy(r Router) bool { return h.attached && h.list.aimed.router == r }

// Bubbling returns the topic's one Bubbling, which is valid whenever an AtAncestor handler is running.
func (t *Topic[E]) Bubbling() *Bubbling { return &t.aimed.bubbling }

// EntityField returns field 0 or 1 of an event. That field, and any before it, must be an entity's ID.
func EntityField[E any](e *E, field int) entity.ID {
	return *(*entity.ID)(unsafe.Add(unsafe.Pointer(e), 8*field))
}
