package binary

import (
	"iter"
	"reflect"
	"unsafe"
)

// view is a list of values of one type, or of one field of each.
type view struct {
	runs           []Run
	stride, offset uintptr
	n              int
}

// Run is values that lie one after another.
type Run struct {
	At unsafe.Pointer
	N  int
}

func viewOf(t reflect.Type, at unsafe.Pointer, n int) view {
	return view{runs: []Run{{at, n}}, stride: t.Size(), n: n}
}

func (v *view) add(at unsafe.Pointer, n int) {
	if n > 0 {
		v.runs, v.n = append(v.runs, Run{at, n}), v.n+n
	}
}

// part returns what lies at an offset within each value.
func (v view) part(offset uintptr) view {
	v.offset += offset
	return v
}

// elements returns the first n elements of each array.
func (v view) elements(elem reflect.Type, n int) view {
	all := view{stride: elem.Size()}
	for _, p := range v.all() {
		all.add(p, n)
	}
	return all
}

func (v view) all() iter.Seq2[int, unsafe.Pointer] {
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

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func makeSlice(t reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(t), n, n)
}
