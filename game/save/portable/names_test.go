package portable_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/codec/typename"
	"github.com/diorama/diorama/internal/testing/must"
)

// collectNames adds the stored name of t, and of each type that t is made of.
func collectNames(t reflect.Type, names map[string]bool) {
	name := typename.Of(t)
	if names[name] {
		return
	}
	names[name] = true
	switch t.Kind() {
	case reflect.Map:
		collectNames(t.Key(), names)
		fallthrough
	case reflect.Array, reflect.Slice, reflect.Pointer:
		collectNames(t.Elem(), names)
	case reflect.Struct:
		for f := range t.Fields() {
			collectNames(f.Type, names)
		}
	}
}

// A type that moves or is renamed keeps its name in files through package typename. The list only grows.
func TestBuiltInTypesKeepTheirNamesInFiles(t *testing.T) {
	played, names := fresh(t, 0), map[string]bool{}
	for range 200 {
		tick(t, played)
	}
	for _, known := range slices.Concat(played.Types(), showroom(t).Types()) {
		collectNames(known, names)
	}
	released, err := os.ReadFile("testdata/typenames.txt")
	must.OK(t, err)
	for name := range strings.Lines(string(released)) {
		if name = strings.TrimSpace(name); !names[name] {
			t.Errorf("no type has the name %s any more", name)
		}
	}
}
