package dispatch

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/event/journal"
)

// The inspector and the profiler watch a game by adding handlers and by wrapping their functions.
// So Publish never tests whether a tool is watching, and costs nothing more when none is.

// Observer receives events of a type that it does not know at compile time.
type Observer interface {
	// Wants is called for each event, and reports whether to pass it to Receive, which may allocate a copy.
	Wants() bool
	Receive(event any)
}

// Observe attaches an observer, ahead of every other handler, to one of the dispatcher's [Dispatcher.Types].
func (d *Dispatcher) Observe(event reflect.Type, o Observer) *Handler {
	topic, _ := d.topics.Load(event)
	h := topic.(untypedTopic).handlerFor(o)
	h.AttachOutside(Rank{Phase: math.MinInt}, journal.Deduplicated)
	return h
}

func (t *Topic[E]) handlerFor(o Observer) *Handler {
	return t.Handler(nil, func(e E) {
		if o.Wants() {
			o.Receive(e)
		}
	})
}

// Gauge returns the gauge that times the handler, or nil.
func (h *Handler) Gauge() *meter.Gauge { return h.gauge }

// Measure has m time a system's handler, from its next event on. A nil m ends the timing.
func (h *Handler) Measure(m *meter.Meter) {
	if h.gauge.Meter() == m {
		return
	}
	h.list.changed()
	if h.gauge != nil {
		h.call, h.gauge = h.unwrapped, nil
	}
	if m != nil {
		h.unwrapped, h.gauge = h.call, m.Gauge(h.Owner.Scene, h.Owner.Name())
		h.call = h.list.topic.timed(h.unwrapped, h.gauge)
	}
}

func (t *Topic[E]) timed(call unsafe.Pointer, g *meter.Gauge) unsafe.Pointer {
	f := meter.Timed(g, *(*func(E))(unsafe.Pointer(&call)))
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}
