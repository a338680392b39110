package binary

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Tree is a column whose bytes have been checked against its shape.
type Tree struct {
	shape  *Shape
	n      int
	hollow bool   // its values take no bytes
	data   []byte // of numbers and texts
	// starts holds where each text or container begins, and then the end. absent marks nil containers.
	starts []int32
	absent []bool
	parts  []*Tree // fields; indexes of a short array; or keys, if any, and then elements
}

// Parse checks a column.
func (d *Decoder) Parse(v Values) (*Tree, error) {
	data, err := d.slice(v.At, v.Size)
	if err != nil {
		return nil, err
	}
	name, err := d.Name(v)
	if err != nil {
		return nil, err
	}
	p := parser{d, data}
	tree, err := p.column(v.Shape, v.Count, 0)
	if err == nil && len(p.rest) > 0 {
		err = Corrupt("it has %d bytes to spare", len(p.rest))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return tree, nil
}

type parser struct {
	*Decoder
	rest []byte
}

func (p *parser) take(n int64) ([]byte, error) {
	if n > int64(len(p.rest)) {
		return nil, Corrupt("its values are cut short")
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken, nil
}

// column returns nil for no values.
func (p *parser) column(shape, n, depth int) (t *Tree, err error) {
	if n == 0 {
		return nil, nil
	}
	if err := p.Charge(1, treeCost); err != nil {
		return nil, err
	}
	s := &p.shapes[shape]
	t, before := &Tree{shape: s, n: n}, len(p.rest)
	add := func(shape, n, depth int) {
		if err == nil {
			var part *Tree
			part, err = p.column(shape, n, depth)
			t.parts = append(t.parts, part)
		}
	}
	switch s.Kind {
	case kindNil:
	case kindStruct:
		for _, f := range s.Fields {
			add(f.Shape, n, depth)
		}
	case kindArray:
		if int64(n)*int64(s.Len) > MaxBytes {
			return nil, fmt.Errorf("%w: it has more than %d elements", ErrLimit, MaxBytes)
		}
		if s.Len > shortArray {
			add(s.Elem, n*s.Len, depth)
			break
		}
		for range s.Len {
			add(s.Elem, n, depth)
		}
	case kindString, kindTime, kindBinary:
		if err = p.lengths(t); err == nil {
			t.data, err = p.take(int64(t.total()))
		}
	case kindSlice, kindPointer, kindMap:
		if err := p.lengths(t); err != nil {
			return nil, err
		}
		if depth == schema.MaxDepth && slices.Contains(t.absent, false) {
			return nil, fmt.Errorf("%w: %w", ErrLimit, schema.ErrTooDeep)
		}
		if s.Kind == kindMap {
			add(s.Key, t.total(), depth+1)
		}
		add(s.Elem, t.total(), depth+1)
	default:
		t.data, err = p.take(int64(n) * int64(s.Kind.width()))
		if s.Kind == "bool" && err == nil && slices.Max(t.data) > 1 {
			err = Corrupt("a bool is neither true nor false")
		}
	}
	t.hollow = len(p.rest) == before
	return t, err
}

func (p *parser) lengths(t *Tree) error {
	if t.n > len(p.rest) {
		return Corrupt("its lengths are cut short")
	}
	if err := p.Charge(t.n, lengthCost); err != nil {
		return err
	}
	t.starts, t.absent = make([]int32, t.n+1), make([]bool, t.n)
	for i := range t.n {
		v, size := binary.Uvarint(p.rest)
		length := max(v, 1) - 1
		switch {
		case size <= 0, t.shape.Kind == kindPointer && v != 0 && length != 1:
			return Corrupt("a length is malformed")
		case length > MaxBytes-uint64(t.starts[i]):
			return fmt.Errorf("%w: it has more than %d elements", ErrLimit, MaxBytes)
		}
		p.rest, t.absent[i], t.starts[i+1] = p.rest[size:], v == 0, t.starts[i]+int32(length)
	}
	return nil
}

func (t *Tree) total() int { return int(t.starts[t.n]) }

// span returns where the i-th text or container lies among all their elements.
func (t *Tree) span(i int) (from, n int) { return int(t.starts[i]), int(t.starts[i+1] - t.starts[i]) }

func (t *Tree) text(i int) []byte { return t.data[t.starts[i]:t.starts[i+1]] }

// elems returns the elements of all the containers, or of all the long arrays.
func (t *Tree) elems() *Tree { return t.parts[len(t.parts)-1] }

func (t *Tree) isNil(i int) bool { return t.absent != nil && t.absent[i] }

// len is the number of members of the i-th struct, array or container.
func (t *Tree) len(i int) int {
	switch t.shape.Kind {
	case kindStruct:
		return len(t.parts)
	case kindArray:
		return t.shape.Len
	}
	_, n := t.span(i)
	return n
}

// member returns the j-th field or element of the i-th value.
func (t *Tree) member(i, j int) (*Tree, int) {
	switch s := t.shape; {
	case s.Kind == kindStruct, s.Kind == kindArray && s.Len <= shortArray:
		return t.parts[j], i
	case s.Kind == kindArray:
		return t.elems(), i*s.Len + j
	}
	return t.elems(), int(t.starts[i]) + j
}

// label is the name, key or index of that member.
func (t *Tree) label(i, j int) string {
	switch t.shape.Kind {
	case kindStruct:
		return t.shape.Fields[j].Name
	case kindMap:
		return t.parts[0].Format(int(t.starts[i]) + j)
	}
	return strconv.Itoa(j)
}
