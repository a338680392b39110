package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/diorama/diorama/internal/base/recovered"
)

// Causes of a [Failure].
var (
	ErrEndless  = errors.New("endless chain of events")
	ErrPanic    = recovered.ErrPanic
	ErrParallel = errors.New("inside Parallel only the batch, Value, Has and Alive may be used")
)

// Failure says what stopped a game, and where.
type Failure struct {
	Scene  string // empty unless a system was running
	System string
	Event  string // the type of the event being handled, if there was one
	Stack  string
	Err    error
}

func (f *Failure) Error() string {
	var b strings.Builder
	for _, place := range []struct{ format, name string }{{"scene %q: ", f.Scene}, {"system %q: ", f.System}, {"on %s: ", f.Event}} {
		if place.name != "" {
			fmt.Fprintf(&b, place.format, place.name)
		}
	}
	b.WriteString(f.Err.Error())
	if f.Stack != "" {
		b.WriteString("\n" + f.Stack)
	}
	return b.String()
}

func (f *Failure) Unwrap() error { return f.Err }

// Err returns the first failure, as a *[Failure], or nil. No handler is called while there is one.
func (d *Dispatcher) Err() error { return d.err }

// ClearFailure forgets the failure, so that events are delivered again.
func (d *Dispatcher) ClearFailure() {
	d.err = nil
	d.updateBlocked()
}

// Fail records err as a failure of the running handler, unless there is a failure already.
// The workers of a parallel loop may call it.
func (d *Dispatcher) Fail(err error) { d.FailAs(nil, err) }

// FailAs is Fail that names owner, if it is not nil, in place of the running handler's.
func (d *Dispatcher) FailAs(owner *Owner, err error) { d.record(owner, err, debug.Stack) }

// Report records a failure that the caller has built, such as one from another goroutine,
// unless there is a failure already.
func (d *Dispatcher) Report(f *Failure) {
	if d.err == nil {
		d.err, d.blocked = f, true
	}
}

// record stores the first failure, with the running handler's event and, if owner is nil, that handler's owner.
// It calls stack only for the first: each level of a deep chain may fail, and taking the stack at each would be quadratic.
func (d *Dispatcher) record(owner *Owner, err error, stack func() []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil {
		return
	}
	f := &Failure{Err: err, Stack: string(stack())}
	if h := d.current; h != nil {
		if h.list != nil {
			f.Event = h.list.event
		}
		owner = cmp.Or(owner, h.Owner)
	}
	if owner != nil {
		f.Scene, f.System = owner.Scene, owner.System
	}
	d.err = f
	if !d.parallel { // in a parallel loop blocked is set already, and the workers are reading it
		d.blocked = true
	}
}

func (d *Dispatcher) failWithPanic(value any) {
	p := recovered.From(value)
	d.record(nil, p.Err(), func() []byte { return p.Stack })
}

// unwind resets the depth of nested handlers to zero after a failure. It first records the value of a panic, if there was one.
func (d *Dispatcher) unwind(panicked any) {
	if panicked != nil {
		d.failWithPanic(panicked)
	}
	d.current = nil
	d.Leave(0)
}

// endFailedDelivery ends an outermost delivery in which a handler panicked or failed. A game returns the failure
// from the call that runs its ticks. A standalone bus, which belongs to no game, has no such call, so it panics and stays usable.
func (d *Dispatcher) endFailedDelivery(panicked any) {
	d.unwind(panicked)
	if err := d.err; err != nil && d.OnFlush == nil {
		d.ClearFailure()
		panic(err)
	}
}
