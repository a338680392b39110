package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/motion"
)

// Value is a component, event or other Go value in a file, which is known to decode as its type.
type Value struct {
	Name string // the key that named the type, if the value is a component
	Node yamlform.Node
	Type reflect.Type
	// Decoded is the Go value. It is nil if the value names entities, which
	// have IDs only during play: a script then decodes Node again when it needs the value.
	Decoded any
}

// ValueReader decodes a node as a value of a type. Scripts and prefab files differ in whether it may name entities.
type ValueReader func(yamlform.Node, reflect.Type) (Value, error)

// ReadComponents reads a mapping from the names of components to their values.
func (c *Catalog) ReadComponents(n yamlform.Node, read ValueReader) ([]Value, error) {
	entries, err := n.Entries()
	if err != nil {
		return nil, yamlform.Within("components", err)
	}
	values := make([]Value, len(entries))
	for i, e := range entries {
		t, err := LookUp(c.components, "component", e.Key)
		if err != nil {
			return nil, err
		}
		if values[i], err = read(e.Value, typeToDecode(t, e.Value)); err != nil {
			if fault, ok := errors.AsType[*yamlform.Error](err); ok {
				fault.Err = fmt.Errorf("%w%s", fault.Err, c.dimensionHint(e, read))
			}
			return nil, yamlform.Within(e.Key.Text(), err)
		}
		values[i].Name = e.Key.Text()
		if OtherVelocity(t) != nil && slices.ContainsFunc(values[:i], func(v Value) bool { return OtherVelocity(v.Type) != nil }) {
			return nil, e.Key.Errorf("an entity has Velocity or Velocity3d, not both")
		}
	}
	return values, nil
}

// dimensionHint is for a component that failed to decode. If the value decodes as the component's
// 2D or 3D counterpart, it returns a suggestion of that name for the error, and otherwise "".
func (c *Catalog) dimensionHint(e yamlform.Entry, read ValueReader) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(e.Key.Text(), "2d"), "3d")
	for _, name := range []string{stem, stem + "2d", stem + "3d"} {
		if t := c.components[name]; t != nil {
			if _, err := read(e.Value, t); err == nil {
				return fmt.Sprintf(" (did you mean %q?)", name)
			}
		}
	}
	return ""
}

// IndexOf returns the index of the first component of a type, or -1.
func IndexOf(components []any, t reflect.Type) int {
	return slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == t })
}

// Validate calls the Validate method of a component, if it has one. The method may have a pointer receiver.
func Validate(component any) error {
	type validator interface{ Validate() error }
	t := reflect.TypeOf(component)
	if _, has := reflect.TypeAssert[validator](reflect.Zero(reflect.PointerTo(t))); !has {
		return nil
	}
	pointer := reflect.New(t)
	pointer.Elem().Set(reflect.ValueOf(component))
	return pointer.Interface().(validator).Validate()
}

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
