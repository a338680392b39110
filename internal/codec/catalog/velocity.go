package catalog

import (
	"reflect"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/motion"
)

// To a file, Velocity is one component whose vectors have two or three numbers.
// In Go those are two types, and an entity of a file has at most one of them.

// asWritten returns the type that the value n of a component t is read as.
func asWritten(t reflect.Type, n yamlform.Node) reflect.Type {
	if t != reflect.TypeFor[motion.Velocity]() {
		return t
	}
	entries, _ := n.Entries() // reading the value reports what is wrong with it
	for _, e := range entries {
		if items, _ := e.Value.Items(); len(items) == 3 {
			return OtherVelocity(t)
		}
	}
	return t
}

// OtherVelocity returns the 3D velocity for the 2D one and the reverse, and otherwise nil.
func OtherVelocity(t reflect.Type) reflect.Type {
	switch flat, solid := reflect.TypeFor[motion.Velocity](), reflect.TypeFor[motion.Velocity3d](); t {
	case flat:
		return solid
	case solid:
		return flat
	}
	return nil
}
