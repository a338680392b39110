package named

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Post queues a deep copy of e for the next delivery. Any goroutine may call it.
func Post[E any](b *Bus, e E) error { return post(b, e, nil) }

// post is Post for an event that may have come from a connected bus; see Bus.origin.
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
