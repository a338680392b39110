package yamlform

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/diorama/diorama/internal/codec/schema"
)

// This file serves the inspector, which shows a component as rows of short texts and lets each row be edited.

// MaxLeaves is the most leaves of one value that [Codec.Leaves] lists.
const MaxLeaves = 128

// Leaf is a piece of a value that is shown as one text, and replaced whole.
type Leaf struct {
	// Path has the names of fields and the indexes in lists, joined by dots. It is empty for the whole value.
	Path string
	Text string
	// Fixed means that the leaf is read-only, because Text is clipped or only describes the value.
	Fixed bool
}

// Leaves splits a value into leaves: a struct by its fields, and a list by its items if
// those are structs or its text is long. more says that there are more than [MaxLeaves].
func (c *Codec) Leaves(value any) (leaves []Leaf, more bool) {
	c.eachLeaf("", settableCopy(reflect.ValueOf(value)), false, func(leaf Leaf, _ reflect.Value, _ bool) bool {
		if more = len(leaves) == MaxLeaves; !more {
			leaves = append(leaves, leaf)
		}
		return !more
	})
	return leaves, more
}

// Replace returns the value with the leaf at path read from n.
// The copy that it makes is shallow, so a leaf inside a slice changes in the original too.
func (c *Codec) Replace(value any, path string, n Node) (any, error) {
	whole, remaining := settableCopy(reflect.ValueOf(value)), MaxLeaves
	err := fmt.Errorf("a %T has no part %q that can be replaced", value, Clip(path))
	c.eachLeaf("", whole, false, func(leaf Leaf, v reflect.Value, radians bool) bool {
		if leaf.Path == path && !leaf.Fixed {
			if err = c.decode(n, v); radians {
				scaleAngle(v, radiansPerDegree)
			}
		}
		remaining--
		return leaf.Path != path && remaining > 0
	})
	return whole.Interface(), err
}

// leafVisitor is given a leaf, the Go value behind it, and whether that is an angle in radians. It returns false to stop.
type leafVisitor func(leaf Leaf, v reflect.Value, radians bool) bool

// eachLeaf visits the leaves of v in order. It returns false as soon as visit does.
func (c *Codec) eachLeaf(path string, v reflect.Value, radians bool, visit leafVisitor) bool {
	childPath := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	visitFixed := func(text string) bool { return visit(Leaf{path, Clip(text), true}, v, false) }
	switch kind := v.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Interface, kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer:
		return visitFixed(v.Type().String()) // what it refers to may belong to another goroutine
	case hasFields(v):
		fields := schema.Of(v.Type()).YAMLFields
		if text, ok := reflect.TypeAssert[fmt.Stringer](v); ok && len(fields) == 0 {
			return visitFixed(text.String())
		}
		for _, f := range fields {
			// An embedded struct is skipped, since the list has its promoted fields already.
			if member := v.FieldByIndex(f.Index); !f.Anonymous || !hasFields(member) {
				if !c.eachLeaf(childPath(f.YAMLName), member, f.Radians, visit) {
					return false
				}
			}
		}
		return true
	}
	isList := (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && v.Len() > 0
	if !isList || !hasFields(v.Index(0)) {
		text := c.Format(inFileUnits(v, radians).Interface())
		if clipped := len(text) > maxQuoted; !clipped || !isList {
			return visit(Leaf{path, text, clipped}, v, radians)
		}
	}
	for i := range v.Len() {
		if !c.eachLeaf(childPath(strconv.Itoa(i)), v.Index(i), radians, visit) {
			return false
		}
	}
	return true
}

// hasFields reports whether v is a struct that is written as a mapping.
func hasFields(v reflect.Value) bool {
	t := v.Type()
	return t.Kind() == reflect.Struct && !t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && !hasWrittenForm(t)
}
