package journal

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/goroutine"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Listen returns the function to subscribe in place of handle, so that handle hears events as the mode says.
// It hears nothing of the ticks that have run already, even if they are run again. Any goroutine may call Listen.
//
// An event that was held back is delivered between ticks, through late, which must call the function that it is given
// under the rules of a handler, or else drop the event.
func Listen[E any](j *Journal, mode Mode, handle func(E), late func(deliver func())) func(E) {
	l := &listener[E]{recorder: recorder{journal: j, mode: mode, since: j.firstRuns.Load()}, handle: handle, late: late}
	return func(e E) {
		if j.phase == direct {
			handle(e)
		} else {
			l.hear(e)
		}
	}
}

// listener is the part of an outside listener that needs the type of its events. It is an [eventQueue].
type listener[E any] struct {
	recorder
	handle func(E)
	late   func(deliver func())

	event   E      // the one being recorded or delivered late, kept here so that taking its address allocates nothing
	deliver func() // passes event to handle
	held    deque[E]
}

func (l *listener[E]) hear(e E) {
	l.event = e
	switch l.decide(reflect.TypeFor[E](), unsafe.Pointer(&l.event), l) {
	case deliverNow:
		j := l.journal
		outer, simulator := j.phase, *j.config.Simulator
		j.phase, *j.config.Simulator = direct, goroutine.Nobody
		l.handle(e)
		if *j.config.Simulator = simulator; j.on {
			j.phase = outer
		}
	case hold:
		l.schema.DeepCopyInPlace(unsafe.Pointer(&l.event))
		l.held.push(l.event)
	case skip:
	}
}

func (l *listener[E]) takeFirst(deliver bool) {
	l.event = l.held.popFirst()
	if l.deliver == nil {
		l.deliver = func() { l.handle(l.event) }
	}
	if deliver {
		l.late(l.deliver)
	}
}

func (l *listener[E]) dropLast() { l.held.dropLast() }

// recorder decides what one listener does with each event.
type recorder struct {
	journal *Journal
	mode    Mode
	since   uint64 // Journal.firstRuns when it began to listen

	// These are set by the first event of a journalled tick, so that a game with no match pays nothing for them.
	schema  *schema.Type
	plan    *plan
	loosest matchLevel
	history *history
}

// decision is what becomes of an event.
type decision uint8

const (
	skip decision = iota
	deliverNow
	hold // the listener must add a deep copy to its queue
)

// tickPredatesListener reports whether the tick in progress first ran before the listener began to listen.
func (r *recorder) tickPredatesListener() bool {
	j := r.journal
	return j.firstRuns.Load()+j.tick <= r.since+j.newest
}

// decide journals an event of type t, for the listener that has the given queue.
func (r *recorder) decide(t reflect.Type, event unsafe.Pointer, queue eventQueue) decision {
	j := r.journal
	switch {
	case j.phase == restoring && r.mode == Deduplicated && j.config.Depth() == 1: // the announcement itself
		return deliverNow
	case j.phase != ticking, r.tickPredatesListener():
		return skip
	}
	if r.schema == nil {
		r.schema, r.plan, r.loosest, r.history = schema.Of(t), planOf(t), apartFromIDs, new(history)
		if slices.Contains(j.config.Exact, t) {
			r.loosest = equal
		}
	}
	if r.mode == Confirmed {
		j.unconfirmed.push(heldEvent{queue: queue, tick: j.tick})
		return hold
	}

	hashes, loosest := r.plan.fingerprint(event), r.loosest
	canWait := j.rerunning && loosest != equal
	if canWait { // a looser match must wait until all the re-run's events are known
		loosest = equalInSameTick
	}
	heard := r.history.matchUpTo(loosest, j.tick, hashes)
	if canWait && !heard {
		j.candidates.push(heldEvent{queue: queue, tick: j.tick, history: r.history, hashes: hashes})
		return hold
	}
	if j.record(r.history, j.tick, hashes); heard {
		return skip
	}
	return deliverNow
}
