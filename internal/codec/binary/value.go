package binary

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/diorama/diorama/internal/codec/valuetree"
)

// Absent is the text of a value that one side of a comparison lacks.
const Absent = "absent"

// Value is one row of a [ParsedColumn], which is a file's list of values of one type. It implements [valuetree.Value],
// which lets save.Diff print and compare what a file holds without its Go types. The zero Value is one that is absent.
type Value struct {
	column *ParsedColumn
	row    int
}

// Row returns the value in a row of c. Every row of a nil column is absent.
func (c *ParsedColumn) Row(row int) Value { return Value{c, row} }

// style prints a value in braces, and cuts it short after about 120 bytes.
var style = valuetree.Style{Limit: 120, Brackets: [...][2]string{
	valuetree.Struct: {"{", "}"}, valuetree.Map: {"{", "}"}, valuetree.List: {"{", "}"}, valuetree.Pointer: {"{", "}"},
}}

// String returns the value on one line, truncated if it is long.
func (v Value) String() string { return valuetree.Format(v, &style) }

// Kind implements [valuetree.Value].
func (v Value) Kind() valuetree.Kind {
	switch v.column.typ.Kind {
	case kindStruct:
		return valuetree.Struct
	case kindMap:
		return valuetree.Map
	case kindArray, kindSlice:
		return valuetree.List
	case kindPointer:
		return valuetree.Pointer
	}
	return valuetree.Leaf
}

// Len implements [valuetree.Value].
func (v Value) Len() int {
	switch s := v.column.typ; s.Kind {
	case kindStruct:
		return len(s.Fields)
	case kindArray:
		return s.Len
	}
	_, n := v.column.span(v.row)
	return n
}

// Label implements [valuetree.Value].
func (v Value) Label(i int) string {
	c := v.column
	if c.typ.Kind == kindStruct {
		return c.typ.Fields[i].Name
	}
	return c.keys().Row(int(c.starts[v.row]) + i).String()
}

// Member implements [valuetree.Value].
func (v Value) Member(i int) Value {
	switch c := v.column; {
	case c.starts != nil: // a slice, map or pointer
		return c.elems().Row(int(c.starts[v.row]) + i)
	case c.typ.Kind == kindArray && c.typ.Len > maxShortArray:
		return c.elems().Row(v.row*c.typ.Len + i)
	default:
		return c.children[i].Row(v.row)
	}
}

// Text implements [valuetree.Printable].
func (v Value) Text() (string, bool) {
	if v.column == nil {
		return Absent, true
	}
	switch k, data := v.column.typ.Kind, v.column.data; {
	case v.isNil():
		return "nil", true
	case k == kindTime:
		var t time.Time
		_ = t.UnmarshalBinary(v.column.bytes(v.row)) // the zero time will do for a malformed one
		return t.Format(time.RFC3339Nano), true
	case k.isBytes():
		return fmt.Sprintf("%.*q", style.Limit, v.column.bytes(v.row)), true
	case k == "bool":
		return strconv.FormatBool(data[v.row] == 1), true
	case k.isSigned():
		return strconv.FormatInt(int64(bitsAt(data, k, v.row)), 10), true
	case k.isUnsigned():
		return strconv.FormatUint(bitsAt(data, k, v.row), 10), true
	case k.isFloat():
		return strconv.FormatFloat(floatAt(data, k, v.row), 'g', -1, 8*k.width()), true
	case k.isComplex():
		return fmt.Sprint(complex(floatAt(data, complexParts[k], v.row), floatAt(data, complexParts[k], v.column.n+v.row))), true
	}
	return "", false
}

func (v Value) isNil() bool {
	return v.column.typ.Kind == kindNil || v.column.isNil != nil && v.column.isNil[v.row]
}

// Diff calls report with the path and both texts of each innermost member in which two values differ, up to a limit.
// Either value may be absent. Numbers must be equal bit for bit, except that all NaNs are alike.
func Diff(a, b Value, limit int, report func(path, a, b string)) {
	differ := valuetree.Differ[Value, Value]{Judge: judge, Limit: limit, LabelStep: labelStep}
	for _, d := range differ.Diff(a, b) {
		left, right := d.A.String(), d.B.String()
		if x, y := d.A.column, d.B.column; x != nil && y != nil && x.typ.Kind != y.typ.Kind { // 1 and 1 can differ in type
			left, right = x.typ.Name+" "+left, y.typ.Name+" "+right
		}
		report(d.Path, left, right)
	}
}

// labelStep is a [valuetree.Differ.LabelStep] that spells paths as Go does.
func labelStep(parent valuetree.Kind, label string, _ Value) string {
	if parent == valuetree.Map {
		return "[" + label + "]"
	}
	return "." + label
}

// judge is the [valuetree.Differ.Judge] for values in files. It compares numbers exactly, with no epsilon.
func judge(a, b Value) valuetree.Verdict {
	x, y := a.column, b.column
	if x == nil || y == nil || x.typ.Kind != y.typ.Kind || a.isNil() != b.isNil() {
		return valuetree.Different
	}
	switch kind := a.Kind(); {
	case kind == valuetree.List && min(a.Len(), b.Len()) > 0 && x.elems().zeroSized && y.elems().zeroSized:
		return valuetree.CompareLengths // a small file can list a billion empty structs
	case kind != valuetree.Leaf:
		return valuetree.CompareMembers
	case equalLeaves(a, b):
		return valuetree.Equal
	}
	return valuetree.Different
}

// equalLeaves compares two values that have no members, such as numbers or strings, and the same [StoredKind].
func equalLeaves(a, b Value) bool {
	switch k, x, y := a.column.typ.Kind, a.column.data, b.column.data; {
	case k.isBytes():
		return bytes.Equal(a.column.bytes(a.row), b.column.bytes(b.row))
	case k == kindNil, k.isComplex():
		return a.String() == b.String()
	default:
		return bitsAt(x, k, a.row) == bitsAt(y, k, b.row) || k.isFloat() && math.IsNaN(floatAt(x, k, a.row)) && math.IsNaN(floatAt(y, k, b.row))
	}
}
