package binary

import (
	"iter"
	"reflect"
	"unsafe"
)

// Run is N values of one type that lie one after another in memory, such as one component's array in a page of an archetype.
type Run struct {
	At unsafe.Pointer
	N  int
}

// strided is a strided view of Go memory: one field of every value in some runs. The Encoder reads from it, and
// the Decoder writes to it. Value j of a run has that field at run.At + j*stride + offset, in bytes. Moving on
// to an inner field only changes offset, so encoding and decoding copy no structs.
type strided struct {
	runs           []Run
	stride, offset uintptr
	n              int // the values in all runs together
}

// contiguous addresses n whole values of type t, starting at an address.
func contiguous(t reflect.Type, at unsafe.Pointer, n int) strided {
	return strided{runs: []Run{{at, n}}, stride: t.Size(), n: n}
}

// add appends a run of n values, unless n is zero.
func (v *strided) add(at unsafe.Pointer, n int) {
	if n > 0 {
		v.runs, v.n = append(v.runs, Run{at, n}), v.n+n
	}
}

// field addresses what lies at an offset inside each of the values.
func (v strided) field(offset uintptr) strided {
	v.offset += offset
	return v
}

// elements addresses the first n elements of each of the values, which are arrays.
func (v strided) elements(elem reflect.Type, n int) strided {
	all := strided{stride: elem.Size()}
	for _, p := range v.all() {
		all.add(p, n)
	}
	return all
}

// all yields the index, counted across all runs, and the address of each value.
func (v strided) all() iter.Seq2[int, unsafe.Pointer] {
	return func(yield func(int, unsafe.Pointer) bool) {
		i := 0
		for _, r := range v.runs {
			for j := range uintptr(r.N) {
				if !yield(i, unsafe.Add(r.At, j*v.stride+v.offset)) {
					return
				}
				i++
			}
		}
	}
}
