package save

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/gamestate"
)

// Option adjusts a save, load, recording or replay. Each says which calls it affects, and the others ignore
// it, so a game can keep one list for all. A bad one fails the call with [game.ErrArgument].
type Option func(*options)

// options is what a call's list of [Option] adds up to.
type options struct {
	typeChanges                       binary.TypeChanges  // from Rename, Move, Migrate and Drop
	migration                         gamestate.Migration // from Updated, and the options that rename or drop scenes and systems
	skipLateSubscriptions             bool                // from SkipLate
	detailed, unchecked, evenIfFailed bool
	note                              string
	until                             *uint64 // the tick at which a replay stops, or nil to play it all
	err                               error   // from an option with a bad argument
}

// optionsFor applies the options of a call, and checks that g is not nil.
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

// SkipLate lets a save or recording leave out the subscriptions, caches and hooks that a system made after its
// Setup. A file cannot hold them, so without this option they give [ErrUnsavable]. Make them again on system.Restored.
func SkipLate() Option { return func(o *options) { o.skipLateSubscriptions = true } }

// EvenIfFailed allows saving a game that an error has stopped (see [game.Game.Err]), for a bug report. The tick that
// failed may be half done, and a load does not bring the error back, so keep this save apart from the player's saves.
func EvenIfFailed() Option { return func(o *options) { o.evenIfFailed = true } }

// Detailed has a recording keep the whole state of every tick, so that a
// [Divergence] names entities and fields. Each tick then costs as much as a save.
func Detailed() Option { return func(o *options) { o.detailed = true } }

// Unchecked has a replay feed the game the recorded input without comparing its state with the
// recording's. It is for a game whose rules have changed since the recording, as by a bug fix.
func Unchecked() Option { return func(o *options) { o.unchecked = true } }

// Until ends a replay when the game first reaches a tick.
func Until(tick uint64) Option { return func(o *options) { o.until = &tick } }

// Note has a save or recording carry some text, such as a title or the game's version, for [ReadNote].
func Note(text string) Option { return func(o *options) { o.note = text } }

// The options below tell a load how the game has changed since a save was written.

// Rename has a load or replay read as a T each component, resource, state or
// event that was saved under an old name, such as "main.Life".
func Rename[T any](old string) Option {
	return func(o *options) { o.typeChanges.Renames[old] = reflect.TypeFor[T]() }
}

// Move has a load or replay look in one package for the types that are no longer in another.
// Both are import paths, or "main". A type that is still in the old package is used as it is.
func Move(from, to string) Option {
	return func(o *options) { o.typeChanges.Moves = append(o.typeChanges.Moves, [2]string{from, to}) }
}

// Migrate has a load or replay convert old values to New. It applies to values whose type was saved under
// the given name and with exactly the fields of Old, wherever the game now wants a New: as a whole
// component, resource, state or event, or within one. Give one Migrate for each old version of the type.
// If several Old types differ only in their nested structs, the one whose nested structs match the file is chosen.
// Values that were saved with New's current name and fields are not converted.
func Migrate[Old, New any](name string, convert func(Old) (New, error)) Option {
	return func(o *options) {
		o.require(convert != nil, "the function given to Migrate is nil")
		o.typeChanges.Migrations = append(o.typeChanges.Migrations, binary.Migration{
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
// A listed type or field that the game can still read is loaded as usual.
func Drop(names ...string) Option {
	return func(o *options) {
		for _, name := range names {
			o.typeChanges.Drops[name] = true
		}
	}
}

// Updated lets a load or replay go into a later version of the game, with new scenes, and with
// systems that are added, gone or in another order. New scenes are inactive afterwards.
//
// An added system's OnEnter runs for the saved entities that its caches hold. A resource or State
// to which a Setup gave its first value keeps that value, if the saved game never had the type.
// If a new system's Setup does more, such as spawning or starting a timer, or the set-up puts entities in a
// new scene, the load is refused unless it runs a step of [game.Game.AddUpgrade], which must do the same.
//
// Where one system is gone and another is new, the load may ask for [RenameSystem] or [DropSystem].
func Updated() Option { return func(o *options) { o.migration.Updated = true } }

// RenameSystem has a load or replay give a system the place of one that was saved under an old name:
// its registered and excluded entities, and whether it is enabled. It applies to each scene that
// has no system of the old name, and to installed systems.
func RenameSystem(old, now string) Option {
	return func(o *options) {
		o.require(old != "" && now != "", "a name given to RenameSystem is empty")
		o.migration.Systems[old] = now
	}
}

// DropSystem lets a load or replay forget systems that are gone, and which entities were registered with them.
// A scene that still has a system of a listed name keeps that system.
func DropSystem(names ...string) Option {
	return func(o *options) {
		for _, name := range names {
			o.migration.Systems[name] = ""
		}
	}
}

// RenameScene has a load or replay give a scene the entities, State and place of one that was saved under an
// old ID. The load publishes scene.Renamed for it, on which a system can correct IDs that it has stored.
func RenameScene(old, now string) Option {
	return func(o *options) {
		o.require(old != "" && now != "", "an ID given to RenameScene is empty")
		o.migration.Scenes[old] = now
	}
}

// DropScene lets a load or replay remove scenes that are gone, with the entities that they own. That happens after the
// steps of [game.Game.AddUpgrade], which can transfer entities out, and must switch away from one that was active.
func DropScene(ids ...string) Option {
	return func(o *options) {
		for _, id := range ids {
			o.migration.Scenes[id] = ""
		}
	}
}
