package dispatch

import (
	"reflect"
	"sync"

	"github.com/diorama/diorama/internal/base/goroutine"
	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/event/journal"
)

// Dispatcher holds the topics of one event bus, and the state of the delivery in progress.
// The zero value is ready. [Topic.Publish] does the delivering.
//
// Handlers nest when one publishes an event, and an outermost handler is one that runs inside no other. While a handler
// or a cache loop (a loop over a system's query) runs, the world defers its structural changes. A flush applies them.
type Dispatcher struct {
	// Epoch is the clock of change tracking, with which the world stamps writes. It advances before each
	// outermost handler of a tick or frame. No pointer to a component outlives the epoch in which it was obtained.
	Epoch uint64
	// EpochStep is what each outermost handler adds to Epoch. It is zero between ticks.
	EpochStep uint64
	// OnFlush applies the world's deferred changes; see RequestFlush.
	// It is nil for a standalone bus, which is one that belongs to no game.
	OnFlush func()
	// Entities locates the targets of aimed events. It is nil for a standalone bus.
	Entities *entityindex.Index

	depth      int          // how many handlers and cache loops are in progress
	current    *Handler     // the innermost running handler; a panic leaves it set, for the Failure
	simulator  goroutine.ID // the goroutine that is running the simulation; see InSimulation
	flushDue   bool         // see RequestFlush
	blocked    bool         // see updateBlocked
	muted      bool
	refusal    error  // see Refuse
	beforeNext func() // see BeforeNextEvent
	parallel   bool
	err        error      // the first *Failure
	mu         sync.Mutex // guards err while parallel
	deepEvents []string   // the types of the nested events that are closest to MaxDepth
	handlerSeq uint64     // how many handlers have been created

	topics      sync.Map                // reflect.Type to *Topic[E], for any goroutine
	topicCache  ptrmap.Map[handlerList] // the topics that TopicOf has returned, for a quick look-up
	topicSlots  [256]topicSlot          // a direct-mapped cache of topicCache, which TopicOf reads inline
	types       []reflect.Type          // the event types in topicCache, in order of first use
	aimedTopics []*aimedHandlers        // of each topic that has had an aimed handler

	// Journal records what outside handlers have heard; see [Outside].
	Journal journal.Journal
}

// Types lists the event types that [TopicOf] has been called for, in order of first use.
func (d *Dispatcher) Types() []reflect.Type { return d.types }

// Depth is the number of handlers and cache loops in progress.
func (d *Dispatcher) Depth() int { return d.depth }

// Enter raises the depth, so that the world defers structural changes as it does inside a handler:
//
//	defer d.Leave(d.Enter())
func (d *Dispatcher) Enter() (outerDepth int) {
	d.depth++
	return d.depth - 1
}

// Leave restores the depth that Enter returned, which also closes any Enter that a panic left open.
// At depth zero it flushes.
func (d *Dispatcher) Leave(outerDepth int) {
	d.depth = outerDepth
	d.Flush()
}

// RequestFlush asks for one call to OnFlush when the depth next returns to zero.
func (d *Dispatcher) RequestFlush() { d.flushDue = true }

// Flush calls OnFlush now, if that was requested and the depth is zero.
func (d *Dispatcher) Flush() {
	if d.flushDue && d.depth == 0 {
		d.flush()
	}
}

// If flush were inlined into Flush and Leave, they would be too large to inline.
//
//go:noinline
func (d *Dispatcher) flush() {
	d.flushDue = false
	d.OnFlush()
}

// BeforeNextEvent has f run once, just before the next event is delivered, and replaces any earlier f.
// The scheduler uses it to put handlers in order once after many changes.
func (d *Dispatcher) BeforeNextEvent(f func()) { d.beforeNext = f }

// Mute turns muting on or off. While it is on, events are dropped and the world runs no hooks.
// A load mutes the dispatcher while it sets scenes up again.
func (d *Dispatcher) Mute(on bool) {
	d.muted = on
	d.updateBlocked()
}

// Muted reports whether muting is on.
func (d *Dispatcher) Muted() bool { return d.muted }

// SetParallel marks the start and the end of a parallel loop, in which workers run a cache's batches.
func (d *Dispatcher) SetParallel(on bool) {
	d.parallel = on
	d.updateBlocked()
}

// Refuse makes publishing an event a failure with that cause, and returns the cause that it replaces. Nil allows events again.
func (d *Dispatcher) Refuse(why error) (previous error) {
	previous, d.refusal = d.refusal, why
	d.updateBlocked()
	return previous
}

// updateBlocked gathers into one flag, which Publish tests, all the reasons not to deliver an event.
func (d *Dispatcher) updateBlocked() {
	d.blocked = d.parallel || d.muted || d.err != nil || d.refusal != nil
}

// Parallel reports whether a parallel loop is running. Its workers may call it.
func (d *Dispatcher) Parallel() bool { return d.parallel }

// RefuseParallel guards an operation that is unsafe inside a parallel loop. If one is running, it
// stops the game with the failure [ErrParallel] and returns true. The loop's workers may call it.
func (d *Dispatcher) RefuseParallel() bool {
	if d.parallel {
		d.Fail(ErrParallel)
	}
	return d.parallel
}

// Call runs f under the rules of a handler: structural changes wait until f returns, f is part of the
// simulation (see InSimulation), and a panic becomes the dispatcher's failure, which names owner unless that is nil.
func (d *Dispatcher) Call(owner *Owner, f func()) {
	if d.simulator == goroutine.Unset {
		d.simulator = goroutine.Current()
		defer d.EndRun()
	}
	outerDepth, caller := d.Enter(), d.current
	defer func() {
		if r := recover(); r != nil {
			d.failWithPanic(r)
		}
		d.current = caller
		d.Leave(outerDepth)
	}()
	if owner != nil {
		owner.placeholder.Owner = owner
		d.current = &owner.placeholder
	}
	f()
}

// Try is Call that returns the failure that f caused. It does not return an earlier one.
func (d *Dispatcher) Try(owner *Owner, f func()) error {
	failedBefore := d.err != nil
	if d.Call(owner, f); failedBefore {
		return nil
	}
	return d.err
}

// Guard runs f at depth zero, where changes to the world apply at once.
// A panic becomes the dispatcher's failure.
func (d *Dispatcher) Guard(f func()) {
	defer func() {
		if r := recover(); r != nil {
			d.unwind(r)
		}
	}()
	f()
}

// A game's dispatcher knows which goroutine, if any, is running the simulation: a whole tick or, between
// ticks, one outermost handler. An event that this goroutine posts is part of the game's state, and goes
// into snapshots and the hash. An event that any other code posts is input.

// BeginTick marks the calling goroutine as running the simulation, until EndRun.
func (d *Dispatcher) BeginTick() { d.simulator = goroutine.Current() }

// BeginRender marks the handlers that run until EndRun as not part of the simulation.
func (d *Dispatcher) BeginRender() { d.simulator = goroutine.Nobody }

// EndRun undoes BeginTick or BeginRender.
func (d *Dispatcher) EndRun() { d.simulator = goroutine.Unset }

// InSimulation reports whether the calling goroutine is running the simulation. Any goroutine may call it.
//
// The read races with the game's writes on purpose, because atomic writes would triple the cost of
// a Publish between ticks. A racing read of one word yields some value that was written, and only the
// caller itself writes, and later clears, its own ID. So the answer is always right.
//
//go:norace
//go:noinline
func (d *Dispatcher) InSimulation() bool {
	simulator := d.simulator
	return simulator != goroutine.Unset && simulator == goroutine.Current()
}
