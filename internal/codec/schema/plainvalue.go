package schema

import (
	"errors"
	"fmt"
	"reflect"
)

// ErrNotValue is wrapped by [Type.Err] for a type that is not a plain value. A plain value is one whose
// deep copy shares no mutable memory with the original, as components, resources and events must be.
var ErrNotValue = errors.New("not a plain value")

// ErrMissingDots is the advice given when a []any is passed as one component or type. See [IsArgumentList].
var ErrMissingDots = errors.New(`a []any was passed as one value; to pass its items, write "..." after it, as in Spawn(parts...)`)

// IsArgumentList reports whether t is a slice that could be spread over a ...any parameter.
func IsArgumentList(t reflect.Type) bool { return t.AssignableTo(reflect.TypeFor[[]any]()) }

// sharingKinds names, for error messages, the kinds of Go value that a deep copy cannot duplicate.
var sharingKinds = map[reflect.Kind]string{
	reflect.Pointer:       "a pointer",
	reflect.Interface:     "an interface",
	reflect.Func:          "a function",
	reflect.Chan:          "a channel",
	reflect.UnsafePointer: "an unsafe pointer",
}

// checkPlainValue computes [Type.Err]. It returns nil if a deep copy of a t shares no mutable memory with
// the original, and otherwise an error that names the offending field and the ways to fix it.
func checkPlainValue(t reflect.Type) error {
	path, found := findSharing(t, map[reflect.Type]bool{})
	if found == nil {
		return nil
	}
	kind := sharingKinds[found.Kind()]
	if path == "" {
		return fmt.Errorf("%s is %w: it is %s; pass a value, such as a struct, instead", t, ErrNotValue, kind)
	}
	return fmt.Errorf("%[1]s is %[2]w: %[1]s%[3]s is %[4]s (%[5]s), which copies would share; "+
		"hold a value there, tag the field `entity:\"shared\"`, or give the type a method Clone() %[1]s",
		t, ErrNotValue, path, kind, found)
}

// findSharing returns the first type inside t that has one of the sharingKinds, or nil, and the path to it,
// such as ".Items[].Owner". It does not look into fields tagged as shared, times, or types that have a Clone method.
func findSharing(t reflect.Type, seen map[reflect.Type]bool) (path string, found reflect.Type) {
	if _, shares := sharingKinds[t.Kind()]; shares {
		return "", t
	}
	if seen[t] || t.Size() == 0 || IsTime(t) || cloneOf(t) != nil {
		return "", nil
	}
	seen[t] = true
	search := func(step string, inner reflect.Type) {
		if found == nil {
			path, found = findSharing(inner, seen)
			path = step + path
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for _, f := range Fields(t) {
			if !f.Shared {
				search("."+f.Name, f.Type)
			}
		}
	case reflect.Map:
		search("[key]", t.Key())
		search("[]", t.Elem())
	case reflect.Slice, reflect.Array:
		search("[]", t.Elem())
	}
	return path, found
}

// cloneOf returns t's own Clone method as a function of *t, or nil. The method may return a t or a *t.
//
// A Clone that is promoted from an embedded field does not count. It can return the outer type,
// by way of a type parameter, but it cannot see the outer fields to copy them.
func cloneOf(t reflect.Type) *reflect.Value {
	clonesT := func(receiver reflect.Type) bool {
		m, ok := receiver.MethodByName("Clone")
		if !ok || m.Type.NumOut() != 1 || m.Type.NumIn() != 1 && receiver.Kind() != reflect.Interface {
			return false
		}
		return m.Type.Out(0) == t || m.Type.Out(0) == reflect.PointerTo(t)
	}
	if !clonesT(reflect.PointerTo(t)) || MayPromote(t, clonesT) {
		return nil
	}
	clone, _ := reflect.PointerTo(t).MethodByName("Clone")
	return &clone.Func
}
