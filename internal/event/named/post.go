package named

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// letter is a posted event. It never changes, and handlers get a copy of what
// it holds, so queues and snapshots can share it.
type letter interface {
	deliver(*Bus)
	content() (*schema.Type, unsafe.Pointer)
}

type letterOf[E any] struct {
	event  E
	origin *listener
}

func (l *letterOf[E]) deliver(b *Bus) {
	e := schema.Copy(l.event)
	b.origin = l.origin
	dispatch.TopicOf[E](&b.hub).Publish(e, nil)
	b.origin = nil
}

func (l *letterOf[E]) content() (*schema.Type, unsafe.Pointer) {
	return schema.For[E](), unsafe.Pointer(&l.event)
}

func hashLetter(h *schema.Hasher, l letter) {
	t, event := l.content()
	h.String(t.Name)
	t.Hash(h, event, 1)
}

// Post queues a copy of e for the next delivery. Any goroutine may call it.
func Post[E any](b *Bus, e E) error { return post(b, e, nil) }

func post[E any](b *Bus, e E, origin *listener) error {
	t, l := schema.For[E](), &letterOf[E]{e, origin}
	err := t.Err
	if err == nil && b.outbound[t.Go] {
		err = ErrEngineEvent
	}
	simulating := b.hub.InSimulation()
	if err == nil && simulating && b.hub.RefuseParallel() { // the workers' posts would count as input
		err = dispatch.ErrParallel
	}
	if err == nil {
		err = t.TryDetach(unsafe.Pointer(&l.event))
	}
	if err == nil {
		err = b.in.add(queued{l, !simulating})
	}
	if err != nil {
		return fmt.Errorf("post %s: %w", t.Go, err)
	}
	return nil
}

// Posted is a list of undelivered events. The zero value holds none.
type Posted struct{ letters []queued }

// Len is the number of events.
func (p Posted) Len() int { return len(p.letters) }

// Posted returns the waiting events that the simulation posted, which are part
// of the game's state. Nothing that happens later changes the result.
func (b *Bus) Posted() Posted {
	b.in.mu.Lock()
	defer b.in.mu.Unlock()
	return Posted{b.in.only(false)}
}

// Waiting is Posted with the events from outside too.
func (b *Bus) Waiting() Posted {
	b.in.mu.Lock()
	defer b.in.mu.Unlock()
	return Posted{slices.Clone(b.in.letters)}
}

// SetPosted replaces what Posted returns. Events from outside go on waiting, behind p.
// One Posted may be set many times, on any bus.
func (b *Bus) SetPosted(p Posted) {
	b.in.mu.Lock()
	defer b.in.mu.Unlock()
	b.in.replace(slices.Concat(p.letters, b.in.only(true)))
}

// HoldInput keeps the events from outside, waiting or new, out of the queue until release is called.
func (b *Bus) HoldInput() (release func()) {
	in := &b.in
	in.mu.Lock()
	defer in.mu.Unlock()
	in.holding, in.held = true, in.only(true)
	in.replace(in.only(false))
	return func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.replace(append(in.letters, in.held...))
		in.holding, in.held = false, nil
	}
}

// HashPosted feeds h the events that Posted returns.
func (b *Bus) HashPosted(h *schema.Hasher) {
	letters := b.Posted().letters
	h.Uint64(uint64(len(letters)))
	for _, l := range letters {
		hashLetter(h, l)
	}
}
