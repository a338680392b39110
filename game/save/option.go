package save

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/gamestate"
)

// Option adjusts a call. Each says which calls it affects, and the others ignore
// it, so a game can keep one list for all. A bad one fails the call with [game.ErrArgument].
type Option func(*options)

// options is what a call's list of [Option] adds up to.
type options struct {
	typeChanges                   binary.TypeChanges
	migration                     gamestate.Migration
	skipLate, detailed, unchecked bool
	evenIfFailed                  bool
	note                          string
	until                         *uint64
	err                           error // from an option with a bad argument
}

// optionsFor applies the options of a call, and checks its game.
func optionsFor(g *game.Game, opts []Option) (*options, error) {
	o := option.Apply(options{
		typeChanges: binary.TypeChanges{Renames: map[string]reflect.Type{}, Drops: map[string]bool{}},
		migration:   gamestate.Migration{Scenes: map[string]string{}, Systems: map[string]string{}},
	}, opts)
	o.require(g != nil, "the game is nil")
	return &o, o.err
}

// require fails the call with game.ErrArgument and a message, unless ok.
func (o *options) require(ok bool, otherwise string) {
	if !ok {
		o.err = fmt.Errorf("%w: %s", game.ErrArgument, otherwise)
	}
}

// SkipLate lets a save or recording leave out the subscriptions, caches and hooks
// that a system made after its Setup. Make them again on system.Restored.
func SkipLate() Option { return func(o *options) { o.skipLate = true } }

// EvenIfFailed lets a save hold a game that has failed, for a bug report. The tick that failed may be
// half done, and a load does not bring the failure back, so keep such a save apart from the player's.
func EvenIfFailed() Option { return func(o *options) { o.evenIfFailed = true } }

// Detailed has a recording keep the whole state of every tick, so that a
// [Divergence] names entities and fields. Each tick then costs as much as a save.
func Detailed() Option { return func(o *options) { o.detailed = true } }

// Unchecked has a replay give the game the recorded input without comparing
// its state, for a game whose rules have changed since, as by a fix.
func Unchecked() Option { return func(o *options) { o.unchecked = true } }

// Until ends a replay when the game first reaches a tick.
func Until(tick uint64) Option { return func(o *options) { o.until = &tick } }

// Note has a save or recording carry some text, such as a title or the game's version, for [ReadNote].
func Note(text string) Option { return func(o *options) { o.note = text } }
