package binary

import (
	"errors"
	"fmt"
)

// The causes of a failed save or load. game/save exports the first five under the same names, and says what each means.
var (
	ErrUnsavable = errors.New("cannot be saved")
	ErrCorrupt   = errors.New("corrupt file")
	ErrMismatch  = errors.New("the file does not fit this game")
	ErrLimit     = errors.New("over a limit")
	ErrNewer     = errors.New("the file is newer than this program")
	// ErrConstant and ErrUnmet are always wrapped together with ErrMismatch. They mean that a stored enum
	// value has no counterpart, and that the game has no type of a stored name.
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

// Unsavable returns an error that says what cannot be saved, and wraps [ErrUnsavable] and the cause.
func Unsavable(what any, cause error) error {
	return fmt.Errorf("%v %w: %w", what, ErrUnsavable, cause)
}

// fieldError says in which nested field an error arose, as in "field Items.Count: ...".
type fieldError struct {
	path string
	err  error
}

// inField puts a field's name in front of the path of err. The path stops growing at 200 bytes,
// since a hostile file can nest its types very deep.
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
