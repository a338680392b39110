package game

import (
	"errors"

	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/gamestate"
)

// Errors of a game's methods, for use with errors.Is.
var (
	// ErrArgument means that an option or an argument is out of range.
	ErrArgument = errors.New("bad argument")
	// ErrBusy means that the call cannot be made from a handler, or while the game is stepping.
	ErrBusy = gamestate.ErrBusy
	// ErrPanic means that a handler panicked.
	ErrPanic = dispatch.ErrPanic
)

// Failure is the error of a game that has failed. It has the fields Scene,
// System and Event, which are empty where they do not apply, Stack, and the cause Err.
type Failure = dispatch.Failure
