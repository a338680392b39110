package catalog

import (
	"reflect"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/motion"
)

// In a file, Velocity is one component, whose vectors have two or three numbers. In Go those
// are two types, motion.Velocity and motion.Velocity3d, and a file may give an entity only one of them.

// typeToDecode returns the type that n is read as, given the type t that its key names.
// That is t, except for a Velocity with a vector of three numbers.
func typeToDecode(t reflect.Type, n yamlform.Node) reflect.Type {
	if t != reflect.TypeFor[motion.Velocity]() {
		return t
	}
	entries, _ := n.Entries() // decoding reports any error
	for _, e := range entries {
		if items, _ := e.Value.Items(); len(items) == 3 {
			return OtherVelocity(t)
		}
	}
	return t
}

// OtherVelocity returns motion.Velocity3d for motion.Velocity and the reverse, and nil for any other type.
func OtherVelocity(t reflect.Type) reflect.Type {
	switch in2d, in3d := reflect.TypeFor[motion.Velocity](), reflect.TypeFor[motion.Velocity3d](); t {
	case in2d:
		return in3d
	case in3d:
		return in2d
	}
	return nil
}
