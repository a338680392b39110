// Package binary writes Go values as bytes that depend on no architecture and
// no memory layout, and reads them back into types that may have changed.
//
// Values of one type are written together, field by field. An [Encoder]
// describes each type as a [Shape]. A [Decoder] first parses bytes into a
// [Tree], which checks them and needs no Go type, and then fills Go values from it.
package binary

import (
	"errors"
	"fmt"
)

// Causes of a refusal.
var (
	ErrUnsavable = errors.New("cannot be saved")
	ErrCorrupt   = errors.New("corrupt file")
	ErrMismatch  = errors.New("the file does not fit this game")
	ErrLimit     = errors.New("over a limit")
	ErrNewer     = errors.New("the file is newer than this program")
	// ErrUnmet and ErrConstant are kinds of ErrMismatch.
	ErrConstant = errors.New("an enum has changed")
	ErrUnmet    = errors.New("the game has not met the type")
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

// budget counts what reading takes. An encoder counts the same, and so writes nothing that could not be read.
type budget struct{ used uint64 }

// What the decoder's own structures take, at most.
const (
	treeCost   = 128
	lengthCost = 8
)

// Charge counts n things of a size, and fails past [MaxBytes].
func (m *budget) Charge(n int, size uintptr) error {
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

// fieldError is an error within a field. Its path is cut short where a file nests types without end.
type fieldError struct {
	path string
	err  error
}

func inField(name string, err error) error {
	inner, ok := err.(fieldError) //nolint:errorlint // only the outermost can be extended
	switch {
	case !ok:
		return fieldError{name, err}
	case len(inner.path) < 200:
		inner.path = name + "." + inner.path
	}
	return inner
}

func (e fieldError) Error() string { return fmt.Sprintf("field %s: %v", e.path, e.err) }
func (e fieldError) Unwrap() error { return e.err }
