package named

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/schema"
)

// loaded is a letter from a file, whose type is known only at run time.
type loaded struct {
	typ   *schema.Type
	event unsafe.Pointer
}

func (l *loaded) content() (*schema.Type, unsafe.Pointer) { return l.typ, l.event }

func (l *loaded) deliver(b *Bus) {
	e := reflect.New(l.typ.Go)
	e.Elem().Set(reflect.NewAt(l.typ.Go, l.event).Elem())
	l.typ.Detach(e.UnsafePointer())
	b.hub.PublishAt(l.typ.Go, e.UnsafePointer())
}

// Export writes the events.
func (p Posted) Export(e *binary.Encoder) (all []binary.Values, err error) {
	for _, l := range p.letters {
		t, event := l.content()
		values, err := e.Encode(t.Go, binary.Run{At: event, N: 1})
		if err != nil {
			return nil, fmt.Errorf("posted event %w", err)
		}
		all = append(all, values)
	}
	return all, nil
}

// Inputs returns the indexes of the events that came from outside.
func (p Posted) Inputs() (indexes []int) {
	for i, q := range p.letters {
		if q.input {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Import undoes [Posted.Export]. The events are the simulation's, apart from those at the indexes that [Posted.Inputs] gave.
func Import(all []binary.Values, d *binary.Decoder, inputs ...int) (p Posted, err error) {
	if len(all) > 2*MaxPosted {
		return p, binary.Corrupt("%w", ErrFull)
	}
	for i, values := range all {
		_, isInput := slices.BinarySearch(inputs, i)
		t, event, err := d.One(values)
		if err != nil {
			return p, fmt.Errorf("posted event: %w", err)
		}
		if t != nil {
			p.letters = append(p.letters, queued{&loaded{schema.Of(t), event}, isInput})
		}
	}
	return p, nil
}

// Missing returns the type of the first event that others does not have in the same order, or nil.
func (p Posted) Missing(others Posted) reflect.Type {
	var h schema.Hasher
	sum := func(l letter) uint64 {
		h.Reset()
		hashLetter(&h, l)
		return h.Sum()
	}
	rest := others.letters
	for _, l := range p.letters {
		for want := sum(l); len(rest) > 0 && sum(rest[0]) != want; {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			t, _ := l.content()
			return t.Go
		}
		rest = rest[1:]
	}
	return nil
}

// Types lists the types that are exposed by name, and those of the events that wait.
func (b *Bus) Types() []reflect.Type {
	var types []reflect.Type
	for _, name := range b.Names() {
		types = append(types, b.names.find(name).typ)
	}
	for _, l := range b.Waiting().letters {
		t, _ := l.content()
		types = append(types, t.Go)
	}
	return types
}
