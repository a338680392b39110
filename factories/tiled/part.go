package tiled

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/transform"
)

// part is one entity of a map, or with a prefab a tree of them, ready to be spawned.
type part struct {
	parent     int
	prefab     *factories.Prefab
	components []any
	cells      *tmx.Layer
	// What refers to objects is set once all of those exist.
	links      []amendment
	properties []tmx.Property
}

// linkOf returns the index of the link for a component, or -1.
func (p *part) linkOf(t reflect.Type) int {
	return slices.IndexFunc(p.links, func(l amendment) bool { return reflect.TypeOf(l.base) == t })
}

// check finds what would fail the game later, far from its cause.
func (p *part) check(prefab []any) error {
	if _, is3d := componentOf[transform.Transform3d](p.components, prefab); is3d {
		return fmt.Errorf("a Transform3d is %w: a map is in 2D", ErrUnsupported)
	}
	for i, c := range slices.Concat(p.components, prefab) {
		t := reflect.TypeOf(c)
		// One that refers to objects is not whole until those have been spawned.
		if replaced := i >= len(p.components) && catalog.IndexOf(p.components, t) >= 0; replaced || p.linkOf(t) >= 0 {
			continue
		}
		if err := catalog.Validate(c); err != nil {
			return fmt.Errorf("its %s: %w", t.Name(), err)
		}
	}
	return nil
}

// componentOf returns the first T of some lists.
func componentOf[T any](lists ...[]any) (v T, found bool) {
	for _, components := range lists {
		if i := catalog.IndexOf(components, reflect.TypeFor[T]()); i >= 0 {
			return components[i].(T), true
		}
	}
	return v, false
}
