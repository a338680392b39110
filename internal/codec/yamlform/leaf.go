package yamlform

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// MaxLeaves is how many parts of one value [Codec.Leaves] lists.
const MaxLeaves = 128

// Leaf is a part of a value that is shown and replaced whole.
type Leaf struct {
	// Path has the names of fields and the indexes in lists, joined by dots. It is empty for the whole value.
	Path string
	Text string
	// Fixed means that the text is not all there is to it, so that it cannot be replaced.
	Fixed bool
}

// Leaves takes a value apart into short texts: a struct by its fields, and a long list, or one
// of structs, by its items. It reports whether there are more than the [MaxLeaves] that it returns.
func (c *Codec) Leaves(value any) (leaves []Leaf, more bool) {
	c.eachLeaf("", addressable(value), false, func(leaf Leaf, _ reflect.Value, _ bool) bool {
		if more = len(leaves) == MaxLeaves; !more {
			leaves = append(leaves, leaf)
		}
		return !more
	})
	return leaves, more
}

// Replace returns the value with one of its Leaves read from n. It writes to the value's slices.
func (c *Codec) Replace(value any, path string, n Node) (any, error) {
	whole, left := addressable(value), MaxLeaves
	err := fmt.Errorf("a %T has no part %q that can be replaced", value, Clip(path))
	c.eachLeaf("", whole, false, func(leaf Leaf, v reflect.Value, radians bool) bool {
		if leaf.Path == path && !leaf.Fixed {
			if err = c.decode(n, v); radians {
				scale(v, radiansPerDegree)
			}
		}
		left--
		return leaf.Path != path && left > 0
	})
	return whole.Interface(), err
}

func addressable(value any) reflect.Value {
	v := reflect.New(reflect.TypeOf(value)).Elem()
	v.Set(reflect.ValueOf(value))
	return v
}

// eachLeaf visits the leaves of v until visit returns false, and reports whether it never did.
func (c *Codec) eachLeaf(path string, v reflect.Value, radians bool, visit func(leaf Leaf, v reflect.Value, radians bool) bool) bool {
	below := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	fixed := func(text string) bool { return visit(Leaf{path, Clip(text), true}, v, false) }
	switch kind := v.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Interface, kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer:
		return fixed(v.Type().String()) // what it refers to may belong to another goroutine
	case hasFields(v):
		fields := c.fieldsOf(v.Type())
		if text, ok := reflect.TypeAssert[fmt.Stringer](v); ok && len(fields) == 0 {
			return fixed(text.String())
		}
		for _, f := range fields {
			// The fields of an embedded struct are listed as its holder's.
			if part := v.FieldByIndex(f.index); !v.Type().FieldByIndex(f.index).Anonymous || !hasFields(part) {
				if !c.eachLeaf(below(f.name), part, f.radians, visit) {
					return false
				}
			}
		}
		return true
	}
	list := (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && v.Len() > 0
	if !list || !hasFields(v.Index(0)) {
		text := c.Format(written(v, radians).Interface())
		if clipped := len(text) > shown; !clipped || !list {
			return visit(Leaf{path, text, clipped}, v, radians)
		}
	}
	for i := range v.Len() {
		if !c.eachLeaf(below(strconv.Itoa(i)), v.Index(i), radians, visit) {
			return false
		}
	}
	return true
}

// hasFields reports whether v is a struct that is written as a mapping.
func hasFields(v reflect.Value) bool {
	if v.Kind() != reflect.Struct || v.Type().Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return false
	}
	_, special := form(reflect.Zero(v.Type()).Interface())
	return !special
}
