package binary

import (
	"cmp"
	"fmt"
)

// StoredType is a file's description of a Go type, from which its values can be parsed without that type.
// A file has one list of them. Key, Elem and each field's Type are indexes in that list.
type StoredType struct {
	Name   string        `cbor:"name"` // as package typename gives it
	Kind   StoredKind    `cbor:"kind"`
	Len    int           `cbor:"len,omitempty"`    // of an array
	Key    int           `cbor:"key,omitempty"`    // of a map
	Elem   int           `cbor:"elem,omitempty"`   // of an array, slice, map or pointer
	Fields []StoredField `cbor:"fields,omitempty"` // of a struct, sorted by name
	// Constants name those values of an enum that the file holds.
	Constants []EnumConstant `cbor:"constants,omitempty"`

	seenValues map[uint64]bool // the numbers of an enum that the Encoder has written so far; not stored
}

// StoredField is a field of a stored struct.
type StoredField struct {
	_    struct{} `cbor:",toarray"`
	Name string
	Type int
}

// StoredKind says how values are encoded. It is one of the constants below,
// or Go's name for a bool or a number of fixed size, such as "float32".
type StoredKind string

const (
	kindString  StoredKind = "string"
	kindTime    StoredKind = "time"
	kindBinary  StoredKind = "binary" // the bytes that the type's own MarshalBinary returns
	kindStruct  StoredKind = "struct"
	kindArray   StoredKind = "array"
	kindSlice   StoredKind = "slice"
	kindMap     StoredKind = "map"
	kindPointer StoredKind = "pointer"
	kindNil     StoredKind = "nil" // an interface, function or channel, which can be saved only while it is nil
)

// maxShortArray is the length up to which an array is written like a struct: index 0 of every saved value, then
// index 1, and so on. So the x of every vector lies beside the other xs. A longer array is written element by element.
const maxShortArray = 16

// width is the size in the file of a number or bool, and zero for any other kind.
func (k StoredKind) width() int {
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

func (k StoredKind) isSigned() bool   { return k.width() > 0 && k[0] == 'i' }
func (k StoredKind) isUnsigned() bool { return k.width() > 0 && k[0] == 'u' }
func (k StoredKind) isInteger() bool  { return k.isSigned() || k.isUnsigned() }
func (k StoredKind) isFloat() bool    { return k == "float32" || k == "float64" }
func (k StoredKind) isComplex() bool  { return k == "complex64" || k == "complex128" }

// isBytes reports whether a value is stored as a length and that many bytes.
func (k StoredKind) isBytes() bool { return k == kindString || k == kindTime || k == kindBinary }

// hasLengths reports whether an encoded list of values of this kind begins with the length of each value.
func (k StoredKind) hasLengths() bool { return k.isBytes() || k.hasElem() && k != kindArray }

// hasElem reports whether StoredType.Elem applies.
func (k StoredKind) hasElem() bool {
	return k == kindArray || k == kindSlice || k == kindPointer || k == kindMap
}

// maxNesting limits how deep structs and arrays lie directly inside one another.
const maxNesting = 100

// checkTypes validates a file's list of types, so that later code can index it and recurse over it without checks.
func checkTypes(types []StoredType) error {
	exists := func(i int) bool { return i >= 0 && i < len(types) }
	for i, s := range types {
		known := s.Kind.width() > 0 || s.Kind.isBytes() || s.Kind.hasElem() || s.Kind == kindStruct || s.Kind == kindNil
		valid := known && s.Len >= 0 && s.Len <= MaxBytes && exists(s.Key) && exists(s.Elem) && (s.Kind == kindStruct || s.Fields == nil)
		for j, f := range s.Fields {
			valid = valid && exists(f.Type) && (j == 0 || s.Fields[j-1].Name < f.Name)
		}
		if !valid {
			return Corrupt("type %d is malformed", i)
		}
	}
	return checkNesting(types)
}

// checkNesting refuses structs and arrays that nest past maxNesting, as one that contains itself does.
// Slices, maps and pointers may form cycles, because the parser limits how deep their values nest.
func checkNesting(types []StoredType) error {
	heights := make([]int, len(types)) // the levels in each type, or zero until that is known
	// height returns the levels in type i, which lies depth levels deep. Past maxNesting it returns depth, which ends a cycle.
	var height func(i, depth int) int
	height = func(i, depth int) int {
		if heights[i] > 0 || depth > maxNesting {
			return cmp.Or(heights[i], depth)
		}
		below := 0
		if types[i].Kind == kindArray {
			below = height(types[i].Elem, depth+1)
		}
		for _, f := range types[i].Fields {
			if below = max(below, height(f.Type, depth+1)); below > maxNesting {
				break
			}
		}
		heights[i] = below + 1
		return heights[i]
	}
	for i := range types {
		if height(i, 1) > maxNesting {
			return fmt.Errorf("%w: type %d contains itself, or nests more than %d deep", ErrLimit, i, maxNesting)
		}
	}
	return nil
}
