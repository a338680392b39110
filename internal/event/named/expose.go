package named

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
)

// registry holds the event types that a [Bus] exposes by name. Nothing is ever removed from it.
type registry struct {
	mu     sync.RWMutex
	byName map[string]*exposedType
	byType map[reflect.Type]*exposedType
	// inward has a handler for each name, which posts the event as its static type.
	// It is set before the first name is added, so it needs no lock once a name has been found.
	inward EventBus.Bus
}

// exposedType is an event type that has one or more names.
type exposedType struct {
	typ         reflect.Type
	deepCopy    func(event any) any
	setTapped   func(on bool)  // starts or stops copying the type's events into the outbox, the queue for subscribers by name
	subscribers subscriberList // under any of the names
	confirmed   *exposedType   // the same type, for the subscribers that hear only confirmed ticks
}

func newExposedType[E any](b *Bus) *exposedType {
	once := &exposedType{typ: reflect.TypeFor[E](), deepCopy: func(e any) any { return schema.Copy(e.(E)) }}
	once.confirmed = &exposedType{typ: once.typ, deepCopy: once.deepCopy}
	topic := dispatch.SharedTopicOf[E](&b.dispatcher)
	var senders [2]func(E) // for once and once.confirmed, each while it has subscribers; the outbox's lock guards the array
	for i, t := range []*exposedType{once, once.confirmed} {
		mode := [...]journal.Mode{journal.Deduplicated, journal.Confirmed}[i]
		t.setTapped = func(on bool) {
			if !on {
				senders[i] = nil
			} else if senders[i] == nil {
				senders[i] = dispatch.Outside(&b.dispatcher, nil, mode, func(e E) { b.outbox.send(t, schema.Copy(e), b.origin) })
			}
			topic.SetTap(tapOf(b, senders))
		}
	}
	return once
}

// tapOf returns a tap that calls the senders that are not nil, or nil if there is none.
func tapOf[E any](b *Bus, senders [2]func(E)) func(E) {
	if senders[0] == nil && senders[1] == nil {
		return nil
	}
	return func(e E) {
		for _, send := range senders {
			if send != nil {
				send(e)
			}
		}
		b.origin = nil // e may have come through Bus.Connect, but the events that its handlers publish did not
	}
}

// Expose gives the events of type E a name. Any goroutine may call it.
func Expose[E any](b *Bus, name string) error {
	t := schema.For[E]()
	if name == "" {
		return fmt.Errorf("expose %s: %w: it is empty", t.Go, ErrName)
	}
	if t.Err != nil {
		return fmt.Errorf("expose %q: %w", name, t.Err)
	}
	r := &b.names
	r.mu.Lock()
	defer r.mu.Unlock()
	if taken := r.byName[name]; taken != nil {
		if taken.typ == t.Go {
			return nil
		}
		return fmt.Errorf("expose %s: %w: %q names %s already", t.Go, ErrName, name, taken.typ)
	}
	if r.inward == nil {
		r.byName, r.byType, r.inward = map[string]*exposedType{}, map[reflect.Type]*exposedType{}, EventBus.New()
	}
	// The library's Publish returns nothing, so the handler's error comes back through an argument.
	// Its Subscribe refuses only what is not a function.
	_ = r.inward.Subscribe(name, func(e E, origin *subscriber, err *error) { *err = post(b, e, origin) })
	if r.byType[t.Go] == nil {
		r.byType[t.Go] = newExposedType[E](b)
	}
	r.byName[name] = r.byType[t.Go]
	return nil
}

// Names returns the exposed names, sorted.
func (b *Bus) Names() []string {
	b.names.mu.RLock()
	defer b.names.mu.RUnlock()
	return slices.Sorted(maps.Keys(b.names.byName))
}

// TypeOf returns the type that is exposed under name.
func (b *Bus) TypeOf(name string) (reflect.Type, bool) {
	if t := b.names.find(name); t != nil {
		return t.typ, true
	}
	return nil, false
}

func (r *registry) find(name string) *exposedType {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byName[name]
}

// lookUp returns the type that is exposed under name, or an error that suggests a similar name.
func (b *Bus) lookUp(name string) (*exposedType, error) {
	if t := b.names.find(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("%w: %q%s", ErrUnknown, name, suggest.Hint(name, b.Names()))
}

// PublishNamed posts e, which must have the type that is exposed under name.
func (b *Bus) PublishNamed(name string, e any) error { return b.publishNamed(name, e, nil) }

// publishNamed is PublishNamed for an event that may have come from a connected bus; see Bus.origin.
func (b *Bus) publishNamed(name string, e any, origin *subscriber) error {
	t, err := b.lookUp(name)
	if err != nil {
		return err
	}
	if reflect.TypeOf(e) != t.typ {
		return fmt.Errorf("publish %q: %w: got %T, want %s", name, ErrWrongType, e, t.typ)
	}
	b.names.inward.Publish(name, e, origin, &err)
	return err
}
