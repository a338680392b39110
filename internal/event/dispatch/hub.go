// Package dispatch delivers typed events to ordered handlers on one goroutine.
//
// A [Hub] also counts how deep the running handlers are nested. The world puts
// off moving entities while that count is above zero, and catches up through
// [Hub.OnSettle] when it returns there.
package dispatch

import (
	"reflect"
	"sync"

	"github.com/diorama/diorama/internal/base/goroutine"
	"github.com/diorama/diorama/internal/base/ptrmap"
)

// MaxDepth is how deep events may nest before the chain counts as endless.
const MaxDepth = 10_000

// Dispatcher holds a bus's topics and the state of the delivery in progress.
type Dispatcher struct {
	// Epoch grows before each outermost handler of a tick or frame. No pointer
	// to a component outlives the epoch in which it was obtained.
	Epoch uint64
	// EpochStep is what each outermost handler adds to Epoch: zero between ticks.
	EpochStep uint64
	// OnFlush runs when the outermost handler ends after a call to Unsettle.
	// It is nil for a bus that belongs to no game.
	OnFlush func()

	depth     int
	current   *Handler     // the innermost running handler; a panic leaves it set
	simulator goroutine.ID // see InSimulation
	unsettled bool
	blocked   bool // parallel || muted || err != nil
	muted     bool
	reorder   func() // puts handlers in order, before the next event
	parallel  bool
	err       error
	mu        sync.Mutex // guards err while parallel
	chain     []string   // the last events before MaxDepth
	added     uint64
	topics    ptrmap.Map[list] // those of allTopics that the hub's goroutine has used
	allTopics sync.Map         // reflect.Type to *Topic
	types     []reflect.Type
}

// Mute starts or ends a stretch in which no event is delivered and no hook runs.
func (h *Dispatcher) Mute(on bool) { h.muted, h.blocked = on, on || h.err != nil }

// Muted reports whether such a stretch is in progress.
func (h *Dispatcher) Muted() bool { return h.muted }

// Depth is the number of handlers and cache loops in progress.
func (h *Dispatcher) Depth() int { return h.depth }

// Enter begins a stretch in which entities must not move. Pass its result to Leave.
func (h *Dispatcher) Enter() (outer int) {
	h.depth++
	return h.depth - 1
}

// Leave ends the stretch that Enter began, and any that a panic left open inside it.
func (h *Dispatcher) Leave(outer int) {
	h.depth = outer
	if outer == 0 && h.unsettled {
		h.settle()
	}
}

// Flush calls OnSettle now, if that is due and no handler is running.
func (h *Dispatcher) Flush() {
	if h.unsettled && h.depth == 0 {
		h.settle()
	}
}

// RequestFlush asks for a call to OnSettle when the outermost handler ends.
func (h *Dispatcher) RequestFlush() { h.unsettled = true }

//go:noinline
func (h *Dispatcher) settle() { // inlined here, it would keep Settle and Leave from being inlined
	h.unsettled = false
	h.OnFlush()
}

// BeforeNextEvent has f run once, just before the next event is delivered, in place of any earlier one.
func (h *Dispatcher) BeforeNextEvent(f func()) { h.reorder = f }

// Parallel reports whether other goroutines are running a cache's batches.
func (h *Dispatcher) Parallel() bool { return h.parallel }

// RefuseParallel fails the tick, and reports so, if a cache's batches are running in parallel.
func (h *Dispatcher) RefuseParallel() bool {
	if h.parallel {
		h.Fail(ErrParallel)
	}
	return h.parallel
}

// SetParallel marks the start and the end of such a run.
func (h *Dispatcher) SetParallel(on bool) { h.parallel, h.blocked = on, on || h.muted || h.err != nil }

// Call runs f as a handler of the owner's, which may be nil. A panic becomes the hub's failure.
func (h *Dispatcher) Call(owner *Owner, f func()) {
	if h.simulator == goroutine.Unset {
		h.simulator = goroutine.Current()
		defer h.EndRun()
	}
	outer, caller := h.Enter(), h.current
	defer func() {
		if r := recover(); r != nil {
			h.failPanic(r)
		}
		h.current = caller
		h.Leave(outer)
	}()
	if owner != nil {
		owner.idle.Owner = owner
		h.current = &owner.idle
	}
	f()
}

// Try is Call that returns the failure, if f brought one about.
func (h *Dispatcher) Try(owner *Owner, f func()) error {
	failed := h.err != nil
	if h.Call(owner, f); failed {
		return nil
	}
	return h.err
}

// Guard runs f outside any handler. A panic becomes the hub's failure.
func (h *Dispatcher) Guard(f func()) {
	defer func() {
		if r := recover(); r != nil {
			h.failPanic(r)
			h.current = nil
			h.Leave(0)
		}
	}()
	f()
}

// Types lists the event types that have a topic, in order of first use.
func (h *Dispatcher) Types() []reflect.Type { return h.types }
