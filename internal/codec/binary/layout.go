package binary

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/system/optional"
)

// marshaler is how a type with a Clone method writes what fields cannot express.
type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// writesItself reports whether t is a marshaler that can be trusted with all its fields.
// A method that may come from an embedded field, such as a time.Time, would write only that one.
func writesItself(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			_, byValue := f.Type.MethodByName("MarshalBinary")
			_, byPointer := reflect.PointerTo(f.Type).MethodByName("MarshalBinary")
			if f.Anonymous && (byValue || byPointer) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[marshaler]())
}

// layout is what the package needs of a Go type.
type layout struct {
	*schema.Type
	kind   Kind
	enum   bool
	fields []field // sorted by name
	shared []field // those that must be zero
	err    error
}

type field struct {
	name   string
	typ    reflect.Type
	offset uintptr
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	l, ok := layouts.Load(t)
	if !ok {
		l, _ = layouts.LoadOrStore(t, newLayout(t))
	}
	return l.(*layout)
}

func newLayout(t reflect.Type) *layout {
	l := &layout{Type: schema.Of(t), kind: Kind(t.Kind().String())}
	switch k := t.Kind(); {
	case schema.IsTime(t):
		l.kind = kindTime
	case t == reflect.TypeFor[optional.Float]():
		l.kind = "float32"
	case t == reflect.TypeFor[optional.Int]():
		l.kind = "int64"
	case t == reflect.TypeFor[optional.Bits]():
		l.kind = "uint32"
	case l.Cloned && writesItself(t):
		l.kind = kindBinary
	case k == reflect.Int:
		l.kind = "int64"
	case k == reflect.Uint, k == reflect.Uintptr:
		l.kind = "uint64"
	case k == reflect.Pointer:
		l.kind = kindPointer
	case k == reflect.Interface, k == reflect.Func, k == reflect.Chan, k == reflect.UnsafePointer:
		l.kind = kindNil
	case k == reflect.Struct:
		l.err = l.addFields(t)
	}
	l.enum = isEnum(t, l.kind)
	return l
}

func (l *layout) addFields(t reflect.Type) error {
	for f := range t.Fields() {
		tag := f.Tag.Get("save")
		switch part := (field{cmp.Or(tag, f.Name), f.Type, f.Offset}); {
		case f.Name == "_", tag == "-" && schema.IsShared(f):
		case tag == "-":
			return fmt.Errorf("%s.%s is state, so `save:\"-\"` cannot leave it out unless it is also tagged `entity:\"shared\"`", t, f.Name)
		case schema.IsShared(f):
			l.shared = append(l.shared, part)
		default:
			l.fields = append(l.fields, part)
		}
	}
	slices.SortFunc(l.fields, func(a, b field) int { return cmp.Compare(a.name, b.name) })
	for i := 1; i < len(l.fields); i++ {
		if name := l.fields[i].name; name == l.fields[i-1].name {
			return fmt.Errorf("two fields of %s are saved as %q", t, name)
		}
	}
	return nil
}

func (l *layout) field(name string) (field, bool) {
	i, found := slices.BinarySearchFunc(l.fields, name, func(f field, name string) int { return cmp.Compare(f.name, name) })
	if !found {
		return field{}, false
	}
	return l.fields[i], true
}

func (l *layout) marshaler(p unsafe.Pointer) marshaler {
	if l.kind == kindTime {
		return (*time.Time)(p)
	}
	return reflect.NewAt(l.Go, p).Interface().(marshaler)
}
