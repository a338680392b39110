package schema

import (
	"bytes"
	"math"
	"reflect"
	"unsafe"
)

// IsZero reports whether *p is the zero value. It is [reflect.Value.IsZero], except that a float which is
// negative zero does not count as zero. Nor does an empty slice or map that is not nil.
// Saves and the hash skip resources that are zero.
func (t *Type) IsZero(p unsafe.Pointer) bool {
	const signByte = 0x80 // the top byte of a negative zero; a value without this byte cannot hold one
	v := reflect.NewAt(t.Go, p).Elem()
	return v.IsZero() && (bytes.IndexByte(bytesAt(p, t.Go.Size()), signByte) < 0 || !holdsNegative(v))
}

// holdsNegative reports whether any float inside v has its sign bit set.
func holdsNegative(v reflect.Value) (found bool) {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Signbit(v.Float())
	case reflect.Complex64, reflect.Complex128:
		return math.Signbit(real(v.Complex())) || math.Signbit(imag(v.Complex()))
	case reflect.Struct:
		for i := range v.NumField() {
			found = found || holdsNegative(v.Field(i))
		}
	case reflect.Array:
		for i := range v.Len() {
			found = found || holdsNegative(v.Index(i))
		}
	}
	return found
}
