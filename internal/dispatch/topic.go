package dispatch

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/diorama/diorama/internal/ptrmap"
)

// Topic delivers the events of one type.
type Topic[E any] struct {
	list // first, so that the hub's *list is also a *Topic[E]
	hub  *Hub
}

// TopicOf returns the hub's topic for E.
func TopicOf[E any](h *Hub) *Topic[E] {
	if l := h.topics.Get(ptrmap.KeyFor[E]()); l != nil {
		return (*Topic[E])(unsafe.Pointer(l))
	}
	typ := reflect.TypeFor[E]()
	t := &Topic[E]{list: list{name: typ.String()}, hub: h}
	if !h.refuseParallel() {
		h.topics.Put(ptrmap.TypeKey(typ), &t.list)
		h.types = append(h.types, typ)
	}
	return t
}

// Handler returns a detached handler that calls f.
func (t *Topic[E]) Handler(owner *Owner, f func(E)) *Handler {
	a := &Handler{call: *(*unsafe.Pointer)(unsafe.Pointer(&f)), Owner: owner, hub: t.hub, list: &t.list}
	if !t.hub.refuseParallel() {
		t.hub.added++
		a.added = t.hub.added
	}
	return a
}

// Heard reports whether any handler is attached.
func (t *Topic[E]) Heard() bool { return len(t.handlers) > 0 }

// Publish calls the attached handlers in order. With an owner, it leaves out
// the handlers of other scenes' systems.
func (t *Topic[E]) Publish(e E, from *Owner) {
	h := t.hub
	outer, caller := h.depth, h.current
	if (h.blocked || outer >= MaxDepth-chainKept) && !h.admit(t.name) {
		return
	}
	t.shared = true
	if outer == 0 {
		t.publishOutermost(e, from)
		return
	}
	h.depth = outer + 1
	for _, a := range t.handlers {
		if a.hears(from) && !h.blocked {
			h.current = a
			(*(*func(E))(unsafe.Pointer(&a.call)))(e)
		}
	}
	h.depth, h.current = outer, caller
}

// publishOutermost also lets the world settle between handlers, and catches panics.
func (t *Topic[E]) publishOutermost(e E, from *Owner) {
	h := t.hub
	defer func() {
		if h.depth != 0 || h.blocked {
			h.rescue(recover())
		}
	}()
	for _, a := range t.handlers {
		if a.hears(from) && !h.blocked {
			h.Epoch += h.EpochStep
			h.depth, h.current = 1, a
			(*(*func(E))(unsafe.Pointer(&a.call)))(e)
			h.Leave(0)
		}
	}
	h.current = nil
}

func (a *Handler) hears(from *Owner) bool {
	return a.live && (from == nil || a.Owner == nil || a.Owner.Scene == from.Scene)
}

// rescue ends an outermost delivery that went wrong. A game reports the
// failure from its next step; a bus on its own has only a panic to report it.
func (h *Hub) rescue(panicked any) {
	if panicked != nil {
		h.failPanic(panicked)
	}
	h.current = nil
	h.Leave(0)
	if err := h.err; err != nil && h.OnSettle == nil {
		h.Recover()
		panic(err)
	}
}

// chainKept is how many of an endless chain's last events are noted for its error.
const chainKept = 64

// admit decides on a delivery that is blocked or nested close to the limit.
func (h *Hub) admit(event string) bool {
	if h.refuseParallel() || h.blocked {
		return false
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
