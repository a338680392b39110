package dispatch

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/diorama/diorama/internal/base/goroutine"
	"github.com/diorama/diorama/internal/base/ptrmap"
)

// Topic delivers the events of one type.
type Topic[E any] struct {
	list // first, so that the hub's *list is also a *Topic[E]
	hub  *Dispatcher
}

// TopicOf returns the hub's topic for E.
func TopicOf[E any](h *Dispatcher) *Topic[E] {
	if l := h.topics.Get(ptrmap.KeyFor[E]()); l != nil {
		return (*Topic[E])(unsafe.Pointer(l))
	}
	t := SharedTopicOf[E](h)
	if !h.RefuseParallel() {
		h.topics.Put(ptrmap.KeyFor[E](), &t.list)
		h.types = append(h.types, reflect.TypeFor[E]())
	}
	return t
}

// SharedTopicOf is a slower [TopicOf] that any goroutine may call, in order to [Topic.SetTap].
func SharedTopicOf[E any](h *Dispatcher) *Topic[E] {
	typ := reflect.TypeFor[E]()
	fresh := &Topic[E]{list: list{name: typ.String()}, hub: h}
	fresh.topic = fresh
	t, _ := h.allTopics.LoadOrStore(typ, fresh)
	return t.(*Topic[E])
}

// PublishAt publishes the event of type t at an address. With no topic for the type, nothing hears it.
func (h *Dispatcher) PublishAt(t reflect.Type, event unsafe.Pointer) {
	if topic, ok := h.allTopics.Load(t); ok {
		topic.(interface{ publishAt(unsafe.Pointer) }).publishAt(event)
	}
}

func (t *Topic[E]) publishAt(event unsafe.Pointer) { t.Publish(*(*E)(event), nil) }

// SetTap has each event passed to tap before any handler hears it; nil ends
// that. Any goroutine may call it. The tap must not publish or change the world.
func (t *Topic[E]) SetTap(tap func(E)) {
	atomic.StorePointer(&t.tap, *(*unsafe.Pointer)(unsafe.Pointer(&tap)))
}

// Handler returns a detached handler that calls f.
func (t *Topic[E]) Handler(owner *Owner, f func(E)) *Handler {
	a := &Handler{call: *(*unsafe.Pointer)(unsafe.Pointer(&f)), Owner: owner, hub: t.hub, list: &t.list}
	if !t.hub.RefuseParallel() {
		t.hub.added++
		a.added = t.hub.added
	}
	return a
}

// Subscribers returns those who hear the topic.
func (t *Topic[E]) Subscribers() *Subscribers { return (*Subscribers)(&t.list) }

// Publish calls the attached handlers in order. With an owner, it leaves out
// the handlers of other scenes' systems. An outermost delivery also lets the
// world settle between handlers, and catches panics.
//
// It and its loop spell out their steps, Leave included, because the compiler
// does not inline this package's functions into generic code that is
// instantiated by a package which imports it only indirectly.
func (t *Topic[E]) Publish(e E, from *Owner) {
	h := t.hub
	outer, caller := h.depth, h.current
	if (h.blocked || h.reorder != nil || outer >= MaxDepth-chainKept) && !h.admit(t.name) {
		return
	}
	if outer == 0 {
		betweenTicks := h.simulator == goroutine.Unset && h.OnFlush != nil
		if betweenTicks {
			h.simulator = goroutine.Current()
		}
		defer func() {
			if betweenTicks {
				h.simulator = goroutine.Unset
			}
			if h.depth != 0 || h.blocked {
				h.rescue(recover())
			}
		}()
	}
	if len(t.handlers) != 1 || from != nil || atomic.LoadPointer(&t.tap) != nil {
		t.publishToEach(e, from)
	} else { // the loop's state would cost a lone handler a third more
		a := t.handlers[0]
		if outer == 0 {
			h.Epoch += h.EpochStep
		}
		h.depth, h.current = outer+1, a
		(*(*func(E))(unsafe.Pointer(&a.call)))(e)
		if h.depth = outer; outer == 0 && h.unsettled {
			h.settle()
		}
	}
	h.current = caller
}

func (t *Topic[E]) publishToEach(e E, from *Owner) {
	h := t.hub
	outer := h.depth
	if tap := atomic.LoadPointer(&t.tap); tap != nil {
		h.depth = outer + 1 // so that a panic is rescued
		(*(*func(E))(unsafe.Pointer(&tap)))(e)
		h.depth = outer
	}
	if t.dirty() {
		t.sort()
	}
	nested := t.delivering
	t.delivering = true // a panic leaves it set, which costs one needless copy
	for handlers, i := t.handlers, 0; i < len(handlers); i++ {
		a := handlers[i]
		if from != nil && a.rank.Scene != 0 && a.rank.Scene != *from.SceneRank {
			i += otherScenes(handlers[i:], *from.SceneRank) - 1
			continue
		}
		if !a.live || h.blocked {
			continue
		}
		if outer == 0 {
			h.Epoch += h.EpochStep
		}
		h.depth, h.current = outer+1, a
		(*(*func(E))(unsafe.Pointer(&a.call)))(e)
		if h.depth = outer; outer == 0 && h.unsettled {
			h.settle()
		}
	}
	t.delivering = nested
}

// rescue ends an outermost delivery that went wrong. A game reports the
// failure from its next step; a bus on its own has only a panic to report it.
func (h *Dispatcher) rescue(panicked any) {
	if panicked != nil {
		h.failPanic(panicked)
	}
	h.current = nil
	h.Leave(0)
	if err := h.err; err != nil && h.OnFlush == nil {
		h.ClearFailure()
		panic(err)
	}
}

// chainKept is how many of an endless chain's last events are noted for its error.
const chainKept = 64

// admit decides on a delivery that is blocked, waits for BeforeNext, or is nested close to the limit.
func (h *Dispatcher) admit(event string) bool {
	if h.RefuseParallel() || h.blocked {
		return false
	}
	if f := h.reorder; f != nil {
		h.reorder = nil
		f()
	}
	if h.depth < MaxDepth-chainKept {
		return true
	}
	h.chain = append(h.chain[:min(len(h.chain), h.depth-(MaxDepth-chainKept))], event)
	if h.depth < MaxDepth {
		return true
	}
	var names []string
	for _, name := range h.chain {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	h.fail(nil, fmt.Errorf("%w, nested %d deep: %s", ErrEndless, MaxDepth, strings.Join(names, " → ")), nil)
	return false
}
