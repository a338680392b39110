package dispatch

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/meter"
)

// Tools watch a game by swapping and adding handlers, so that publishing never asks whether one is there.

// Observer hears events of a type that it does not know.
type Observer interface {
	// Wants is called for each event, and says whether to pass it to Hear.
	Wants() bool
	Receive(event any)
}

// erased is what a topic can do for code that does not know its event type.
type erased interface {
	timed(call unsafe.Pointer, g *meter.Gauge) unsafe.Pointer
	observe(Observer) *Handler
}

func (t *Topic[E]) timed(call unsafe.Pointer, g *meter.Gauge) unsafe.Pointer {
	f := meter.Timed(g, *(*func(E))(unsafe.Pointer(&call)))
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}

func (t *Topic[E]) observe(o Observer) *Handler {
	return t.Handler(nil, func(e E) {
		if o.Wants() {
			o.Receive(e)
		}
	})
}

// Observe attaches an observer, ahead of every other handler, to one of the hub's [Hub.Types].
func (h *Dispatcher) Observe(event reflect.Type, o Observer) *Handler {
	topic, _ := h.allTopics.Load(event)
	a := topic.(erased).observe(o)
	a.Attach(Rank{Phase: math.MinInt})
	return a
}

// Gauge returns what times the handler, or nil.
func (a *Handler) Gauge() *meter.Gauge { return a.gauge }

// Measure has a system's handler timed by a meter from its next event on, or by none.
func (a *Handler) Measure(m *meter.Meter) {
	if a.gauge.Meter() == m {
		return
	}
	if a.gauge != nil {
		a.call, a.gauge = a.plain, nil
	}
	if m != nil {
		a.plain, a.gauge = a.call, m.Gauge(a.Owner.Scene, a.Owner.Name())
		a.call = a.list.topic.timed(a.plain, a.gauge)
	}
}

// Name is the system's name, or "Populate" for the context of a scene's Populate.
func (o *Owner) Name() string {
	if o.System == "" {
		return "Populate"
	}
	return o.System
}
