package named

import (
	"reflect"
	"slices"
)

// Pass marks an event type as one that [Bus.PassInput] moves.
func (b *Bus) Pass(t reflect.Type) {
	in := &b.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.passed == nil {
		in.passed = map[reflect.Type]bool{}
	}
	in.passed[t] = true
}

// passes reports whether an event is input of a type that PassInput moves. The lock must be held.
func (in *inbox) passes(e inboxEntry) bool {
	t, _ := e.value()
	return e.input && in.passed[t.Go]
}

// PassInput moves the waiting events of the marked types that came from outside the simulation to the end of another bus's queue.
// That is how the devices' events, which back ends and tests post to a game, reach its local game. Any that do not fit go on waiting.
func (b *Bus) PassInput(to *Bus) {
	in := &b.inbox
	if len(in.passed) == 0 || !in.pending.Load() && in.refusal == nil { // only this goroutine writes passed and refusal
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	queue := &in.events
	if in.refusal != nil {
		queue = &in.held
	}
	before := len(in.events)
	*queue = slices.DeleteFunc(*queue, func(e inboxEntry) bool { return in.passes(e) && to.inbox.add(e) == nil })
	in.inputCount -= before - len(in.events)
}

// RefuseInput keeps all input from this bus's handlers, until it is called with nil. Input of the types that [Bus.PassInput]
// moves waits for that. Any other is refused with the given error, and is discarded if it is waiting already.
func (b *Bus) RefuseInput(refusal error) {
	in := &b.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.refusal = refusal; refusal == nil {
		in.replace(append(in.events, in.held...))
		in.held = nil
		return
	}
	in.held = slices.DeleteFunc(in.filter(true), func(e inboxEntry) bool { return !in.passes(e) })
	in.replace(in.filter(false))
}

// CountWaiting returns how many events of a type wait for delivery.
func (b *Bus) CountWaiting(event reflect.Type) (n int) {
	b.inbox.mu.Lock()
	defer b.inbox.mu.Unlock()
	for _, queue := range [...][]inboxEntry{b.inbox.events, b.inbox.held} {
		for _, e := range queue {
			if t, _ := e.value(); t.Go == event {
				n++
			}
		}
	}
	return n
}
