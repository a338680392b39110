package binary

import (
	"encoding"
	"reflect"
)

// An enum is an integer type with a MarshalText method. Its values are written as numbers like any others,
// and its StoredType (the file's description of the type) lists the name of each number in the file. A later
// version of the game, whose constants have other numbers, reads the values by those names, with UnmarshalText.

// EnumConstant is a value of an enum, with the name that MarshalText gave it.
type EnumConstant struct {
	_    struct{} `cbor:",toarray"`
	Bits uint64   // the number, sign-extended if its type is signed
	Name string
}

// maxConstants limits the names that are stored for one type. A type with more different values is
// taken for a quantity, such as an amount of money, and gets no names at all, so it loads by number.
const maxConstants = 4096

// constantName returns what MarshalText calls a number of the enum t. A number that is not one of its constants may have no name.
func constantName(t reflect.Type, number uint64) (name string, ok bool) {
	defer func() { _ = recover() }() // a MarshalText that indexes a list of names panics on such a number
	v := reflect.New(t)
	if !setInteger(v.Elem(), number, v.Elem().CanInt()) {
		return "", false
	}
	text, err := v.Interface().(encoding.TextMarshaler).MarshalText()
	return string(text), err == nil
}

// setInteger stores a number in the integer v, and reports whether it fits. signed says how to read the number's top bit.
func setInteger(v reflect.Value, number uint64, signed bool) bool {
	// A number with its top bit set is negative if signed and huge if not, so it fits only in a type of the same signedness.
	switch signFits := int64(number) >= 0 || signed == v.CanInt(); {
	case signFits && v.CanInt() && !v.OverflowInt(int64(number)):
		v.SetInt(int64(number))
	case signFits && v.CanUint() && !v.OverflowUint(number):
		v.SetUint(number)
	default:
		return false
	}
	return true
}

// addConstants adds to s.Constants the name of each number in column that s has not seen yet.
// column holds the values of the enum t that the Encoder has just written, end to end.
func (s *StoredType) addConstants(t reflect.Type, column []byte) {
	if s.seenValues == nil {
		s.seenValues = map[uint64]bool{}
	}
	var previous uint64
	for i := 0; i < len(column)/s.Kind.width() && len(s.seenValues) <= maxConstants; i++ {
		number := bitsAt(column, s.Kind, i)
		repeated := i > 0 && number == previous || s.seenValues[number] // comparing with the previous value spares a map look-up in a run of equal ones
		previous = number
		if repeated {
			continue
		}
		s.seenValues[number] = true
		if name, ok := constantName(t, number); ok {
			s.Constants = append(s.Constants, EnumConstant{Bits: number, Name: name})
		}
	}
	if len(s.seenValues) > maxConstants {
		s.Constants = nil
	}
}

// renumberedConstants maps each saved number to its saved name, where the enum t now names that number differently or not at all.
func renumberedConstants(s *StoredType, t reflect.Type) map[uint64]string {
	names := map[uint64]string{}
	for _, c := range s.Constants {
		if current, ok := constantName(t, c.Bits); !ok || current != c.Name {
			names[c.Bits] = c.Name
		}
	}
	return names
}

// readConstant sets an enum to the constant with the name that the file gives, through its UnmarshalText.
func readConstant(to reflect.Value, name string) error {
	u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](to.Addr())
	if !ok {
		return Mismatch("%w: %q was saved with a number that now means something else; give %s an UnmarshalText method", ErrUnknownEnumValue, name, to.Type())
	}
	if err := u.UnmarshalText([]byte(name)); err != nil {
		return Mismatch("%w: %q: %w; have the UnmarshalText of %s accept that name", ErrUnknownEnumValue, name, err, to.Type())
	}
	return nil
}
