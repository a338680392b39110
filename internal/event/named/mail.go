// Package named carries events between a game's goroutine and all others.
//
// Inward, events wait in a bounded inbox until [Bus.Deliver]. Outward, a tap on
// the event's topic copies it into lanes, each emptied by a goroutine of its own.
// Events by name pass through asaskevich/EventBus both ways. That library calls
// handlers under the lock that Publish and Subscribe take, so the inward library
// bus runs only handlers of ours, and each lane has a library bus that only the
// lane's goroutine touches.
package named

import (
	"errors"
	"reflect"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// Causes of a refusal.
var (
	ErrFull      = errors.New("the queue is full")
	ErrUnknown   = errors.New("no such event is exposed")
	ErrName      = errors.New("event name cannot be used")
	ErrWrongType = errors.New("wrong type")

	ErrEngineEvent = errors.New("only the engine publishes this event")
)

// Bus is what lies behind an eventbus.Bus. The zero value is ready.
type Bus struct {
	hub   dispatch.Dispatcher
	in    inbox
	out   outbox
	names directory

	outbound map[reflect.Type]bool // the events that cannot be posted

	// origin is the connection's listener that must not be sent the event
	// about to be delivered, because the event came from there.
	origin *listener

	// OnDeliver, if set, is shown the events of each delivery that has any, before the first is published.
	OnDeliver func(Posted)
}

// Dispatcher returns the bus's typed dispatcher.
func (b *Bus) Dispatcher() *dispatch.Dispatcher { return &b.hub }

// OutboundOnly makes the types of some events ones that can be heard, but not
// posted or sent in by name. Call it before any other goroutine has the bus.
func (b *Bus) OutboundOnly(events ...any) {
	b.outbound = map[reflect.Type]bool{}
	for _, e := range events {
		b.outbound[reflect.TypeOf(e)] = true
	}
}

// Deliver publishes, in order, the events that were posted before the call. It
// stops at the first failure and returns it; the other events stay queued. A
// game's bus keeps the failure in its hub, and a bus on its own forgets it.
func (b *Bus) Deliver() error {
	if b.in.due.Load() {
		return b.deliver()
	}
	return b.hub.Err()
}

func (b *Bus) deliver() (err error) {
	end, failure := b.in.begin()
	alone := b.hub.OnFlush == nil
	if failure != nil {
		if alone {
			return failure
		}
		b.hub.Report(failure)
	}
	if alone && b.hub.Depth() == 0 { // inside a handler, a panic belongs to the outer event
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
		p := b.Waiting() // more may have come since
		b.OnDeliver(Posted{p.letters[:end-b.in.gone]})
	}
	for b.hub.Err() == nil {
		l := b.in.next(end)
		if l == nil {
			break
		}
		l.deliver(b)
	}
	return b.hub.Err()
}
