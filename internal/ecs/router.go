package ecs

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Observer is a handler of aimed events (see dispatch.Aim), with the queries that say which entities it is for.
type Observer struct {
	Handler *dispatch.Handler
	Aim     dispatch.Aim
	Target  *EntityQuery
	Other   *EntityQuery // for dispatch.AtPair, what the second entity must match

	// These are the two forms of a dispatch.Shortcut's Call, and are nil where the handler must not be called directly.
	// Each is a func(E, unsafe.Pointer). CallWithComponent is the game's own handler, if that takes a pointer to one
	// component. CallWithID takes a pointer to the target's ID, and fills the view with [EntityQuery.FillUnchecked].
	CallWithComponent, CallWithID unsafe.Pointer
}

// Register makes the observer's handler, which must be new, an aimed one.
func (o *Observer) Register() {
	q := o.Target.query
	q.observer = o
	o.Handler.Aim(o.Aim, func() dispatch.Router { return &router{world: q.world} })
}

// router is the dispatch.Router of one topic. It remembers the matching handlers of each archetype that an
// event has been aimed at, and of each pair of archetypes, so a handler that does not match costs an event nothing.
type router struct {
	world  *World
	routes archetypeCache[route]
}

// route holds the attached handlers that match one archetype. Each list is in the order in which its handlers run.
type route struct {
	first    *Observer           // the observer of single[0], or nil
	single   []*dispatch.Handler // the AtTarget and AtAncestor handlers, which need no second entity
	bubbling []*dispatch.Handler // the AtAncestor handlers, which also receive the events of descendants
	pairs    []*Observer         // the AtPair observers, which must also match a second entity

	withOther archetypeCache[[]*dispatch.Handler] // single merged with the pairs that match, by the second entity's archetype
}

// Invalidate forgets every route.
func (r *router) Invalidate() { r.routes = archetypeCache[route]{} }

// Route lists the handlers for a target, and for the pair of it and other.
func (r *router) Route(target, other ID) []*dispatch.Handler {
	w := r.world
	if !w.entities.Alive(target) {
		return nil
	}
	route := r.routeOf(target)
	if len(route.pairs) == 0 || !w.entities.Alive(other) {
		return route.single
	}
	b := w.ArchetypeOf(other)
	if handlers := route.withOther.get(b); handlers != nil {
		return *handlers
	}
	return route.addPairRoute(&w.archetypes, b)
}

// NextAncestor returns the nearest ancestor of an entity that has bubbling handlers, and its handlers.
func (r *router) NextAncestor(id ID) (ID, []*dispatch.Handler) {
	w := r.world
	for ancestor := w.hierarchy.Parent(id); ancestor != 0; ancestor = w.hierarchy.Parent(ancestor) {
		if route := r.routeOf(ancestor); len(route.bubbling) > 0 {
			return ancestor, route.bubbling
		}
	}
	return 0, nil
}

// Shortcut returns a target's page and, if the first handler of its route can be called directly, how.
func (r *router) Shortcut(target ID) (s dispatch.Shortcut, page uint32, ok bool) {
	w := r.world
	if !w.entities.Alive(target) || w.auditor.enabled || w.entities.Loc(entity.IndexOf(target))&deferredBit != 0 {
		return s, 0, false
	}
	p := w.storage.PageAt(w.locOf(target))
	if o := r.routeOf(target).first; o != nil {
		if c := o.Target.query.fields; o.CallWithComponent != nil && !c[0].Component.tracksRows {
			s = dispatch.Shortcut{Call: o.CallWithComponent, Column: c[0].Component.Column(p.number), Stride: c[0].Component.Size}
		} else {
			s = dispatch.Shortcut{Call: o.CallWithID, Column: unsafe.Pointer(&p.ids[0]), Stride: unsafe.Sizeof(target)}
		}
	}
	return s, p.number, true
}

// routeOf returns the route of a living entity.
func (r *router) routeOf(id ID) *route {
	a := r.world.ArchetypeOf(id)
	if route := r.routes.get(a); route != nil {
		return route
	}
	return r.addRoute(a)
}

// addRoute finds and remembers an archetype's route. It looks only at the queries of the
// archetype's own scenes, so its cost does not grow with the number of other scenes.
func (r *router) addRoute(a *Archetype) *route {
	var matching []*Observer
	for tag := range a.tags.all() {
		for _, q := range tag.queries {
			if o := q.observer; o != nil && o.Handler.RoutedBy(r) && q.matches(a) {
				matching = append(matching, o)
			}
		}
	}
	slices.SortFunc(matching, func(x, y *Observer) int { return x.Handler.Compare(y.Handler) })
	added := &route{}
	for _, o := range slices.Compact(matching) { // a query is found twice if the archetype is both entered in its scene and registered with its system
		if o.Aim == dispatch.AtPair {
			added.pairs = append(added.pairs, o)
			continue
		}
		added.first = cmp.Or(added.first, o)
		if added.single = append(added.single, o.Handler); o.Aim == dispatch.AtAncestor {
			added.bubbling = append(added.bubbling, o.Handler)
		}
	}
	r.routes.put(&r.world.archetypes, a, added)
	return added
}

// addPairRoute finds and remembers the handlers for a pair whose second entity has the archetype b.
func (r *route) addPairRoute(g *archetypeGraph, b *Archetype) []*dispatch.Handler {
	handlers := slices.Clone(r.single)
	for _, o := range r.pairs {
		if o.Other.matches(b) {
			handlers = append(handlers, o.Handler)
		}
	}
	slices.SortFunc(handlers, (*dispatch.Handler).Compare)
	r.withOther.put(g, b, &handlers)
	return handlers
}
