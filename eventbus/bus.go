package eventbus

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
	"github.com/diorama/diorama/internal/event/named"
)

// Bus carries events. It must not be copied, and needs no closing.
type Bus named.Bus

// New returns a bus that belongs to no game. A game makes its own.
func New() *Bus { return new(Bus) }

func (b *Bus) impl() *named.Bus { return (*named.Bus)(b) }

// Topic publishes the events of one type on one bus. [Of] returns it.
type Topic[E any] dispatch.Topic[E]

// Of returns the bus's topic for E. Code that is given a topic can publish only that type.
func Of[E any](b *Bus) *Topic[E] { return (*Topic[E])(dispatch.TopicOf[E](b.impl().Dispatcher())) }

// Publish is the package's [Publish] for this topic.
func (t *Topic[E]) Publish(e E) { (*dispatch.Topic[E])(t).Publish(e, nil) }

// Publish calls the subscribers to E before it returns: a game's systems in
// their order, and then the others in the order in which they subscribed. All
// get the same e, not a deep copy.
//
// If a handler panics or events nest past [MaxDepth], no further handler runs.
// A game returns that failure from its next or current step. On a bus with no
// game the outermost Publish panics with it, and the bus stays usable.
func Publish[E any](b *Bus, e E) {
	inline.Do(func() { dispatch.TopicOf[E](b.impl().Dispatcher()).Publish(e, nil) })
}

// This lets a game's package inline all of Publish; see package inline.
var _ = func(b *Bus) { Publish(b, 0) }

// Subscribe has handle called with each later event of type E, whichever
// scenes are active. It panics if handle is nil.
//
// The subscriber is outside the simulation. Where ticks are rolled back and run again, as in
// an online match, it hears each event once, so it must not change the game's state; see [EveryRun].
// An event that only the second run produces arrives when that run is over, as a deep copy,
// and may name an entity that is dead by then. system.Outside has the whole rule.
func Subscribe[E any](b *Bus, handle func(E), opts ...Option) Subscription {
	if handle == nil {
		panic(fmt.Sprintf("eventbus: Subscribe to %s needs a handler, and got nil", reflect.TypeFor[E]()))
	}
	var handler *dispatch.Handler
	call := handle
	options := option.Apply(named.Options{Hearing: journal.Deduplicated}, opts)
	if options.Once {
		call = func(e E) {
			handler.Detach()
			handle(e)
		}
	}
	handler = dispatch.TopicOf[E](b.impl().Dispatcher()).Handler(nil, call)
	handler.AttachOutside(dispatch.Last, options.Hearing)
	return Subscription{handler.Detach}
}

// Post queues a deep copy of e for [Bus.Deliver]. Any goroutine may call it,
// and it never waits for the game. It fails with [ErrFull], [ErrNotValue],
// [ErrTooDeep] or [ErrEngineEvent].
//
// An event that one of the game's handlers posts is part of the simulation, as
// is one from Setup, Populate or a hook. While it waits it is in snapshots,
// saves and the hash, so a rollback neither loses nor doubles it. Inside
// Parallel, Post fails the game as Publish does.
//
// Any other event is input: one from another goroutine, even while a tick runs,
// from code between ticks, such as a function given to Do, or from a Render
// handler. It is delivered exactly once, whatever is restored or loaded meanwhile.
func Post[E any](b *Bus, e E) error { return named.Post(b.impl(), e) }

// Deliver publishes the events that were posted before the call, in order. A
// game calls it as each tick begins; call it yourself on a bus with no game.
//
// It returns the failure that [Publish] describes, or that of a subscriber by
// name which has panicked since the last call. Events that it did not reach
// stay queued.
func (b *Bus) Deliver() error { return b.impl().Deliver() }

// Limits, in events.
const (
	// MaxDepth is how deep handlers may nest by publishing: 10,000.
	MaxDepth = dispatch.MaxDepth
	// MaxPosted is how many events from outside may wait for [Bus.Deliver],
	// and also how many from a game's handlers: 65,536.
	MaxPosted = named.MaxPosted
	// MaxBacklog is how many may wait for the subscribers by name: 1,024.
	MaxBacklog = named.MaxBacklog
	// MaxSkipBacklog is how many may wait for one that has [SkipWhenSlow]: 256.
	MaxSkipBacklog = named.MaxSkipBacklog
)

// Errors of this package, for use with errors.Is.
var (
	// ErrEndless means that events nested past [MaxDepth]. The message names them.
	ErrEndless = dispatch.ErrEndless
	// ErrPanic means that a subscriber panicked. The message has its stack.
	ErrPanic = dispatch.ErrPanic
	// ErrFull means that [MaxPosted] events, or game.MaxCalls functions, are waiting already.
	ErrFull = named.ErrFull
	// ErrUnknown means that no event is exposed under a name.
	ErrUnknown = named.ErrUnknown
	// ErrName means that a name is empty, names another type, or is connected already.
	ErrName = named.ErrName
	// ErrWrongType means that an event, a subscriber or a bus has the wrong type.
	ErrWrongType = named.ErrWrongType
	// ErrEngineEvent means that the event is one that only a game's engine publishes:
	// Began, Computation, Render, Restored, entity.Removed or an event of package scene.
	ErrEngineEvent = named.ErrEngineEvent
	// ErrNotValue means that an event type cannot be copied for another
	// goroutine. It holds a pointer, interface, function or channel that is
	// neither tagged `entity:"shared"` nor covered by a Clone method.
	ErrNotValue = schema.ErrNotValue
	// ErrTooDeep means that an event's slices and maps nest more than 1,000 deep.
	ErrTooDeep = schema.ErrTooDeep
)

// Subscription is the handle with which to cancel a subscriber or a connection. The zero value cancels nothing.
type Subscription struct{ cancel func() }

// Cancel ends the subscription at once, even for an event that is being
// delivered or is queued. Cancelling again does nothing.
//
// What [Subscribe] returned is cancelled on the game's goroutine. What
// [Bus.SubscribeNamed] or [Bus.Connect] returned is cancelled on any, and
// Cancel does not wait for a call that is under way; [Bus.Wait] does.
//
// Cancelling a connection also takes its handlers off the program's bus. That needs the
// bus's lock: Cancel waits up to 100 ms for it, and after that leaves the job to a goroutine.
func (s Subscription) Cancel() {
	if s.cancel != nil {
		s.cancel()
	}
}

// Option configures a subscription.
type Option func(*named.Options)

// Once cancels the subscription just before its first call.
func Once() Option { return func(o *named.Options) { o.Once = true } }

// SkipWhenSlow lets a subscriber by name miss events instead of making the
// game wait. It gets a goroutine and a queue of its own, which drops its oldest
// event when it holds [MaxSkipBacklog]. It does nothing for [Subscribe], whose
// handlers have no queue.
func SkipWhenSlow() Option { return func(o *named.Options) { o.Skip = true } }

// Confirmed has the subscriber hear a tick's events only once that tick can no longer be rolled back: exactly once, in order,
// and never one that was mispredicted. The game has moved on by then, so rely on the event's fields alone.
// With no match or sync test, every tick is confirmed as it runs, and the option changes nothing.
func Confirmed() Option { return func(o *named.Options) { o.Hearing = journal.Confirmed } }

// EveryRun makes the subscriber part of the simulation, like a system's handler: it hears a tick's events each time
// that the tick is run, and may change the game's state. It does nothing for a subscriber by name.
func EveryRun() Option { return func(o *named.Options) { o.Hearing = journal.EveryRun } }
