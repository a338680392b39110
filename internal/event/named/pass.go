package named

import (
	"reflect"
	"slices"
)

// Pass marks an event type as one that [Bus.PassInput] moves.
func (b *Bus) Pass(t reflect.Type) {
	if b.passed == nil {
		b.passed = map[reflect.Type]bool{}
	}
	b.passed[t] = true
}

// PassInput moves the waiting events of the marked types that came from outside the simulation to the end of another bus's queue.
// That is how the devices' events, which back ends and tests post to a game, reach its local game. Any that do not fit go on waiting.
func (b *Bus) PassInput(to *Bus) {
	in := &b.inbox
	if len(b.passed) == 0 || !in.pending.Load() {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.events = slices.DeleteFunc(in.events, func(e inboxEntry) bool {
		t, _ := e.value()
		if !e.input || !b.passed[t.Go] || to.inbox.add(e) != nil {
			return false
		}
		in.inputCount--
		return true
	})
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
