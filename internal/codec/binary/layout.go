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

// layout says how the values of one Go type are encoded. The Encoder writes by it, and a load compares it with
// the file's description of the type, a [StoredType]. It is built once for each type, and never changes.
type layout struct {
	*schema.Type
	kind   StoredKind
	isEnum bool           // it is an integer with a MarshalText method; see enum.go
	saved  []schema.Field // the fields that are written, sorted by SavedName
	shared []schema.Field // the fields tagged `entity:"shared"` but not `save:"-"`, which must be zero: a file cannot hold what they refer to
	err    error          // the fault in the struct's tags that keeps it from being saved
	// checkTags returns the first fault in the tags of the type or of any type inside it. A load refuses such
	// a type even where the file has no value of it, as in an empty slice, so a save must too. The result is cached.
	checkTags func() error
}

var layouts sync.Map // reflect.Type to *layout

// layoutOf returns the layout of t, from a cache that any goroutine may use.
func layoutOf(t reflect.Type) *layout {
	l, ok := layouts.Load(t)
	if !ok {
		l, _ = layouts.LoadOrStore(t, newLayout(t))
	}
	return l.(*layout)
}

// storedKinds has the kinds of Go value whose StoredKind is not simply the kind's own name.
var storedKinds = map[reflect.Kind]StoredKind{
	reflect.Int: "int64", reflect.Uint: "uint64", reflect.Uintptr: "uint64", reflect.Pointer: kindPointer,
	reflect.Interface: kindNil, reflect.Func: kindNil, reflect.Chan: kindNil, reflect.UnsafePointer: kindNil,
}

func newLayout(t reflect.Type) *layout {
	l := &layout{Type: schema.Of(t), kind: cmp.Or(storedKinds[t.Kind()], StoredKind(t.Kind().String()))}
	switch {
	case schema.IsTime(t):
		l.kind = kindTime
	case t == reflect.TypeFor[optional.Float](): // stored as a bare number, so a field can change to or from optional
		l.kind = "float32"
	case t == reflect.TypeFor[optional.Int]():
		l.kind = "int64"
	case t == reflect.TypeFor[optional.Bits]():
		l.kind = "uint32"
	case l.Cloned && marshalsItself(l.Type):
		l.kind = kindBinary
	case l.kind == kindStruct:
		l.err = l.sortFields()
	}
	l.checkTags = sync.OnceValue(func() error { return findTagFault(t, map[reflect.Type]bool{}) })
	l.isEnum = l.kind.isInteger() && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
	return l
}

// sortFields divides a struct's fields between l.saved and l.shared, and checks their tags.
func (l *layout) sortFields() error {
	for _, f := range l.Fields {
		switch {
		case f.SavedName == "" && !f.Shared && !f.Blank():
			return fmt.Errorf("%s.%s is state, so `save:\"-\"` cannot leave it out unless it is also tagged `entity:\"shared\"`", l.Go, f.Name)
		case f.SavedName == "":
		case f.Shared:
			l.shared = append(l.shared, f)
		default:
			l.saved = append(l.saved, f)
		}
	}
	slices.SortFunc(l.saved, func(a, b schema.Field) int { return cmp.Compare(a.SavedName, b.SavedName) })
	for i := 1; i < len(l.saved); i++ {
		if name := l.saved[i].SavedName; name == l.saved[i-1].SavedName {
			return fmt.Errorf("two fields of %s are saved as %q", l.Go, name)
		}
	}
	return nil
}

// findTagFault searches t and the types inside it for a fault in their tags. It skips the types in seen, since t may contain itself.
func findTagFault(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	l := layoutOf(t)
	err := l.err
	if l.kind == kindMap {
		err = findTagFault(t.Key(), seen)
	}
	if l.kind.hasElem() {
		err = cmp.Or(err, findTagFault(t.Elem(), seen))
	}
	for i := 0; err == nil && i < len(l.saved); i++ {
		if err = findTagFault(l.saved[i].Type, seen); err != nil {
			err = inField(l.saved[i].Name, err)
		}
	}
	return err
}

// marshaler is how a type with a Clone method saves what its fields cannot express, such as a graph of pointers.
type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// marshalsItself reports whether t is a marshaler that covers all its fields. If the method may be promoted
// from an embedded field, such as a time.Time, it would write that field alone and lose the others.
func marshalsItself(t *schema.Type) bool {
	promoted := schema.MayPromote(t.Go, func(receiver reflect.Type) bool {
		_, has := receiver.MethodByName("MarshalBinary")
		return has
	})
	return (!promoted || len(t.Fields) == 1) && reflect.PointerTo(t.Go).Implements(reflect.TypeFor[marshaler]())
}

// marshalerAt returns the value at p, which is of kindTime or kindBinary, as a marshaler.
func (l *layout) marshalerAt(p unsafe.Pointer) marshaler {
	if l.kind == kindTime { // a type defined from time.Time lacks its methods
		return (*time.Time)(p)
	}
	return reflect.NewAt(l.Go, p).Interface().(marshaler)
}
