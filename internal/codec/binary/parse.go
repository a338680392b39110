package binary

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// ParsedColumn is a column (an encoded list of values of one type) that has been indexed so that any row, or value, can be
// read. Its bytes have been checked against the file's description of the type, a [StoredType], so it needs no Go type.
// It is a tree, with a child column for each field or for the elements.
// [Decoder.Parse] makes it, and then it is either copied into Go values or viewed row by row as a [Value].
type ParsedColumn struct {
	typ       *StoredType
	n         int    // the number of rows
	zeroSized bool   // the values take no bytes in the file, as empty structs do
	data      []byte // the numbers, or the strings' bytes end to end; it points into the file

	// starts and isNil are for strings, slices, maps and pointers. Row i has the bytes of data,
	// or the rows of the children, from starts[i] up to starts[i+1].
	starts []int32
	isNil  []bool

	// children has a column for each field of a struct, or each index of a short array. For any other
	// container it has a map's keys, and then the elements of all rows together. A child with no rows is nil.
	children []*ParsedColumn
}

// total is the number of bytes or elements in all rows together.
func (c *ParsedColumn) total() int { return int(c.starts[c.n]) }

// span returns where the elements of a slice, map or pointer lie among those of all rows.
func (c *ParsedColumn) span(row int) (from, n int) {
	return int(c.starts[row]), int(c.starts[row+1] - c.starts[row])
}

func (c *ParsedColumn) bytes(row int) []byte { return c.data[c.starts[row]:c.starts[row+1]] }
func (c *ParsedColumn) keys() *ParsedColumn  { return c.children[0] }
func (c *ParsedColumn) elems() *ParsedColumn { return c.children[len(c.children)-1] }

// parser consumes the bytes of one column, in the order in which [Encoder] wrote them.
type parser struct {
	*budget // the load's memory limit
	types   []StoredType
	rest    []byte // not yet consumed
	err     error  // the first error; nothing more is parsed after it
}

// take consumes the next n bytes.
func (p *parser) take(n int64) (taken []byte, err error) {
	if n > int64(len(p.rest)) {
		return nil, Corrupt("its values are cut short")
	}
	taken, p.rest = p.rest[:n], p.rest[n:]
	return taken, nil
}

// parseColumn parses n values of a stored type, which lie inside depth slices, maps and pointers.
// For no values it returns nil. The result is incomplete if p.err is set.
func (p *parser) parseColumn(typeIndex, n, depth int) *ParsedColumn {
	if n == 0 || p.err != nil {
		return nil
	}
	s := &p.types[typeIndex]
	c, before := &ParsedColumn{typ: s, n: n}, len(p.rest)
	parseChild := func(typeIndex, n, depth int) { c.children = append(c.children, p.parseColumn(typeIndex, n, depth)) }
	p.err = p.Charge(1, columnCost)
	if p.err == nil && s.Kind.hasLengths() {
		p.err = p.parseLengths(c)
	}
	switch {
	case p.err != nil, s.Kind == kindNil:
	case s.Kind == kindStruct:
		for _, f := range s.Fields {
			parseChild(f.Type, n, depth)
		}
	case s.Kind == kindArray && int64(n)*int64(s.Len) > MaxBytes:
		p.err = errTooManyElements
	case s.Kind == kindArray && s.Len > maxShortArray:
		parseChild(s.Elem, n*s.Len, depth)
	case s.Kind == kindArray:
		for range s.Len {
			parseChild(s.Elem, n, depth)
		}
	case s.Kind.isBytes():
		c.data, p.err = p.take(int64(c.total()))
	case s.Kind.hasElem() && depth == schema.MaxDepth && slices.Contains(c.isNil, false):
		p.err = fmt.Errorf("%w: %w", ErrLimit, schema.ErrTooDeep)
	case s.Kind.hasElem():
		if s.Kind == kindMap {
			parseChild(s.Key, c.total(), depth+1)
		}
		parseChild(s.Elem, c.total(), depth+1)
	default:
		c.data, p.err = p.take(int64(n) * int64(s.Kind.width()))
		if s.Kind == "bool" && p.err == nil && slices.Max(c.data) > 1 {
			p.err = Corrupt("a bool is neither true nor false")
		}
	}
	c.zeroSized = len(p.rest) == before
	return c
}

var errTooManyElements = fmt.Errorf("%w: it has more than %d elements", ErrLimit, MaxBytes)

// parseLengths fills c.starts and c.isNil from one varint for each row: 0 for nil, and otherwise the length plus 1.
func (p *parser) parseLengths(c *ParsedColumn) error {
	if c.n > len(p.rest) { // each varint takes at least a byte
		return Corrupt("its lengths are cut short")
	}
	if err := p.Charge(c.n, lengthCost); err != nil {
		return err
	}
	c.starts, c.isNil = make([]int32, c.n+1), make([]bool, c.n)
	for i := range c.n {
		v, size := binary.Uvarint(p.rest)
		length := max(v, 1) - 1
		switch {
		case size <= 0, c.typ.Kind == kindPointer && v != 0 && length != 1:
			return Corrupt("a length is malformed")
		case length > MaxBytes-uint64(c.starts[i]):
			return errTooManyElements
		}
		c.isNil[i], c.starts[i+1] = v == 0, c.starts[i]+int32(length)
		p.rest = p.rest[size:]
	}
	return nil
}
