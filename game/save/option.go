package save

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/option"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/column"
)

// Option adjusts a call. Each says which calls it affects, and the others ignore
// it, so a game can keep one list for all. A bad one fails the call with [game.ErrArgument].
type Option func(*options)

type options struct {
	rules                                  column.Rules
	updated, skipLate, detailed, unchecked bool
	evenIfFailed                           bool
	note                                   string
	until                                  *uint64
	err                                    error
}

// optionsFor applies the options of a call, and checks its game.
func optionsFor(g *game.Game, opts []Option) (*options, error) {
	o := option.Apply(options{rules: column.Rules{Renames: map[string]reflect.Type{}, Drops: map[string]bool{}}}, opts)
	o.require(g != nil, "the game is nil")
	return &o, o.err
}

func (o *options) require(ok bool, otherwise string) {
	if !ok {
		o.err = fmt.Errorf("%w: %s", game.ErrArgument, otherwise)
	}
}

// Rename has a load or replay read as a T each component, resource, state or
// event that was saved under an old name, such as "main.Life".
func Rename[T any](old string) Option {
	return func(o *options) { o.rules.Renames[old] = reflect.TypeFor[T]() }
}

// Move has a load or replay look in one package for the types that are no longer in another.
// Both are import paths, or "main".
func Move(from, to string) Option {
	return func(o *options) { o.rules.Moves = append(o.rules.Moves, [2]string{from, to}) }
}

// Migrate has a load or replay convert the values that were saved under a name
// with exactly the fields of Old, wherever the game now wants a New: as a whole
// component, resource, state or event, or within one. Give one for each old
// version. Values that were saved as New is now are left alone.
func Migrate[Old, New any](name string, convert func(Old) (New, error)) Option {
	return func(o *options) {
		o.require(convert != nil, "the function given to Migrate is nil")
		o.rules.Migrations = append(o.rules.Migrations, column.Migration{
			Name: name, From: reflect.TypeFor[Old](), To: reflect.TypeFor[New](),
			Convert: func(from, to unsafe.Pointer) (err error) {
				*(*New)(to), err = convert(*(*Old)(from))
				return err
			},
		})
	}
}

// Drop lets a load or replay leave out types, such as "main.Shield", and
// fields, such as "main.Health.Regen", by the names that they were saved under.
// Those that the game can still read are kept.
func Drop(names ...string) Option {
	return func(o *options) {
		for _, name := range names {
			o.rules.Drops[name] = true
		}
	}
}

// Updated lets a load or replay go into a later version of the game, with new
// scenes, other systems or another order. New scenes are inactive afterwards.
func Updated() Option { return func(o *options) { o.updated = true } }

// SkipLate lets a save or recording leave out the subscriptions, caches and hooks
// that were made after Setup and Populate. Make them again on system.Restored.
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
