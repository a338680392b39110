package eventbus

import (
	"reflect"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/event/named"
)

// Expose gives the events of type E a name. A type may have several names, and
// exposing it again under the same one does nothing. It fails with [ErrName]
// or [ErrNotValue]. Any goroutine may call it, and the methods that take names.
func Expose[E any](b *Bus, name string) error { return named.Expose[E](b.impl(), name) }

// Names returns the exposed names, sorted.
func (b *Bus) Names() []string { return b.impl().Names() }

// TypeOf returns the event type that is exposed under name.
func (b *Bus) TypeOf(name string) (reflect.Type, bool) { return b.impl().TypeOf(name) }

// PublishNamed is [Post] for the event exposed under name. It also fails with
// [ErrUnknown], and with [ErrWrongType] unless e has exactly the exposed type.
func (b *Bus) PublishNamed(name string, e any) error { return b.impl().PublishNamed(name, e) }

// SubscribeNamed has fn called with a deep copy of each later event exposed
// under name, however it was published. fn is a func(E) or a func(any). It
// fails with [ErrUnknown] or [ErrWrongType].
//
// Subscribers by name share one goroutine, which is not the game's, and hear
// events of all names in the order of publication, a cause before its effects.
// Once they are [MaxBacklog] events behind, publishing waits for them, so they
// must not wait for the game. [SkipWhenSlow] gives a subscriber a queue of its own.
//
// A subscriber may post, publish by name, subscribe by name and cancel. If it
// panics it stays subscribed, and the next [Bus.Deliver] returns the panic.
func (b *Bus) SubscribeNamed(name string, fn any, opts ...Option) (Subscription, error) {
	cancel, err := b.impl().SubscribeNamed(name, fn, option.Apply(named.Options{}, opts))
	return Subscription{cancel}, err
}

// Wait returns when the subscribers by name have finished with every event
// published before the call. Any goroutine may call it, except from such a
// subscriber, which would wait for itself.
func (b *Bus) Wait() { b.impl().Wait() }

// Connect joins a program's own bus to b for the given exposed names. What is
// published on other, as one argument, arrives as by [Bus.PublishNamed]. What
// is published on b goes to other as to a subscriber by name. Neither comes
// back to the bus that it started on. The events of [ErrEngineEvent] only go
// out: the game does not listen for them on other.
//
// The library's Publish returns no error, so when b refuses an event from other
// the error goes to refused, which runs as a handler of other's. If refused is
// nil the next [Bus.Deliver] returns it, which stops a game.
//
// The library holds other's lock while its handlers run. They may post and
// publish by name on b, and cancel; they must not call Connect or run the game.
//
// Under a connected name, the library itself panics if an argument after the first is nil.
func (b *Bus) Connect(other EventBus.Bus, refused func(error), names ...string) (Subscription, error) {
	cancel, err := b.impl().Connect(other, refused, names)
	return Subscription{cancel}, err
}
