package binary

import (
	"errors"
	"fmt"
)

// The causes of a failed save or load. game/save exports the first five under the same names.
var (
	// ErrUnsavable means that the game's state cannot be written, as when a value holds a function.
	ErrUnsavable = errors.New("cannot be saved")
	// ErrCorrupt means that a file is damaged, or is not a save or a recording.
	ErrCorrupt = errors.New("corrupt file")
	// ErrMismatch means that a file is valid, but its types, scenes or systems do not match the game's.
	ErrMismatch = errors.New("the file does not fit this game")
	// ErrLimit means that a game or a file is too large, for example over [MaxBytes], or nests too deep.
	ErrLimit = errors.New("over a limit")
	// ErrNewer means that a later version of the file format, or of the game, wrote the file.
	ErrNewer = errors.New("the file is newer than this program")
	// ErrUnknownEnumValue means that a saved enum value's number has changed its meaning,
	// and that the value cannot be found by its name either. It always comes with ErrMismatch.
	ErrUnknownEnumValue = errors.New("an enum has changed")
	// ErrUnknownType means that a file names a type which the game has neither used
	// nor been given through game.Types or AddTypes. It always comes with ErrMismatch.
	ErrUnknownType = errors.New("the game has not met the type")
)

// Corrupt returns an error that wraps [ErrCorrupt].
func Corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}

// Mismatch returns an error that wraps [ErrMismatch].
func Mismatch(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrMismatch, fmt.Errorf(format, args...))
}

// Unsavable returns the error "<subject> cannot be saved: <cause>", which wraps [ErrUnsavable] and cause.
// subject is printed with %v: callers pass a reflect.Type, or a description such as "the game".
func Unsavable(subject any, cause error) error {
	return fmt.Errorf("%v %w: %w", subject, ErrUnsavable, cause)
}

// fieldError says in which nested field an error arose, as in "field Items.Count: ...".
type fieldError struct {
	path string
	err  error
}

// inField returns err as an error in the struct field of the given name. Each enclosing struct calls it in turn, which
// builds a path such as "Items.Count" from the inside out. A hostile file can nest its types very deep, so once
// the path is 200 bytes long, the names of further outer fields are left out.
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
