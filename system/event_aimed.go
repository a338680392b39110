package system

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
)

// ErrTarget means that an event cannot be aimed at entities, because it does not begin with their IDs.
var ErrTarget = errors.New("event has no target")

// OnEntity is [On] for the events that are aimed at certain entities. An event is aimed at the entity in its first
// field, its target. The handler runs if the target is in the system and has the components of V, and receives them.
//
// V is a pointer to one component, such as *Health. For more, it is a struct of such pointers with the tags of a [Cache],
// and perhaps an entity.ID field for the entity. A pointer counts as a write unless it is tagged cache:"read", and
// stays valid until the handler returns. A malformed V is [ErrCache], and an E with another first field is [ErrTarget].
//
// The handler takes its turn among those of On, in system order. It is left out if the target does not
// match when the event is published, or no longer does when its turn comes: an earlier handler may have removed the entity.
// A handler that does not match when the event is published adds nothing to the event's cost.
func OnEntity[E, V any](c *Context, handle func(E, V), opts ...Option) {
	target := newEntityQuery(c, reflect.TypeFor[V]())
	o := &ecs.Observer{Aim: dispatch.AtTarget, Target: target}
	// The dispatcher calls one of these two for a target that it already knows to match.
	callWithID := func(e E, id *entity.ID) {
		var v V
		target.FillUnchecked(*id, unsafe.Pointer(&v))
		handle(e, v)
	}
	o.CallWithID = *(*unsafe.Pointer)(unsafe.Pointer(&callWithID))
	if reflect.TypeFor[V]().Kind() == reflect.Pointer {
		o.CallWithComponent = *(*unsafe.Pointer)(unsafe.Pointer(&handle))
	}
	onAimed(c, o, handle == nil, opts, func(e E) {
		if v := *new(V); target.Fill(dispatch.EntityField(&e, 0), unsafe.Pointer(&v)) {
			handle(e, v)
		}
	})
}

// OnPair is [OnEntity] for an event whose first two fields are entities. The handler runs if the first
// has the components of A, and the second those of B. For contacts, in either order, use collision.OnEntered.
func OnPair[E, A, B any](c *Context, handle func(E, A, B), opts ...Option) {
	first, second := newEntityQuery(c, reflect.TypeFor[A]()), newEntityQuery(c, reflect.TypeFor[B]())
	onAimed(c, &ecs.Observer{Aim: dispatch.AtPair, Target: first, Other: second}, handle == nil, opts, func(e E) {
		var a A
		var b B
		if first.Fill(dispatch.EntityField(&e, 0), unsafe.Pointer(&a)) && second.Fill(dispatch.EntityField(&e, 1), unsafe.Pointer(&b)) {
			handle(e, a, b)
		}
	})
}

// OnBubbling is [OnEntity] for events that are aimed at an entity or at any of its descendants. Once all the target's
// handlers have run, the event bubbles up to the parent's, and so on to the root. V holds the components of the entity that
// the event has reached, and the event still names its target.
//
// A handler that returns true stops the event, which then reaches no higher entity. The other handlers of the
// same entity still run. The ancestors are found when the event is published, so a handler may remove the target.
func OnBubbling[E, V any](c *Context, handle func(E, V) (stop bool), opts ...Option) {
	reached, bubbling := newEntityQuery(c, reflect.TypeFor[V]()), dispatch.TopicOf[E](c.runtime().Dispatcher).Bubbling()
	onAimed(c, &ecs.Observer{Aim: dispatch.AtAncestor, Target: reached}, handle == nil, opts, func(e E) {
		if v := *new(V); reached.Fill(bubbling.At, unsafe.Pointer(&v)) && handle(e, v) {
			bubbling.Stopped = true
		}
	})
}

// onAimed subscribes call as the handler of an observer. nilHandler says that the game's function, which call wraps, is nil.
//
// The call reads one or two IDs from the start of an event, and fills a V through an unsafe.Pointer. That is sound because it is subscribed
// only if E begins with those IDs, and because a query is valid only if the fields of its V are pointers to its components.
func onAimed[E any](c *Context, o *ecs.Observer, nilHandler bool, opts []Option, call func(E)) {
	if nilHandler {
		call = nil // which newHandler refuses
	}
	if err := checkTarget(reflect.TypeFor[E](), o.Other != nil); err != nil {
		c.Fail(err)
		return
	}
	h, own := newHandler(c, call, opts)
	if h == nil || !o.Target.Valid() || o.Other != nil && !o.Other.Valid() {
		return
	}
	if own.Hearing != journal.EveryRun && o.Aim == dispatch.AtAncestor {
		c.Fail(fmt.Errorf("subscribing to %v: %w: OnBubbling can stop an event, so it cannot be outside the simulation; use On or OnEntity", reflect.TypeFor[E](), ErrOption))
		return
	}
	if len(own.If)+len(c.system().Options().If) > 0 || own.Hearing != journal.EveryRun { // a direct call would skip the conditions and the journal
		o.CallWithComponent, o.CallWithID = nil, nil
	}
	o.Handler = h
	o.Register()
	c.system().Subscribe(h, deliveryOf[E](), own)
}

// checkTarget returns an error unless an event type begins with the ID of an entity, or for a pair with two.
func checkTarget(event reflect.Type, pair bool) error {
	isID := func(field int) bool {
		return event.Kind() == reflect.Struct && field < event.NumField() && event.Field(field).Type == reflect.TypeFor[entity.ID]()
	}
	switch {
	case pair && (!isID(0) || !isID(1)):
		return fmt.Errorf("subscribing to %v: %w: it must be a struct whose first two fields are of type entity.ID", event, ErrTarget)
	case !isID(0):
		return fmt.Errorf("subscribing to %v: %w: it must be a struct whose first field is an entity.ID", event, ErrTarget)
	}
	return nil
}

// This lets a game's package inline the calls inside the generic code that delivers aimed events; see package inline.
var _ = func(c *Context) { OnEntity(c, func(entity.Removed, *int) {}) }
