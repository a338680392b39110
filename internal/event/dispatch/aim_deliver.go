package dispatch

import (
	"sort"

	"github.com/diorama/diorama/internal/ecs/entity"
)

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
			t.cacheShortcut(t.dispatcher, target, route, from)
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
