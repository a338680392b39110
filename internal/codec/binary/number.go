package binary

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// This file copies numbers and bools between Go memory and a column: the file's array of one field's values, little-endian.
// Compression aside, saving and loading spend most of their time here.

var le = binary.LittleEndian

// bigEndian is whether this processor's byte order is the reverse of the file's.
var bigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// copyWords copies n words, which lie the given strides apart, in bytes. A word is a byte array because a column need not
// be aligned. The loop is a function of its own so that its variables stay in registers, which makes a save 10% faster.
func copyWords[Word [1]byte | [2]byte | [4]byte | [8]byte](to, from unsafe.Pointer, toStride, fromStride, n uintptr) {
	for t, f := uintptr(0), uintptr(0); n > 0; n-- {
		*(*Word)(unsafe.Add(to, t)) = *(*Word)(unsafe.Add(from, f))
		t, f = t+toStride, f+fromStride
	}
}

// copyWordsOfSize has the copyWords for each size of word.
var copyWordsOfSize = [...]func(to, from unsafe.Pointer, toStride, fromStride, n uintptr){
	1: copyWords[[1]byte], 2: copyWords[[2]byte], 4: copyWords[[4]byte], 8: copyWords[[8]byte],
}

// copyNumbers copies one number of kind k for each value that v addresses: into the column
// if encode is set, and otherwise out of it. The numbers must have the same size in memory and in the file.
func copyNumbers(column []byte, k StoredKind, v strided, encode bool) {
	size := uintptr(k.width())
	if k.isComplex() { // stored as all the real parts, then all the imaginary parts
		copyNumbers(column, complexParts[k], v, encode)
		copyNumbers(column[len(column)/2:], complexParts[k], v.field(size/2), encode)
		return
	}
	for _, r := range v.runs {
		n := uintptr(r.N)
		from, fromStride := unsafe.Pointer(unsafe.SliceData(column[:n*size])), size // the bounds are checked here, once
		to, toStride := unsafe.Add(r.At, v.offset), v.stride
		if encode {
			from, to = to, from
			fromStride, toStride = toStride, fromStride
		}
		copyWordsOfSize[size](to, from, toStride, fromStride, n)
		for i := uintptr(0); bigEndian && i < n; i++ {
			slices.Reverse(unsafe.Slice((*byte)(unsafe.Add(to, i*toStride)), size))
		}
		column = column[n*size:]
	}
}

// complexParts gives the kind of the real and imaginary parts of each complex kind.
var complexParts = map[StoredKind]StoredKind{"complex64": "float32", "complex128": "float64"}

// appendNumbers appends the numbers that v addresses to data, as a column.
func appendNumbers(data []byte, l *layout, v strided) []byte {
	from, width := len(data), l.kind.width()
	data = slices.Grow(data, v.n*width)[:from+v.n*width]
	if l.Go.Size() == uintptr(width) {
		copyNumbers(data[from:], l.kind, v, true)
		return data
	}
	for i, p := range v.all() { // on a 32-bit platform, int and uint are widened to 64 bits
		if l.kind.isSigned() {
			le.PutUint64(data[from+8*i:], uint64(*(*int32)(p)))
		} else {
			le.PutUint64(data[from+8*i:], uint64(*(*uint32)(p)))
		}
	}
	return data
}

// bitsAt returns the bits of number i of a column, sign-extended if the kind is a signed integer.
func bitsAt(column []byte, k StoredKind, i int) uint64 {
	var b [8]byte
	width := k.width()
	copy(b[:], column[i*width:][:width])
	if unused := 64 - 8*width; k.isSigned() {
		return uint64(int64(le.Uint64(b[:])) << unused >> unused)
	}
	return le.Uint64(b[:])
}

// floatAt returns number i of a column of float32 or float64.
func floatAt(column []byte, k StoredKind, i int) float64 {
	if k == "float32" {
		return float64(math.Float32frombits(uint32(bitsAt(column, k, i))))
	}
	return math.Float64frombits(bitsAt(column, k, i))
}

// convertible reports whether values of one kind can be read as another without a function given to save.Migrate.
// Each integer must then also fit, which fillNumbers checks.
func convertible(from, to StoredKind) bool {
	return from == to || from.isInteger() && to.isInteger() || from == "float32" && to == "float64"
}

// fillNumbers is [filler.fill] for numbers and bools: it copies the saved values in c to dst, as the Go type that b describes.
// If their type has not changed, it copies their bits. Otherwise it converts each through reflection,
// looks up a renumbered enum constant by its name, and fails on an integer that does not fit.
func fillNumbers(b *binding, c *ParsedColumn, dst strided) error {
	from := c.typ.Kind
	if from == b.kind && b.Go.Size() == uintptr(from.width()) && len(b.renumbered) == 0 {
		copyNumbers(c.data, from, dst, false)
		return nil
	}
	for i, p := range dst.all() {
		to, bits := reflect.NewAt(b.Go, p).Elem(), bitsAt(c.data, from, i)
		switch name, renumbered := b.renumbered[bits]; {
		case renumbered:
			if err := readConstant(to, name); err != nil {
				return err
			}
		case to.CanFloat():
			to.SetFloat(floatAt(c.data, from, i))
		case !setInteger(to, bits, from.isSigned()):
			return Mismatch("%s does not fit in %s", c.Row(i), b.Go)
		}
	}
	return nil
}
