package binary

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

var le = binary.LittleEndian

type word interface {
	uint8 | uint16 | uint32 | uint64
}

// put and get are inlined, and their switches resolved, for each size.
func put[W word](p unsafe.Pointer, w W) {
	switch unsafe.Sizeof(w) {
	case 1:
		*(*byte)(p) = byte(w)
	case 2:
		le.PutUint16((*[2]byte)(p)[:], uint16(w))
	case 4:
		le.PutUint32((*[4]byte)(p)[:], uint32(w))
	default:
		le.PutUint64((*[8]byte)(p)[:], uint64(w))
	}
}

func get[W word](p unsafe.Pointer) (w W) {
	switch unsafe.Sizeof(w) {
	case 1:
		return W(*(*byte)(p))
	case 2:
		return W(le.Uint16((*[2]byte)(p)[:]))
	case 4:
		return W(le.Uint32((*[4]byte)(p)[:]))
	}
	return W(le.Uint64((*[8]byte)(p)[:]))
}

// move copies words between values and a column: out of the values, or into them.
func move[W word](column []byte, v view, out bool) {
	size := unsafe.Sizeof(W(0))
	for _, r := range v.runs {
		n, first, stride := uintptr(r.N), unsafe.Add(r.At, v.offset), v.stride
		bytes := unsafe.Pointer(unsafe.SliceData(column[:n*size])) // the bounds are checked here, once
		if out {
			for i := range n {
				put(unsafe.Add(bytes, i*size), *(*W)(unsafe.Add(first, i*stride)))
			}
		} else {
			for i := range n {
				*(*W)(unsafe.Add(first, i*stride)) = get[W](unsafe.Add(bytes, i*size))
			}
		}
		column = column[n*size:]
	}
}

// moveNumbers is move for numbers that have the same size in memory and in the file.
// Complex numbers are a column of real parts, then one of imaginary parts.
func moveNumbers(column []byte, k Kind, v view, out bool) {
	switch width := k.width(); {
	case k[0] == 'c':
		moveNumbers(column, k.half(), v, out)
		moveNumbers(column[len(column)/2:], k.half(), v.part(uintptr(width/2)), out)
	case width == 1:
		move[uint8](column, v, out)
	case width == 2:
		move[uint16](column, v, out)
	case width == 4:
		move[uint32](column, v, out)
	default:
		move[uint64](column, v, out)
	}
}

// half is the kind of each part of a complex number.
func (k Kind) half() Kind {
	if k == "complex64" {
		return "float32"
	}
	return "float64"
}

func appendNumbers(data []byte, l *layout, v view) []byte {
	from, width := len(data), l.kind.width()
	data = slices.Grow(data, v.n*width)[:from+v.n*width]
	if l.Go.Size() == uintptr(width) {
		moveNumbers(data[from:], l.kind, v, true)
		return data
	}
	for i, p := range v.all() { // an int or uint of 32 bits
		if l.kind.signed() {
			le.PutUint64(data[from+8*i:], uint64(*(*int32)(p)))
		} else {
			le.PutUint64(data[from+8*i:], uint64(*(*uint32)(p)))
		}
	}
	return data
}

// bits returns the i-th number of a column, with its sign extended if it has one.
func bits(column []byte, k Kind, i int) uint64 {
	var b [8]byte
	width := k.width()
	copy(b[:], column[i*width:][:width])
	if unused := 64 - 8*width; k.signed() {
		return uint64(int64(le.Uint64(b[:])) << unused >> unused)
	}
	return le.Uint64(b[:])
}

func float(column []byte, k Kind, i int) float64 {
	if k == "float32" {
		return float64(math.Float32frombits(uint32(bits(column, k, i))))
	}
	return math.Float64frombits(bits(column, k, i))
}

// convertible reports whether numbers of one kind can be read as another. An integer must then also fit.
func convertible(from, to Kind) bool {
	return from == to || from.integer() && to.integer() || from == "float32" && to == "float64"
}

func fillNumbers(tree *Tree, b *binding, v view) error {
	from := tree.shape.Kind
	if from == b.kind && b.Go.Size() == uintptr(from.width()) && b.renumbered == nil {
		moveNumbers(tree.data, from, v, false)
		return nil
	}
	for i, p := range v.all() {
		to, x := reflect.NewAt(b.Go, p).Elem(), bits(tree.data, from, i)
		switch name, byName := b.renumbered[x]; {
		case byName:
			if err := readConstant(to, name); err != nil {
				return err
			}
		case to.CanFloat():
			to.SetFloat(float(tree.data, from, i))
		case !setInteger(to, x, from.signed()):
			return Mismatch("%s does not fit in %s", tree.Format(i), b.Go)
		}
	}
	return nil
}
