// Package linked finds the named types that are linked into the program, by the names that saves give them.
// It lets a joiner load a component that its own game has not spawned yet, with no list of types from the game's author.
//
// The reflect package cannot list types, but the runtime keeps a table of all pointer types, and the linker
// keeps *T with every named type T whose description the program needs. The two functions that read the table are
// unexported. Go keeps their signatures for packages that link to them, as go.dev/issue/67401 describes.
package linked

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/typename"
)

// typelinks returns the start of each module's type descriptions, and the offsets of those in the table.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// toType wraps the address of a type's description.
//
//go:linkname toType reflect.toType
func toType(description unsafe.Pointer) reflect.Type

// Types returns the named types whose names are wanted. Types that are declared in functions can share a name.
func Types(wanted func(name string) bool) (found []reflect.Type) {
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			t := toType(unsafe.Add(section, offset))
			if t.Kind() == reflect.Pointer && t.Elem().Name() != "" && wanted(typename.Of(t.Elem())) {
				found = append(found, t.Elem())
			}
		}
	}
	return found
}
