package yamlform

import (
	"math"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/system/optional"
)

// This file matches the keys of a mapping with the fields of a struct, and converts the fields that are angles.

// HasField reports whether t is a struct with a field that the key names.
func HasField(t reflect.Type, key string) bool { return findField(schema.Of(t).YAMLFields, key) >= 0 }

// eachField calls visit for each entry of the mapping n, with the field of the struct t that its key names.
// It fails on an unknown key, on two keys for one field, and on a required field that has no key.
func (c *Codec) eachField(n Node, t reflect.Type, visit func(schema.Field, Node) error) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	fields := schema.Of(t).YAMLFields
	given := make([]bool, len(fields))
	for _, e := range entries {
		i := findField(fields, e.Key.Text())
		if i < 0 {
			names := make([]string, len(fields))
			for i, f := range fields {
				names[i] = f.YAMLName
			}
			return e.Key.Unknown("key", names)
		}
		if given[i] {
			return e.Key.Errorf("duplicate key: %q is another spelling of %q", e.Key.Text(), fields[i].YAMLName)
		}
		given[i] = true
		if err := visit(fields[i], e.Value); err != nil {
			return Within(fields[i].YAMLName, err)
		}
	}
	for i, f := range fields {
		if f.Required && !given[i] && !c.Partial {
			return n.Errorf("missing key %q", f.YAMLName)
		}
	}
	return nil
}

// findField returns the index of the field that a key names, or -1. An exact match
// comes first, so that a file can tell apart two fields whose names fold to the same text.
func findField(fields []schema.Field, key string) int {
	if i := slices.IndexFunc(fields, func(f schema.Field) bool { return f.YAMLName == key || f.Name == key }); i >= 0 {
		return i
	}
	key = schema.Fold(key)
	return slices.IndexFunc(fields, func(f schema.Field) bool { return f.FoldedName == key })
}

const radiansPerDegree = math.Pi / 180

// inFileUnits returns v, or if v is in radians, a copy of it in degrees.
func inFileUnits(v reflect.Value, radians bool) reflect.Value {
	if !radians {
		return v
	}
	degrees := settableCopy(v)
	scaleAngle(degrees, 1/radiansPerDegree)
	return degrees
}

// settableCopy returns a shallow copy of v that can be assigned to.
func settableCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// scaleAngle multiplies a float, an optional.Float or an array of them in place.
func scaleAngle(v reflect.Value, factor float64) {
	if f, ok := reflect.TypeAssert[optional.Float](v); ok && f.IsSet() {
		v.Set(reflect.ValueOf(optional.Of(float32(float64(f.Or(0)) * factor))))
	} else if v.CanFloat() {
		v.SetFloat(v.Float() * factor)
	} else if v.Kind() == reflect.Array {
		for i := range v.Len() {
			scaleAngle(v.Index(i), factor)
		}
	}
}
