package schema

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// MaxDepth is how deep slices and maps may nest within one value.
const MaxDepth = 1000

// ErrTooDeep is wrapped by the error for a value that nests past [MaxDepth].
var ErrTooDeep = errors.New("value is nested too deep")

// Detach replaces the slices and maps in *p by deep copies, and whatever has a
// Clone method by its result. Nil stays nil, and a copied slice has no spare
// capacity. Fields tagged as shared, and the pointers of a type with an Err,
// stay as they are. It panics where [Type.TryDetach] returns an error.
func (t *Type) Detach(p unsafe.Pointer) { t.DetachLike(p, nil) }

// DetachLike is [Type.Detach] that, where the value at like has an equal slice in the same place, shares that
// one instead of making a copy. Like is nil or a detached value, and from then on neither may be written through.
func (t *Type) DetachLike(p, like unsafe.Pointer) {
	if !t.detach(p, like, 0) {
		panic(t.tooDeep())
	}
}

// TryDetach is [Type.Detach] that returns [ErrTooDeep]. Then *p is only partly detached.
func (t *Type) TryDetach(p unsafe.Pointer) error {
	if !t.detach(p, nil, 0) {
		return t.tooDeep()
	}
	return nil
}

func (t *Type) tooDeep() error {
	return fmt.Errorf("%w: a %s has slices or maps more than %d deep, or contains itself", ErrTooDeep, t.Go, MaxDepth)
}

// Copy returns a deep copy of v, as [Type.Detach] makes it.
func Copy[T any](v T) T {
	t := For[T]()
	if !t.Deep {
		return v
	}
	c := v // only this one escapes to the heap
	t.Detach(unsafe.Pointer(&c))
	return c
}

// detach works on a value that lies within depth slices and maps.
func (t *Type) detach(p, like unsafe.Pointer, depth int) bool {
	for _, s := range t.copies {
		var partLike unsafe.Pointer
		if like != nil {
			partLike = unsafe.Add(like, s.offset)
		}
		if !s.detach(unsafe.Add(p, s.offset), partLike, depth) {
			return false
		}
	}
	return true
}

// detachAll is detach for the elements of a slice or an array.
func (t *Type) detachAll(values, like sliceHeader, depth int) bool {
	size := t.Go.Size()
	for i := range values.len {
		var one unsafe.Pointer
		if i < like.len {
			one = unsafe.Add(like.data, uintptr(i)*size)
		}
		if !t.detach(unsafe.Add(values.data, uintptr(i)*size), one, depth) {
			return false
		}
	}
	return true
}

// copyStep detaches one part of a value. It returns false past MaxDepth.
type copyStep struct {
	offset uintptr
	detach func(p, like unsafe.Pointer, depth int) bool
}

func planCopies(t reflect.Type) (steps []copyStep) {
	if t.Size() == 0 {
		return nil
	}
	if clone := cloneOf(t); clone != nil {
		return []copyStep{cloneStep(t, *clone)}
	}
	switch t.Kind() {
	case reflect.Slice:
		return []copyStep{sliceStep(t)}
	case reflect.Map:
		return []copyStep{mapStep(t)}
	case reflect.Array:
		if elem, n := Of(t.Elem()), t.Len(); elem.Deep {
			return []copyStep{{detach: func(p, like unsafe.Pointer, depth int) bool {
				others := sliceHeader{}
				if like != nil {
					others = sliceHeader{like, n, n}
				}
				return elem.detachAll(sliceHeader{p, n, n}, others, depth)
			}}}
		}
	case reflect.Struct:
		for f := range t.Fields() {
			if IsShared(f) {
				continue
			}
			for _, s := range Of(f.Type).copies {
				steps = append(steps, copyStep{f.Offset + s.offset, s.detach})
			}
		}
	}
	return steps
}

func cloneStep(t reflect.Type, clone reflect.Value) copyStep {
	nillable := t.Kind() == reflect.Slice || t.Kind() == reflect.Map
	return copyStep{detach: func(p, _ unsafe.Pointer, _ int) bool {
		if v := reflect.NewAt(t, p); !nillable || !v.Elem().IsNil() {
			v.Elem().Set(reflect.Indirect(clone.Call([]reflect.Value{v})[0]))
		}
		return true
	}}
}

func sliceStep(t reflect.Type) copyStep {
	elemType, size, ofStrings := later(t.Elem()), t.Elem().Size(), t.Elem().Kind() == reflect.String
	return copyStep{detach: func(p, like unsafe.Pointer, depth int) bool {
		s := (*sliceHeader)(p)
		if s.data == nil {
			return true
		}
		if depth == MaxDepth {
			return false
		}
		var other sliceHeader
		if like != nil {
			other = *(*sliceHeader)(like)
		}
		elem, n := elemType(), uintptr(s.len)*size
		same := func() bool {
			return other.data != nil && other.len == s.len && bytes.Equal(bytesAt(s.data, n), bytesAt(other.data, n))
		}
		var data unsafe.Pointer
		switch {
		case !elem.Deep && same():
			data = other.data
		case len(elem.Pointers) == 0: // words are aligned for every type
			data = unsafe.Pointer(unsafe.SliceData(make([]uint64, (n+7)/8)))
			copy(bytesAt(data, n), bytesAt(s.data, n))
		case ofStrings:
			strings := make([]string, s.len)
			copy(strings, *(*[]string)(p))
			data = unsafe.Pointer(unsafe.SliceData(strings))
		default:
			v := reflect.MakeSlice(t, s.len, s.len)
			reflect.Copy(v, reflect.NewAt(t, p).Elem())
			data = v.UnsafePointer()
		}
		if s.data, s.cap = data, s.len; !elem.Deep {
			return true
		}
		ok := elem.detachAll(*s, other, depth+1)
		if ok && same() { // all that its elements hold is shared
			s.data = other.data
		}
		return ok
	}}
}

func mapStep(t reflect.Type) copyStep {
	keyType, elemType := later(t.Key()), later(t.Elem())
	return copyStep{detach: func(p, _ unsafe.Pointer, depth int) bool {
		old := reflect.NewAt(t, p).Elem()
		if old.IsNil() {
			return true
		}
		if depth == MaxDepth {
			return false
		}
		fresh := reflect.MakeMapWithSize(t, old.Len())
		key, elem := reflect.New(t.Key()), reflect.New(t.Elem())
		for it := old.MapRange(); it.Next(); {
			key.Elem().SetIterKey(it)
			elem.Elem().SetIterValue(it)
			if !keyType().detach(key.UnsafePointer(), nil, depth+1) || !elemType().detach(elem.UnsafePointer(), nil, depth+1) {
				return false
			}
			fresh.SetMapIndex(key.Elem(), elem.Elem())
		}
		old.Set(fresh)
		return true
	}}
}
