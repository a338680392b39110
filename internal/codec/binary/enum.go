package binary

import (
	"encoding"
	"reflect"
)

// An enum is an integer type with a MarshalText method. Its values are written as numbers like any
// others, and its shape lists the name of each number in the file. A later version of the game, whose
// constants have other numbers, reads the values by those names.

// Constant is a value of an enum, with the name that MarshalText gave it.
type Constant struct {
	_    struct{} `cbor:",toarray"`
	Bits uint64   // with its sign extended, if it has one
	Name string
}

// maxConstants is how many different values of one type get their names. A type with more is a quantity.
const maxConstants = 4096

func isEnum(t reflect.Type, k Kind) bool {
	return k.integer() && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// nameOf returns the name of a number as a value of an enum. A number that is none of its constants may have none.
func nameOf(t reflect.Type, number uint64) (name string, ok bool) {
	defer func() { _ = recover() }() // as from a MarshalText that indexes a list of names
	v := reflect.New(t)
	if !setInteger(v.Elem(), number, v.Elem().CanInt()) {
		return "", false
	}
	text, err := v.Interface().(encoding.TextMarshaler).MarshalText()
	return string(text), err == nil
}

// setInteger stores a number in v, and reports whether it fits.
func setInteger(v reflect.Value, number uint64, signed bool) bool {
	switch sameSign := int64(number) >= 0 || signed == v.CanInt(); {
	case sameSign && v.CanInt() && !v.OverflowInt(int64(number)):
		v.SetInt(int64(number))
	case sameSign && v.CanUint() && !v.OverflowUint(number):
		v.SetUint(number)
	default:
		return false
	}
	return true
}

// nameConstants adds to an enum's shape the names of the numbers in a column that has just been written.
func (e *Encoder) nameConstants(l *layout, column []byte) {
	index, described := e.indexes[l.Go]
	if !described { // the keys of a map are being sorted
		return
	}
	if e.constants == nil {
		e.constants = map[int]map[uint64]bool{}
	}
	if e.constants[index] == nil {
		e.constants[index] = map[uint64]bool{}
	}
	shape, seen, previous := &e.Shapes[index], e.constants[index], uint64(0)
	for i := 0; i < len(column)/l.kind.width() && len(seen) <= maxConstants; i++ {
		number := bits(column, l.kind, i)
		repeated := i > 0 && number == previous || seen[number]
		if previous = number; repeated {
			continue
		}
		seen[number] = true
		if name, ok := nameOf(l.Go, number); ok {
			shape.Constants = append(shape.Constants, Constant{Bits: number, Name: name})
		}
	}
	if len(seen) > maxConstants {
		shape.Constants = nil
	}
}

// renumbered returns the names of a shape's numbers that mean something else as values of an enum, or nil if none does.
func renumbered(s *Shape, l *layout) (names map[uint64]string) {
	for _, c := range s.Constants {
		if now, ok := nameOf(l.Go, c.Bits); ok && now == c.Name {
			continue
		}
		if names == nil {
			names = map[uint64]string{}
		}
		names[c.Bits] = c.Name
	}
	return names
}

// readConstant sets a value of an enum from its name.
func readConstant(to reflect.Value, name string) error {
	u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](to.Addr())
	if !ok {
		return Mismatch("%w: %q was saved with a number that now means something else; give %s an UnmarshalText method", ErrConstant, name, to.Type())
	}
	if err := u.UnmarshalText([]byte(name)); err != nil {
		return Mismatch("%w: %q: %w; have the UnmarshalText of %s accept that name", ErrConstant, name, err, to.Type())
	}
	return nil
}
