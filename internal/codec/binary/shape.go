package binary

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// Shape describes a type. Key, Elem and its fields' shapes are indexes in the file's list of shapes.
type Shape struct {
	Name   string  `cbor:"name"`
	Kind   Kind    `cbor:"kind"`
	Len    int     `cbor:"len,omitempty"`
	Key    int     `cbor:"key,omitempty"`
	Elem   int     `cbor:"elem,omitempty"`
	Fields []Field `cbor:"fields,omitempty"` // sorted by name
	// Constants name the values of an enum that the file holds.
	Constants []Constant `cbor:"constants,omitempty"`
}

// Field is a part of a struct.
type Field struct {
	_     struct{} `cbor:",toarray"`
	Name  string
	Shape int
}

// Kind is a sized number or bool, as Go spells it, or one of the constants.
type Kind string

const (
	kindString  Kind = "string"
	kindTime    Kind = "time"
	kindBinary  Kind = "binary"
	kindStruct  Kind = "struct"
	kindArray   Kind = "array"
	kindSlice   Kind = "slice"
	kindMap     Kind = "map"
	kindPointer Kind = "pointer"
	kindNil     Kind = "nil" // an interface, function or channel
)

// shortArray is the length up to which an array is written like a struct, with a column for each index.
const shortArray = 16

// width is the size in the file of a number or bool, and otherwise zero.
func (k Kind) width() int {
	switch k {
	case "bool", "int8", "uint8":
		return 1
	case "int16", "uint16":
		return 2
	case "int32", "uint32", "float32":
		return 4
	case "int64", "uint64", "float64", "complex64":
		return 8
	case "complex128":
		return 16
	}
	return 0
}

func (k Kind) signed() bool   { return k.width() > 0 && k[0] == 'i' }
func (k Kind) unsigned() bool { return k.width() > 0 && k[0] == 'u' }
func (k Kind) integer() bool  { return k.signed() || k.unsigned() }

// describe returns the index of t's shape, adding it and those within it if need be.
func (e *Encoder) describe(t reflect.Type) int {
	i, known := e.indexes[t]
	if known {
		return i
	}
	if e.indexes == nil {
		e.indexes = map[reflect.Type]int{}
	}
	l := layoutOf(t)
	i = len(e.Shapes)
	e.used += treeCost // for its binding
	e.indexes[t], e.Shapes = i, append(e.Shapes, Shape{})
	s := Shape{Name: l.Name, Kind: l.kind}
	switch l.kind {
	case kindArray:
		s.Len, s.Elem = t.Len(), e.describe(t.Elem())
	case kindMap:
		s.Key, s.Elem = e.describe(t.Key()), e.describe(t.Elem())
	case kindSlice, kindPointer:
		s.Elem = e.describe(t.Elem())
	}
	for _, f := range l.fields {
		s.Fields = append(s.Fields, Field{Name: f.name, Shape: e.describe(f.typ)})
	}
	e.Shapes[i] = s
	return i
}

// maxNesting limits how deep types lie within one another by value, which also rules out cycles.
const maxNesting = 100

func checkShapes(shapes []Shape) error {
	exists := func(i int) bool { return i >= 0 && i < len(shapes) }
	for i, s := range shapes {
		known := s.Kind.width() > 0 || slices.Contains([]Kind{
			kindString, kindTime, kindBinary, kindStruct, kindArray, kindSlice, kindMap, kindPointer, kindNil}, s.Kind)
		sound := known && s.Len >= 0 && s.Len <= MaxBytes && exists(s.Key) && exists(s.Elem) && (s.Kind == kindStruct || s.Fields == nil)
		for j, f := range s.Fields {
			sound = sound && exists(f.Shape) && (j == 0 || s.Fields[j-1].Name < f.Name)
		}
		if !sound {
			return Corrupt("type %d is malformed", i)
		}
	}
	heights := make([]int, len(shapes))
	var height func(i, depth int) int
	height = func(i, depth int) int {
		if heights[i] > 0 || depth > maxNesting {
			return cmp.Or(heights[i], depth)
		}
		below := 0
		if shapes[i].Kind == kindArray {
			below = height(shapes[i].Elem, depth+1)
		}
		for _, f := range shapes[i].Fields {
			if below = max(below, height(f.Shape, depth+1)); below > maxNesting {
				break
			}
		}
		heights[i] = below + 1
		return heights[i]
	}
	for i := range shapes {
		if height(i, 1) > maxNesting {
			return fmt.Errorf("%w: type %d contains itself, or nests more than %d deep", ErrLimit, i, maxNesting)
		}
	}
	return nil
}
