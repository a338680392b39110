package named

import (
	"cmp"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// MaxPosted is how many input events may wait for delivery, and also how many of the simulation's own.
// The simulation's own are posted by the game's goroutine in a tick or a handler, other than while it renders.
// All others are input. They are counted apart so that a flood of input cannot make a handler's Post fail.
const MaxPosted = 1 << 16

// inboxEntry is an event that waits for delivery.
type inboxEntry struct {
	postedEvent
	// input is set if the event came from outside the simulation. It is then no part of the
	// game's state: snapshots, saves and the hash leave it out, and a restore leaves it waiting.
	input bool
}

// inbox is a [Bus]'s queue of posted events, in order of arrival. Any goroutine may add to it,
// and the game's goroutine empties it.
type inbox struct {
	pending atomic.Bool // there may be an event or a failure; Deliver reads this without the lock

	mu         sync.Mutex
	events     []inboxEntry
	inputCount int               // how many of events are input
	removed    uint64            // how many events have ever left the queue, which is the position of events[0]
	failure    *dispatch.Failure // of a subscriber by name or a connection, for the next Deliver to return

	holding bool         // a replay is running, so input goes to held; see Bus.HoldInput
	held    []inboxEntry // input that waits for the end of the replay, or for Bus.ForwardInput
	refusal error        // see Bus.RefuseInput
	// passed has the event types that Bus.ForwardInput moves.
	forwarded map[reflect.Type]bool
}

func (in *inbox) add(e inboxEntry) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	waiting := len(in.events) - in.inputCount
	if e.input {
		waiting = in.inputCount + len(in.held)
	}
	switch {
	case waiting >= MaxPosted:
		return fmt.Errorf("%w: at most %d events may wait for delivery", ErrFull, MaxPosted)
	case e.input && in.refusal != nil && !in.isForwarded(e):
		return in.refusal
	case e.input && (in.holding || in.refusal != nil):
		in.held = append(in.held, e)
		return nil
	case e.input:
		in.inputCount++
	}
	in.events = append(in.events, e)
	in.pending.Store(true)
	return nil
}

// filter returns a copy of the waiting input if input is true, and otherwise of the simulation's
// own events. The lock must be held.
func (in *inbox) filter(input bool) []inboxEntry {
	var found []inboxEntry
	for _, e := range in.events {
		if e.input == input {
			found = append(found, e)
		}
	}
	return found
}

// replace swaps the queue for a new one. The old events count as removed, which ends any delivery
// in progress. The lock must be held.
func (in *inbox) replace(events []inboxEntry) {
	in.removed += uint64(len(in.events))
	in.events = events
	in.inputCount = len(in.filter(true))
	in.pending.Store(true)
}

// fail keeps f for the next delivery, unless a failure is waiting already.
func (in *inbox) fail(f *dispatch.Failure) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.failure = cmp.Or(in.failure, f)
	in.pending.Store(true)
}

// beginDelivery takes the waiting failure, and returns the position of the end of the queue.
// A delivery stops there, so that events which its handlers post wait for the next one.
func (in *inbox) beginDelivery() (end uint64, failure *dispatch.Failure) {
	in.mu.Lock()
	defer in.mu.Unlock()
	failure, in.failure = in.failure, nil
	return in.removed + uint64(len(in.events)), failure
}

// next removes and returns the first event, or returns nil if none is left before the position end.
func (in *inbox) next(end uint64) postedEvent {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.removed >= end {
		in.pending.Store(len(in.events) > 0 || in.failure != nil)
		return nil
	}
	in.removed++
	first := popFront(&in.events)
	if first.input {
		in.inputCount--
	}
	return first.postedEvent
}

// popFront removes a slice's first element, and clears its slot so that the array does not keep it alive.
func popFront[T any](queue *[]T) T {
	q := *queue
	first := q[0]
	clear(q[:1])
	*queue = q[1:]
	return first
}

// Post queues a deep copy of e for the next delivery. Any goroutine may call it.
func Post[E any](b *Bus, e E) error { return post(b, e, nil) }

// post is Post for an event that may have come from a program's own bus through Connect; see Bus.origin.
func post[E any](b *Bus, e E, origin *subscriber) (err error) {
	t, posted := schema.For[E](), &typedEvent[E]{e, origin}
	simulating := b.dispatcher.InSimulation()
	switch {
	case t.Err != nil:
		err = t.Err
	case b.outboundOnly[t.Go]:
		err = ErrEngineEvent
	case simulating && b.dispatcher.RefuseParallel(): // what the loop's other workers post would count as input
		err = dispatch.ErrParallel
	default:
		if err = t.TryDeepCopyInPlace(unsafe.Pointer(&posted.event)); err == nil {
			err = b.inbox.add(inboxEntry{posted, !simulating})
		}
	}
	if err != nil {
		return fmt.Errorf("post %s: %w", t.Go, err)
	}
	return nil
}

// postedEvent is an event of any type, as the inbox holds it. It never changes, and handlers get
// a deep copy of its value, so queues and snapshots can share it.
type postedEvent interface {
	publish(*Bus)
	value() (*schema.Type, unsafe.Pointer)
}

// typedEvent is a postedEvent from [Post].
type typedEvent[E any] struct {
	event  E
	origin *subscriber // see Bus.origin
}

func (p *typedEvent[E]) value() (*schema.Type, unsafe.Pointer) {
	return schema.For[E](), unsafe.Pointer(&p.event)
}

func (p *typedEvent[E]) publish(b *Bus) {
	e := schema.Copy(p.event)
	b.origin = p.origin
	dispatch.TopicOf[E](&b.dispatcher).Publish(e, nil)
	b.origin = nil
}

// decodedEvent is a postedEvent from a file, whose type is known only at run time.
type decodedEvent struct {
	typ   *schema.Type
	event unsafe.Pointer
}

func (p *decodedEvent) value() (*schema.Type, unsafe.Pointer) { return p.typ, p.event }

func (p *decodedEvent) publish(b *Bus) {
	e := reflect.New(p.typ.Go)
	e.Elem().Set(reflect.NewAt(p.typ.Go, p.event).Elem())
	p.typ.DeepCopyInPlace(e.UnsafePointer())
	b.dispatcher.PublishAt(p.typ.Go, e.UnsafePointer())
}
