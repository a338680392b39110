package named

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Posted is an immutable list of undelivered events, for snapshots, saves and recordings.
// The zero value is empty.
//
// An event is either the simulation's own, posted by the game's goroutine in a tick or a handler other than
// while it renders, or input, posted by any other code. Only the simulation's own are part of the game's state.
type Posted struct{ events []inboxEntry }

// Len is the number of events.
func (p Posted) Len() int { return len(p.events) }

// Posted returns the waiting events that the simulation posted, which are part of the game's state.
func (b *Bus) Posted() Posted {
	b.inbox.mu.Lock()
	defer b.inbox.mu.Unlock()
	return Posted{b.inbox.filter(false)}
}

// Waiting returns all the waiting events: the simulation's own, and the input.
func (b *Bus) Waiting() Posted {
	b.inbox.mu.Lock()
	defer b.inbox.mu.Unlock()
	return Posted{slices.Clone(b.inbox.events)}
}

// SetPosted replaces the simulation's waiting events with p. Input goes on waiting, behind p.
// One Posted may be set many times, on any bus.
func (b *Bus) SetPosted(p Posted) {
	b.inbox.mu.Lock()
	defer b.inbox.mu.Unlock()
	b.inbox.replace(slices.Concat(p.events, b.inbox.filter(true)))
}

// HoldInput keeps input, waiting or new, out of the queue until release is called.
// A replay uses it, so that its ticks get only the recorded input.
func (b *Bus) HoldInput() (release func()) {
	in := &b.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.holding { // an outer call will release it
		return func() {}
	}
	in.holding, in.held = true, in.filter(true)
	in.replace(in.filter(false))
	return func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.replace(append(in.events, in.held...))
		in.holding, in.held = false, nil
	}
}

// HashPosted adds the simulation's waiting events to h.
func (b *Bus) HashPosted(h *schema.Hasher) {
	events := b.Posted().events
	h.Uint64(uint64(len(events)))
	for _, e := range events {
		e.hash(h)
	}
}

func (e inboxEntry) hash(h *schema.Hasher) {
	t, value := e.value()
	h.String(t.Name)
	t.Hash(h, value, 1)
}

// Missing checks that p is a subsequence of others, comparing events by their hashes. It returns the type of the first
// event that others lacks, or nil. A replay uses it to find an event that the game posts now and did not when recorded.
func (p Posted) Missing(others Posted) reflect.Type {
	var h schema.Hasher
	sum := func(e inboxEntry) uint64 {
		h.Reset()
		e.hash(&h)
		return h.Sum()
	}
	rest := others.events
	for _, e := range p.events {
		want := sum(e)
		at := slices.IndexFunc(rest, func(other inboxEntry) bool { return sum(other) == want })
		if at < 0 {
			t, _ := e.value()
			return t.Go
		}
		rest = rest[at+1:]
	}
	return nil
}

// Export encodes the events for a file.
func Export(p Posted, encoder *binary.Encoder) (encoded []binary.ColumnRef, err error) {
	for _, e := range p.events {
		t, value := e.value()
		values, err := encoder.Encode(t.Go, binary.Run{At: value, N: 1})
		if err != nil {
			return nil, fmt.Errorf("posted event %w", err)
		}
		encoded = append(encoded, values)
	}
	return encoded, nil
}

// Inputs returns the indexes of the events that are input, in ascending order.
func (p Posted) Inputs() (indexes []int) {
	for i, e := range p.events {
		if e.input {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Import decodes the result of [Export]. The events are the simulation's own, except those at
// the indexes that [Posted.Inputs] gave. An event is left out if the decoder skips its type as unknown.
func Import(encoded []binary.ColumnRef, decoder *binary.Decoder, inputs ...int) (p Posted, err error) {
	if len(encoded) > 2*MaxPosted {
		return p, binary.Corrupt("%w", ErrFull)
	}
	for i, values := range encoded {
		_, isInput := slices.BinarySearch(inputs, i)
		t, value, err := decoder.DecodeSingle(values)
		if err != nil {
			return p, fmt.Errorf("posted event: %w", err)
		}
		if t != nil {
			p.events = append(p.events, inboxEntry{&decodedEvent{schema.Of(t), value}, isInput})
		}
	}
	return p, nil
}

// Types lists the event types that a file may hold: the exposed ones, and those of the waiting events.
func (b *Bus) Types() []reflect.Type {
	var types []reflect.Type
	for _, name := range b.Names() {
		types = append(types, b.names.find(name).typ)
	}
	for _, e := range b.Waiting().events {
		t, _ := e.value()
		types = append(types, t.Go)
	}
	return types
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
