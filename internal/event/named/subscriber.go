package named

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/internal/base/recovered"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
)

// Options configure a subscription.
type Options struct {
	Once bool // cancel it just before its first call
	Skip bool // miss events rather than make the game wait
	// Hearing says which runs of a tick it hears. A subscriber by name is never part of the simulation, so there EveryRun means Once.
	Hearing journal.Mode
}

// subscriber is a subscription to the events that [Expose] has given a name. It is called off the
// game's goroutine, on the goroutine of its queue in the outbox, where published events wait for it.
type subscriber struct {
	bus       *Bus
	name      string
	exposed   *exposedType
	queue     *outQueue
	call      func(event any)
	once      bool
	cancelled atomic.Bool
	// lastSeq is the sequence number of the last message that it received, or that was sent before
	// it subscribed. Once it has subscribed, only its queue's goroutine uses this.
	lastSeq uint64

	remote EventBus.Bus // the program's own bus, if Bus.Connect made the subscriber, and otherwise nil
}

// SubscribeNamed has fn called with each event exposed under name, off the game's goroutine.
// Any goroutine may call SubscribeNamed and cancel.
func (b *Bus) SubscribeNamed(name string, fn any, options Options) (cancel func(), err error) {
	t, err := b.lookUp(name)
	if err != nil {
		return nil, err
	}
	f := reflect.ValueOf(fn)
	if !accepts(f, t.typ) {
		return nil, fmt.Errorf("subscribe to %q: %w: got %T, want a func(%s) or func(any) that is not nil", name, ErrWrongType, fn, t.typ)
	}
	if options.Hearing == journal.Confirmed {
		t = t.confirmed
	}
	s := &subscriber{bus: b, name: name, exposed: t, queue: &b.outbox.shared, once: options.Once}
	s.call = func(e any) { f.Call([]reflect.Value{reflect.ValueOf(e)}) }
	if options.Skip {
		s.queue = &outQueue{lossy: true, perName: map[string]int{}}
	}
	return s.cancel, b.outbox.add(s)
}

// accepts reports whether f is a function that takes just an event of the given type, and returns nothing.
func accepts(f reflect.Value, event reflect.Type) bool {
	if f.Kind() != reflect.Func || f.IsNil() {
		return false
	}
	t := f.Type()
	return t.NumIn() == 1 && t.NumOut() == 0 && !t.IsVariadic() && event.AssignableTo(t.In(0))
}

func (s *subscriber) cancel() {
	if !s.cancelled.Swap(true) {
		s.bus.outbox.remove(s)
	}
}

// receive is the subscriber's handler on outQueue.library. It ignores a message that is for others, that is older than
// the subscription, that it has had already (see outbox.drain), or that came from its own remote bus.
func (s *subscriber) receive(m *message) {
	if m.exposed != s.exposed || m.seq <= s.lastSeq || m.origin == s || s.cancelled.Load() {
		return
	}
	s.lastSeq = m.seq
	if s.once {
		s.cancel()
	}
	defer func() {
		if r := recover(); r != nil {
			panicked := recovered.From(r)
			s.fail(fmt.Errorf("subscriber to %q: %w", s.name, panicked.Err()), panicked.Stack)
		}
	}()
	s.call(s.exposed.deepCopy(m.event))
}

// fail leaves a failure for the next Deliver to return.
func (s *subscriber) fail(err error, stack []byte) {
	s.bus.inbox.fail(&dispatch.Failure{Event: s.exposed.typ.String(), Stack: string(stack), Err: err})
}

// subscriberList lists subscribers in the order in which they subscribed. Cancelled ones stay in it until
// they outnumber the rest, so that cancelling takes amortised constant time. The outbox's lock guards it.
type subscriberList struct {
	all  []*subscriber // appended to or replaced, never edited: outbox.send releases the lock while it loops over this
	live int           // how many are not cancelled
}

func (l *subscriberList) add(s *subscriber) { l.all, l.live = append(l.all, s), l.live+1 }

// noteCancelled counts one cancellation, and reports whether it dropped the cancelled subscribers.
func (l *subscriberList) noteCancelled() (compacted bool) {
	if l.live--; len(l.all) <= 2*l.live {
		return false
	}
	l.all = slices.DeleteFunc(slices.Clone(l.all), func(s *subscriber) bool { return s.cancelled.Load() })
	return true
}
