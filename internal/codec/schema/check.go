package schema

import (
	"errors"
	"fmt"
	"reflect"
)

// ErrNotValue is wrapped by [Type.Err].
var ErrNotValue = errors.New("not a plain value")

// ErrMissingDots is the advice for a value of a type that [IsArgumentList] accepts.
var ErrMissingDots = errors.New(`a []any was passed as one value; to pass its items, write "..." after it, as in Spawn(parts...)`)

// IsArgumentList reports whether t is a slice that could be spread over a ...any parameter.
func IsArgumentList(t reflect.Type) bool { return t.AssignableTo(reflect.TypeFor[[]any]()) }

var sharingKinds = map[reflect.Kind]string{
	reflect.Pointer:       "a pointer",
	reflect.Interface:     "an interface",
	reflect.Func:          "a function",
	reflect.Chan:          "a channel",
	reflect.UnsafePointer: "an unsafe pointer",
}

func check(t reflect.Type) error {
	path, culprit := findSharing(t, map[reflect.Type]bool{})
	if culprit == nil {
		return nil
	}
	kind := sharingKinds[culprit.Kind()]
	if path == "" {
		return fmt.Errorf("%s is %w: it is %s; pass a value, such as a struct, instead", t, ErrNotValue, kind)
	}
	return fmt.Errorf("%[1]s is %[2]w: %[1]s%[3]s is %[4]s (%[5]s), which copies would share; "+
		"hold a value there, tag the field `entity:\"shared\"`, or give the type a method Clone() %[1]s",
		t, ErrNotValue, path, kind, culprit)
}

// findSharing returns the first part of t that a deep copy cannot separate, or nil.
func findSharing(t reflect.Type, seen map[reflect.Type]bool) (path string, culprit reflect.Type) {
	if _, shares := sharingKinds[t.Kind()]; shares {
		return "", t
	}
	if seen[t] || t.Size() == 0 || IsTime(t) || cloneOf(t) != nil {
		return "", nil
	}
	seen[t] = true
	within := func(step string, part reflect.Type) {
		if culprit == nil {
			path, culprit = findSharing(part, seen)
			path = step + path
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if !IsShared(f) {
				within("."+f.Name, f.Type)
			}
		}
	case reflect.Map:
		within("[key]", t.Key())
		within("[]", t.Elem())
	case reflect.Slice, reflect.Array:
		within("[]", t.Elem())
	}
	return path, culprit
}

// cloneOf returns t's own Clone method as a function of *t, or nil. The method
// may return a t or a *t.
func cloneOf(t reflect.Type) *reflect.Value {
	clone, ok := cloneMethod(reflect.PointerTo(t), t)
	if !ok {
		return nil
	}
	if t.Kind() == reflect.Struct {
		// A promoted method can return the outer type, by way of a type
		// parameter, but it cannot see the outer fields to copy them.
		for f := range t.Fields() {
			_, byValue := cloneMethod(f.Type, t)
			_, byPointer := cloneMethod(reflect.PointerTo(f.Type), t)
			if f.Anonymous && (byValue || byPointer) {
				return nil
			}
		}
	}
	return &clone.Func
}

func cloneMethod(receiver, result reflect.Type) (reflect.Method, bool) {
	m, ok := receiver.MethodByName("Clone")
	if !ok || m.Type.NumOut() != 1 || m.Type.NumIn() != 1 && receiver.Kind() != reflect.Interface {
		return m, false
	}
	return m, m.Type.Out(0) == result || m.Type.Out(0) == reflect.PointerTo(result)
}
