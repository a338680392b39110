package game

import (
	"errors"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// Errors of a game's methods, for use with errors.Is.
var (
	// ErrArgument means that an option or an argument is out of range.
	ErrArgument = errors.New("bad argument")
	// ErrBusy means that the call cannot be made from a handler, or while the game is stepping.
	ErrBusy = errors.New("the game is busy")
	// ErrPanic means that a handler panicked.
	ErrPanic = dispatch.ErrPanic
)

// Failure is the error of a game that has failed. It has the fields Scene,
// System and Event, which are empty where they do not apply, Stack, and the cause Err.
type Failure = dispatch.Failure
