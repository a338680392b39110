package rollback

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/game/rollback/internal/room"
)

// The reasons for which a match ends, for use with errors.Is. The error's text has the details. See also [Desync].
var (
	// ErrRefused means that this peer could not join: the URL names no room, the match or
	// the relay is full, the protocol's version differs, or the match's state could not be saved or loaded.
	ErrRefused = errors.New("cannot join the match")
	// ErrBuild means that the peers run different builds of the game. It wraps ErrRefused.
	ErrBuild = fmt.Errorf("%w: the builds differ", ErrRefused)
	// ErrLost means that the host or relay could not be reached, has closed, or stayed out of reach for a minute.
	ErrLost = errors.New("the match is lost")
	// ErrInMatch means that something other than input tried to change the simulation during a match.
	ErrInMatch = errors.New("in a match, only the players' input may change the simulation")
)

// roomError sorts the reason for which a room's client closed under the errors of this package.
// Admitted is whether the room had let this peer in.
func roomError(err error, admitted bool) error {
	is := func(target error) bool { return errors.Is(err, target) }
	switch {
	case is(room.ErrBuild):
		return fmt.Errorf("%w: %w", ErrBuild, err)
	case slices.ContainsFunc([]error{room.ErrVersion, room.ErrUnknownRoom, room.ErrFull, room.ErrNoState}, is), is(room.ErrLimit) && !admitted:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return fmt.Errorf("%w: %w", ErrLost, err)
}
