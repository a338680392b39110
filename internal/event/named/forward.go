package named

import (
	"reflect"
	"slices"
)

// MarkForwarded marks an event type as one that [Bus.ForwardInput] moves.
func (b *Bus) MarkForwarded(t reflect.Type) {
	in := &b.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.forwarded == nil {
		in.forwarded = map[reflect.Type]bool{}
	}
	in.forwarded[t] = true
}

// isForwarded reports whether an event is input of a type that ForwardInput moves. The lock must be held.
func (in *inbox) isForwarded(e inboxEntry) bool {
	t, _ := e.value()
	return e.input && in.forwarded[t.Go]
}

// ForwardInput moves the waiting events of the marked types that came from outside the simulation to the end of another bus's queue.
// That is how the devices' events, which back ends and tests post to a game, reach its local game. Any that do not fit go on waiting.
func (b *Bus) ForwardInput(to *Bus) {
	in := &b.inbox
	if len(in.forwarded) == 0 || !in.pending.Load() && in.refusal == nil { // only this goroutine writes forwarded and refusal
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	queue := &in.events
	if in.refusal != nil {
		queue = &in.held
	}
	before := len(in.events)
	*queue = slices.DeleteFunc(*queue, func(e inboxEntry) bool { return in.isForwarded(e) && to.inbox.add(e) == nil })
	in.inputCount -= before - len(in.events)
}

// RefuseInput keeps all input from this bus's handlers, until it is called with nil. Input of the types that [Bus.ForwardInput]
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
	in.held = slices.DeleteFunc(in.filter(true), func(e inboxEntry) bool { return !in.isForwarded(e) })
	in.replace(in.filter(false))
}
