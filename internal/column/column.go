// Package column writes Go values as bytes that depend on no architecture and
// no memory layout, and reads them back into types that may have changed.
//
// Values of one type are written together, field by field. An [Encoder]
// describes each type as a [Shape]. A [Decoder] first parses bytes into a
// [Tree], which checks them and needs no Go type, and then fills Go values from it.
package column

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"unsafe"
)

// Causes of a refusal.
var (
	ErrUnsavable = errors.New("cannot be saved")
	ErrCorrupt   = errors.New("corrupt file")
	ErrMismatch  = errors.New("the file does not fit this game")
	ErrLimit     = errors.New("over a limit")
	// ErrUnmet is one kind of ErrMismatch.
	ErrUnmet = errors.New("the game has not met the type")
)

// Corrupt returns an error that wraps [ErrCorrupt].
func Corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}

// Mismatch returns an error that wraps [ErrMismatch].
func Mismatch(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrMismatch, fmt.Errorf(format, args...))
}

// Unsavable returns an error that wraps [ErrUnsavable] and its cause.
func Unsavable(what any, cause error) error {
	return fmt.Errorf("%v %w: %w", what, ErrUnsavable, cause)
}

// MaxBytes limits the data of one file, and the memory that its values take.
const MaxBytes = 1 << 30

// Values locates a column in the data.
type Values struct {
	_        struct{} `cbor:",toarray"`
	Shape    int
	Count    int
	At, Size int
}

// meter counts what reading takes. An encoder counts the same, and so writes nothing that could not be read.
type meter struct{ used uint64 }

// What the decoder's own structures take, at most.
const (
	treeCost   = 128
	lengthCost = 8
)

// Charge counts n things of a size, and fails past [MaxBytes].
func (m *meter) Charge(n int, size uintptr) error {
	if uint64(n) > MaxBytes || uint64(size) > MaxBytes {
		m.used = MaxBytes + 1
	} else {
		m.used += uint64(n) * uint64(max(size, 1))
	}
	if m.used > MaxBytes {
		return fmt.Errorf("%w: the state takes more than %d MiB of memory", ErrLimit, MaxBytes>>20)
	}
	return nil
}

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
