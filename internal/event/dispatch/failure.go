package dispatch

import (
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
	ErrParallel = errors.New("inside Parallel only the batch, Value and Alive may be used")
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
	if f.Scene != "" {
		fmt.Fprintf(&b, "scene %q: ", f.Scene)
	}
	if f.System != "" {
		fmt.Fprintf(&b, "system %q: ", f.System)
	}
	if f.Event != "" {
		fmt.Fprintf(&b, "on %s: ", f.Event)
	}
	b.WriteString(f.Err.Error())
	if f.Stack != "" {
		b.WriteString("\n" + f.Stack)
	}
	return b.String()
}

func (f *Failure) Unwrap() error { return f.Err }

// Err returns the first failure. No handler is called while there is one.
func (h *Dispatcher) Err() error { return h.err }

// ClearFailure forgets the failure.
func (h *Dispatcher) ClearFailure() { h.err, h.blocked = nil, h.muted }

// Fail records err against the running handler, unless a failure came first.
func (h *Dispatcher) Fail(err error) { h.FailAs(nil, err) }

// FailAs is Fail on behalf of the given owner.
func (h *Dispatcher) FailAs(owner *Owner, err error) {
	h.mu.Lock()
	first := h.err == nil
	h.mu.Unlock()
	if first { // taking the stack at each level of a deep chain would be quadratic
		h.fail(owner, err, debug.Stack())
	}
}

// Report records a failure that happened off the hub's goroutine, unless one came first.
func (h *Dispatcher) Report(f *Failure) {
	if h.err == nil {
		h.err, h.blocked = f, true
	}
}

func (h *Dispatcher) fail(owner *Owner, err error, stack []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.err != nil {
		return
	}
	f := &Failure{Err: err, Stack: string(stack)}
	if c := h.current; c != nil {
		if c.list != nil {
			f.Event = c.list.name
		}
		if owner == nil {
			owner = c.Owner
		}
	}
	if owner != nil {
		f.Scene, f.System = owner.Scene, owner.System
	}
	h.err = f
	if !h.parallel { // it is set already, and other goroutines are reading it
		h.blocked = true
	}
}

func (h *Dispatcher) failPanic(r any) {
	p := recovered.From(r)
	h.fail(nil, p.Err(), p.Stack)
}
