package named

import (
	"errors"
	"reflect"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// Reasons for refusing an event, a name or a subscriber. Package eventbus documents them.
var (
	ErrFull        = errors.New("the queue is full")
	ErrUnknown     = errors.New("no such event is exposed")
	ErrName        = errors.New("event name cannot be used")
	ErrWrongType   = errors.New("wrong type")
	ErrEngineEvent = errors.New("only the engine publishes this event")
)

// Bus is a typed dispatcher, with the queues that connect it to other goroutines. The zero value is ready.
type Bus struct {
	dispatcher dispatch.Dispatcher
	inbox      inbox    // the events posted from any goroutine, which wait for Deliver
	outbox     outbox   // the published events that wait for subscribers on other goroutines
	names      registry // the event types that Expose has given names

	outboundOnly map[reflect.Type]bool // the event types that cannot be posted

	// origin keeps an event that came from a program's own bus (see Connect) from being sent back there. It is the
	// connection's subscriber, and is set from when the event leaves the inbox until it is copied to the outbox.
	origin *subscriber

	// OnDeliver, if set, is called with the events that Deliver is about to publish. Recordings use it.
	OnDeliver func(Posted)
}

// Dispatcher returns the bus's typed dispatcher.
func (b *Bus) Dispatcher() *dispatch.Dispatcher { return &b.dispatcher }

// OutboundOnly forbids posting events of the same types as those given, and sending them in by name.
// They can still be subscribed to. Call it before any other goroutine has the bus.
func (b *Bus) OutboundOnly(events ...any) {
	b.outboundOnly = map[reflect.Type]bool{}
	for _, e := range events {
		b.outboundOnly[reflect.TypeOf(e)] = true
	}
}

// Deliver publishes, in order, the events that were posted before the call. It stops at the first
// failure and returns it, and the other events stay queued. A game's bus keeps the failure in its
// dispatcher. A standalone bus, which has no game, forgets it.
func (b *Bus) Deliver() error {
	if b.inbox.pending.Load() {
		return b.deliver()
	}
	return b.dispatcher.Err()
}

// deliver is the slow path of Deliver, which is kept apart so that Deliver is inlined.
func (b *Bus) deliver() (err error) {
	d := &b.dispatcher
	end, failure := b.inbox.beginDelivery()
	standalone := d.OnFlush == nil
	if failure != nil {
		if standalone {
			return failure
		}
		d.Report(failure)
	}
	// On a standalone bus the outermost Publish panics with its failure, which Deliver returns
	// instead. Inside a handler, a panic belongs to the outer event.
	if standalone && d.Depth() == 0 {
		defer func() {
			r := recover()
			if f, ok := r.(*dispatch.Failure); ok {
				err = f
			} else if r != nil {
				panic(r)
			}
		}()
	}
	if b.OnDeliver != nil {
		waiting := b.Waiting().events // other goroutines may have posted more since beginDelivery
		b.OnDeliver(Posted{waiting[:end-b.inbox.removed]})
	}
	for d.Err() == nil {
		event := b.inbox.next(end)
		if event == nil {
			break
		}
		event.publish(b)
	}
	return d.Err()
}
