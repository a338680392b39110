package dispatch

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/diorama/diorama/internal/base/goroutine"
	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/base/ptrmap"
)

// Topic delivers the events of one type to their handlers. A [Dispatcher] has one for each type.
type Topic[E any] struct {
	handlerList // first, so that the *handlerList in the dispatcher's cache is also a *Topic[E]
	dispatcher  *Dispatcher
}

// untypedTopic is what a Topic[E] does for code that does not know E.
type untypedTopic interface {
	publishAt(event unsafe.Pointer)
	handlerFor(Observer) *Handler
	// timed wraps a func(E) in one that reports its running time to g.
	timed(call unsafe.Pointer, g *meter.Gauge) unsafe.Pointer
	// journalled wraps an outside handler's own func(E) in one that goes through the journal.
	journalled(h *Handler) unsafe.Pointer
	list() *handlerList
}

// TopicOf returns the dispatcher's topic for E, and creates it on first use.
func TopicOf[E any](d *Dispatcher) *Topic[E] {
	return inline.Nested(func() *Topic[E] {
		if slot := d.slotFor(ptrmap.KeyFor[E]()); slot.key == ptrmap.KeyFor[E]() {
			return (*Topic[E])(unsafe.Pointer(slot.list))
		}
		return lookUp[E](d)
	})
}

// topicSlot is an entry of a direct-mapped cache in front of Dispatcher.topicCache. It keeps the first type that claims it.
type topicSlot struct {
	key  ptrmap.Key
	list *handlerList
}

// slotFor returns the slot of an event type. Its index is a constant wherever the type is known.
func (d *Dispatcher) slotFor(key ptrmap.Key) *topicSlot {
	return &d.topicSlots[ptrmap.TypeHash(key)%uint32(len(d.topicSlots))]
}

// lookUp is the slow path of TopicOf. It finds or creates the topic, and caches it unless it is called inside Parallel.
func lookUp[E any](d *Dispatcher) *Topic[E] {
	key := ptrmap.KeyFor[E]()
	if l := d.topicCache.Get(key); l != nil {
		return (*Topic[E])(unsafe.Pointer(l))
	}
	t := SharedTopicOf[E](d)
	if !d.RefuseParallel() {
		d.topicCache.Put(key, &t.handlerList)
		d.types = append(d.types, reflect.TypeFor[E]())
		if slot := d.slotFor(key); slot.key == nil {
			*slot = topicSlot{key, &t.handlerList}
		}
	}
	return t
}

// SharedTopicOf is a slower [TopicOf] that any goroutine may call, in order to call [Topic.SetTap].
func SharedTopicOf[E any](d *Dispatcher) *Topic[E] {
	typ := reflect.TypeFor[E]()
	fresh := &Topic[E]{handlerList: handlerList{event: typ.String()}, dispatcher: d}
	fresh.topic = fresh
	t, _ := d.topics.LoadOrStore(typ, fresh)
	return t.(*Topic[E])
}

// PublishAt publishes the value of type t that event points to. If t has no topic, it does nothing.
func (d *Dispatcher) PublishAt(t reflect.Type, event unsafe.Pointer) {
	if topic, ok := d.topics.Load(t); ok {
		topic.(untypedTopic).publishAt(event)
	}
}

func (t *Topic[E]) publishAt(event unsafe.Pointer) { t.Publish(*(*E)(event), nil) }

// SetTap has each event passed to tap before any handler receives it. A nil tap ends that.
// Unlike a handler, a tap may be set from any goroutine. It must not publish or change the world.
func (t *Topic[E]) SetTap(tap func(E)) {
	atomic.StorePointer(&t.tap, *(*unsafe.Pointer)(unsafe.Pointer(&tap)))
}

// Handler returns a detached handler that calls f. The owner is nil outside systems.
func (t *Topic[E]) Handler(owner *Owner, f func(E)) *Handler {
	d := t.dispatcher
	h := &Handler{call: *(*unsafe.Pointer)(unsafe.Pointer(&f)), Owner: owner, dispatcher: d, list: &t.handlerList}
	if !d.RefuseParallel() {
		d.handlerSeq++
		h.seq = d.handlerSeq
	}
	return h
}

// Subscribers returns a view of the topic's handlers and tap, which stays current.
func (t *Topic[E]) Subscribers() *Subscribers { return (*Subscribers)(&t.handlerList) }

// Publish calls the attached handlers in order. If from is not nil, the event is for that owner's
// scene, and skips the handlers of other scenes. An outermost delivery, one made from inside no handler, also
// catches panics, advances the epoch (the clock of change tracking) before each
// handler, and flushes the world's deferred structural changes after each.
//
// Most events are published by a handler and have one subscriber. That case is inlined into the
// game's own code, and calls nothing but the subscriber.
func (t *Topic[E]) Publish(e E, from *Owner) {
	inline.NestedDo(func() {
		d := t.dispatcher
		if depth := d.depth; depth > 0 && depth < traceDepth && !d.blocked && d.beforeNext == nil && atomic.LoadPointer(&t.tap) == nil {
			if h, caller := t.sole, d.current; h != nil && h.hears(from) {
				d.depth, d.current = depth+1, h
				(*(*func(E))(unsafe.Pointer(&h.call)))(e)
				d.depth, d.current = depth, caller
				return
			}
			if len(t.aimed.shortcuts) > 0 {
				t.publishByShortcut(e, from)
				return
			}
		}
		t.publishToEach(e, from)
	})
}

// publishToEach is the general case of Publish: any depth, a tap, and any number of handlers.
func (t *Topic[E]) publishToEach(e E, from *Owner) {
	d := t.dispatcher
	outerDepth, caller := d.depth, d.current
	if (d.blocked || d.beforeNext != nil || outerDepth >= traceDepth) && !d.admit(t.event) {
		return
	}
	if outerDepth == 0 {
		// Between the ticks of a game, this goroutine counts as running the simulation until the delivery
		// ends, so the events that its handlers post are game state and not input. See InSimulation.
		betweenTicks := d.simulator == goroutine.Unset && d.OnFlush != nil
		if betweenTicks {
			d.simulator = goroutine.Current()
		}
		defer func() {
			if betweenTicks {
				d.simulator = goroutine.Unset
			}
			if d.depth != 0 || d.blocked { // a panic leaves the depth raised, and a failure blocks
				d.endFailedDelivery(recover())
			}
		}()
	}
	if tap := atomic.LoadPointer(&t.tap); tap != nil {
		d.depth = outerDepth + 1 // so that the deferred function notices a panic
		(*(*func(E))(unsafe.Pointer(&tap)))(e)
		d.depth = outerDepth
	}
	if t.dirty() {
		t.sort()
	}
	wasDelivering := t.delivering
	t.delivering = true // a panic leaves this set, which costs one needless copy of the list
	if len(t.aimed.handlers) == 0 {
		t.call(t.handlers, e, from, outerDepth)
	} else {
		t.callAimed(e, from, outerDepth)
	}
	t.delivering, d.current = wasDelivering, caller
}

// call calls a sorted list of handlers in order. It skips those that have been detached, and those of other scenes if from is not nil.
func (t *Topic[E]) call(handlers []*Handler, e E, from *Owner, outerDepth int) {
	inline.Do(func() {
		d := t.dispatcher
		for i := 0; i < len(handlers); i++ {
			h := handlers[i]
			if !h.hears(from) {
				i += skipOtherScenes(handlers[i:], *from.SceneRank) - 1
				continue
			}
			if !h.attached || d.blocked {
				continue
			}
			if outerDepth == 0 {
				d.Epoch += d.EpochStep
			}
			d.depth, d.current = outerDepth+1, h
			(*(*func(E))(unsafe.Pointer(&h.call)))(e)
			d.Leave(outerDepth)
		}
	})
}
