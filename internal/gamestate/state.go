// Package gamestate is a game's state as files see it. It exports that state for a save, and loads a save into
// a running game. Package game makes one [State] for each game, and packages save, script and inspect reach it with [Of].
//
// Package save deals with bytes, slots and recordings. This package starts from a parsed manifest,
// which is a file's table of contents, and a decoder for the values that the manifest points to:
// a [Migration] renames the manifest's scenes and systems, a schedule.LoadPlan matches them with the
// game's own and decodes a snapshot, and the loader restores that and runs the game's upgrade steps.
//
// A load either succeeds, or leaves the game as it was. Saves and loads happen only between ticks.
//
// What reads or writes a file is a function, here and in the packages below. As an exported method of a type that every game
// has, it would be linked into games that never save; see "Size" in docs/web.md.
package gamestate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/schedule"
)

// ErrBusy is the sentinel that package game exports.
var ErrBusy = errors.New("the game is busy")

// State is a game's runtime, with what saving, loading and recording need beside it.
type State struct {
	*schedule.Runtime
	// GivenTypes are the types that were passed to game.Types and Game.AddTypes.
	GivenTypes []reflect.Type
	// Upgrades are the steps of Game.AddUpgrade, which adapt older saves, by rising version.
	Upgrades []Upgrade
	// Calls holds the functions given to Game.Do. A replay drops them, since the recording holds what they did.
	Calls CallQueue
	// Settings are the player's stored values. No snapshot, save or hash has them, and a recording does.
	Settings Settings
	// Watcher is nil unless the game is being recorded or replayed.
	Watcher Watcher
	// Driver is nil unless a match or a sync test decides which ticks the simulation runs.
	Driver Driver
	// Clock lets a Driver set the pace.
	Clock Clock
	// RunTick runs one tick of the simulation, with the events that have been posted for it. It is for a Driver.
	RunTick func()
	// Loads counts the loads and restores that were not rollbacks. A Driver that sees it change must drop its snapshots.
	Loads uint64
	// BadOption is set if game.New was given a bad option, or its set-up failed. No restore or load may clear that failure.
	BadOption bool

	loadIsRollback  bool // see BeginRollbackByLoad
	standardSystems int  // how many systems game.New installs in every game; they come first, and files leave them out
}

// Upgrade is a step that brings a loaded game up to a version.
type Upgrade struct {
	Version int
	Step    func() error
}

// Watcher is a recorder or a replayer, which the game loop calls before and after every tick.
// The functions given to Game.Do run once After has returned.
type Watcher interface {
	Before()
	// Delivering is called within the tick, just before the events that were queued for the tick are delivered.
	Delivering()
	After()
}

// Driver takes over the running of the simulation's ticks from the game loop.
type Driver interface {
	// Advance is called for each tick of the clock, in place of [State.RunTick], while the simulation is between ticks.
	// It may restore snapshots, and run any number of ticks or none. It fails the game through the dispatcher.
	Advance()
}

// New returns the state of a new game, whose runtime so far has only the systems that game.New adds to every game.
func New(r *schedule.Runtime) *State {
	s := Of((*entity.World)(r.World))
	s.Runtime, s.standardSystems = r, len(r.Global.Systems())
	return s
}

// Of returns the state of the game that a world belongs to. It is kept as a transient value
// of the world, one that is never saved or copied, so that game.Game need not export an accessor for it.
func Of(w *entity.World) *State { return entity.Transient[State](w) }

// Version returns the highest version among the upgrades, or 0.
func (s *State) Version() int {
	if len(s.Upgrades) == 0 {
		return 0
	}
	return s.Upgrades[len(s.Upgrades)-1].Version
}

// Types lists the given types and the component, resource, event and scene state types that the game has used, each once.
func (s *State) Types() []reflect.Type {
	types := slices.Concat(s.GivenTypes, s.World.Types(), s.Dispatcher.Types())
	for _, scene := range s.Scenes.All() {
		types = append(types, scene.State.Types()...)
	}
	seen := map[reflect.Type]bool{}
	return slices.DeleteFunc(types, func(t reflect.Type) bool {
		repeated := seen[t]
		seen[t] = true
		return repeated
	})
}

// CheckIdle returns ErrBusy unless the game is between ticks. The message starts with doing, such as "saving".
func (s *State) CheckIdle(doing string) error {
	if s.BetweenTicks() {
		return nil
	}
	return fmt.Errorf("%s: %w: from a handler, ask for it with Do", doing, ErrBusy)
}

// CheckReplaceable is CheckIdle for a restore or a load. It also returns the failure of a game made with a bad option.
func (s *State) CheckReplaceable(doing string) error {
	if s.IsLocal() {
		return fmt.Errorf("%s: local state is never restored or loaded; pass the game that it belongs to", doing)
	}
	if err := s.World.Locked(); err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	if err := s.CheckIdle(doing); err != nil || !s.BadOption {
		return err
	}
	return s.Dispatcher.Err()
}

// Export returns a manifest of the game's state, and writes its values to the encoder.
// It is for comparing states. For a state that will be loaded, use Save.
func Export(s *State, e *binary.Encoder) (*manifest.Game, error) {
	if err := s.CheckIdle("saving"); err != nil {
		return nil, err
	}
	out, err := schedule.ExportState(s.Runtime, e)
	if err != nil {
		return nil, err
	}
	out.Version = new(s.Version())
	out.Stage.Installed = out.Stage.Installed[s.standardSystems:]
	return out, nil
}

// Save is Export for a state that will be loaded, and has the game keep the code of the saved scenes for that load.
// It refuses a subscription that was made outside a system's Setup, since a load would not make it again.
// With skipLate, it accepts losing the subscriptions that handlers made.
func Save(s *State, e *binary.Encoder, skipLate bool) (*manifest.Game, error) {
	if err := cmp.Or(s.CheckIdle("saving"), s.CheckSubscriptions(skipLate)); err != nil {
		return nil, err
	}
	out, err := Export(s, e)
	if err == nil {
		s.Definitions.NoteSave(schedule.SaveIDOf(out))
	}
	return out, err
}
