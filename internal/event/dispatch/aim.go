package dispatch

import (
	"slices"
	"sort"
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
	// Route lists the handlers for an event's target. Other is the second entity of a pair, or zero if the topic has no AtPair handler.
	Route(target, other entity.ID) []*Handler
	// NextAncestor returns the nearest ancestor of an entity that has AtAncestor handlers, and those. It returns none at the root.
	NextAncestor(id entity.ID) (ancestor entity.ID, handlers []*Handler)
	// Shortcut returns the page of a target that Route has just been asked about, or false if it is dead or has a deferred move.
	// If Route listed one handler, and that can be called directly, it also says how.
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

// RoutedBy reports whether the handler is attached to the topic of a router.
func (h *Handler) RoutedBy(r Router) bool { return h.attached && h.list.aimed.router == r }

// Bubbling returns the topic's one Bubbling, which is valid whenever an AtAncestor handler is running.
func (t *Topic[E]) Bubbling() *Bubbling { return &t.aimed.bubbling }

// EntityField returns field 0 or 1 of an event. That field, and any before it, must be an entity's ID.
func EntityField[E any](e *E, field int) entity.ID {
	return *(*entity.ID)(unsafe.Add(unsafe.Pointer(e), 8*field))
}

// callAimed delivers an event of a topic that has aimed handlers.
func (t *Topic[E]) callAimed(e E, from *Owner, outerDepth int) {
	a, target, other := &t.aimed, EntityField(&e, 0), entity.ID(0)
	if a.counts[AtPair] > 0 {
		other = EntityField(&e, 1)
	}
	route := a.router.Route(target, other)
	switch {
	case a.counts[AtAncestor] > 0:
		t.callAndBubble(route, e, from, outerDepth)
	case len(t.handlers) > 0:
		t.callMerged(route, e, from, outerDepth)
	default:
		if outerDepth > 0 && a.counts[AtPair] == 0 {
			t.remember(t.dispatcher, target, route, from)
		}
		t.call(route, e, from, outerDepth)
	}
}

// callAndBubble is callMerged, after which the event goes to the AtAncestor handlers of each of its target's ancestors.
func (t *Topic[E]) callAndBubble(route []*Handler, e E, from *Owner, outerDepth int) {
	a, target := &t.aimed, EntityField(&e, 0)
	// The whole way up is found first, so that it does not depend on what handlers remove, reparent or subscribe.
	type ancestorRoute struct {
		id       entity.ID
		handlers []*Handler
	}
	ancestors := make([]ancestorRoute, 0, 16)
	for id, handlers := a.router.NextAncestor(target); len(handlers) > 0; id, handlers = a.router.NextAncestor(id) {
		ancestors = append(ancestors, ancestorRoute{id, handlers})
	}
	outerEvent := a.bubbling
	a.bubbling = Bubbling{At: target}
	t.callMerged(route, e, from, outerDepth)
	for i := 0; i < len(ancestors) && !a.bubbling.Stopped; i++ {
		a.bubbling.At = ancestors[i].id
		t.call(ancestors[i].handlers, e, from, outerDepth)
	}
	a.bubbling = outerEvent
}

// callMerged calls the topic's unaimed handlers and a sorted list of aimed ones, all in the order of their ranks.
func (t *Topic[E]) callMerged(aimed []*Handler, e E, from *Owner, outerDepth int) {
	unaimed := t.handlers
	for len(unaimed) > 0 && len(aimed) > 0 {
		n := sort.Search(len(unaimed), func(i int) bool { return unaimed[i].Compare(aimed[0]) > 0 })
		t.call(unaimed[:n], e, from, outerDepth)
		t.call(aimed[:1], e, from, outerDepth)
		unaimed, aimed = unaimed[n:], aimed[1:]
	}
	if len(aimed) == 0 {
		aimed = unaimed
	}
	t.call(aimed, e, from, outerDepth)
}
