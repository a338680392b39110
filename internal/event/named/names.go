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
)

// directory holds the exposed events. It only grows.
type directory struct {
	mu     sync.RWMutex
	byName map[string]*route
	byType map[reflect.Type]*route
	inward EventBus.Bus // set before the first name is
}

// route is the way out for the events of one type, whatever their names.
type route struct {
	typ     reflect.Type
	copy    func(event any) any
	tap     func(on bool)
	readers roster
}

func newRoute[E any](b *Bus) *route {
	r := &route{typ: reflect.TypeFor[E](), copy: func(e any) any { return schema.Copy(e.(E)) }}
	topic := dispatch.SharedTopicOf[E](&b.hub)
	r.tap = func(on bool) {
		if !on {
			topic.SetTap(nil)
			return
		}
		topic.SetTap(func(e E) {
			origin := b.origin
			b.origin = nil // it does not hold for the events that handlers go on to publish
			b.out.send(r, schema.Copy(e), origin)
		})
	}
	return r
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
	d := &b.names
	d.mu.Lock()
	defer d.mu.Unlock()
	if r := d.byName[name]; r != nil {
		if r.typ == t.Go {
			return nil
		}
		return fmt.Errorf("expose %s: %w: %q names %s already", t.Go, ErrName, name, r.typ)
	}
	if d.inward == nil {
		d.byName, d.byType, d.inward = map[string]*route{}, map[reflect.Type]*route{}, EventBus.New()
	}
	if err := d.inward.Subscribe(name, func(e E, origin *listener, err *error) { *err = post(b, e, origin) }); err != nil {
		return fmt.Errorf("expose %q: %w", name, err)
	}
	if d.byType[t.Go] == nil {
		d.byType[t.Go] = newRoute[E](b)
	}
	d.byName[name] = d.byType[t.Go]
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
	if r := b.names.find(name); r != nil {
		return r.typ, true
	}
	return nil, false
}

func (d *directory) find(name string) *route {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.byName[name]
}

func (b *Bus) route(name string) (*route, error) {
	if r := b.names.find(name); r != nil {
		return r, nil
	}
	return nil, fmt.Errorf("%w: %q%s", ErrUnknown, name, suggest.Hint(name, b.Names()))
}

// PublishNamed posts e, which must have the type that is exposed under name.
func (b *Bus) PublishNamed(name string, e any) error { return b.publishNamed(name, e, nil) }

func (b *Bus) publishNamed(name string, e any, origin *listener) error {
	r, err := b.route(name)
	if err != nil {
		return err
	}
	if reflect.TypeOf(e) != r.typ {
		return fmt.Errorf("publish %q: %w: got %T, want %s", name, ErrWrongType, e, r.typ)
	}
	b.names.inward.Publish(name, e, origin, &err)
	return err
}
