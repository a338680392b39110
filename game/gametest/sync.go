package gametest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system/input"
)

// Sync turns on the sync test, which checks that a game would stay in sync online, and go on unchanged from a save.
// From now on, however the game is run, every tick is followed by two checks:
//
//   - The game is rolled back by 1 to 7 ticks, which are run again with the same posted events.
//   - A save from before the tick is loaded into a new game, which runs the tick too.
//
// If a tick then ends in another state, the game fails with the tick, entity, component and field that differ.
// The usual cause is state outside components, resources and scene state, such as a variable in a closure.
//
// The options must build a game that is set up like g, as game.Setup(build) does. They are applied once for each tick, so they
// should assign no variable of the test's. With none, the save is loaded into g itself, which misses state that only a new game lacks.
// It logs a note and does the same if the test adds scenes or systems between ticks, or if the games would share a system that is a pointer.
//
// Subscribers outside the simulation hear each event once, and nothing of the new games. A test may change
// the game between ticks: no rollback goes back past a change. A tick takes about ten times as long, plus a set-up.
func Sync(t testing.TB, g *game.Game, opts ...game.Option) {
	t.Helper()
	state := gamestate.Of(g.World())
	if state.Driver != nil {
		require(t, g, "", fmt.Errorf("sync test: %w: it is in a match or a sync test already", game.ErrBusy))
	}
	require(t, g, "", state.CheckIdle("starting a sync test"))
	state.Driver = &syncTest{t: t, game: g, state: state, options: opts}
	state.StartJournal()
}

// rollbackDepths has how many ticks each rollback undoes, in turn. They vary so that no counter can come full circle every time.
var rollbackDepths = [...]int{3, 2, maxRollback, 1, 2}

const maxRollback = 7

// syncTest is the gamestate.Driver that [Sync] gives a game.
type syncTest struct {
	t       testing.TB
	game    *game.Game
	state   *gamestate.State
	options []game.Option

	ticks       []*firstRun // the latest, oldest first, with no change from outside between them
	latest      checkpoint  // what the last Advance left
	turn        int         // counts the rollbacks
	loadsItself bool        // a new game cannot be built, or lacks scenes or systems that the test has added
}

// checkpoint is all that a tick depends on, apart from its posted events.
type checkpoint struct {
	save     []byte
	hash     uint64
	bindings input.Bindings
	settings gamestate.SettingValues
}

func (s *syncTest) checkpoint() (c checkpoint, err error) {
	c.hash, c.bindings, c.settings = s.game.Hash(), input.Of(s.game.World()).Bindings(), maps.Clone(s.state.Settings.Values)
	c.save, err = saveOf(s.game)
	return c, err
}

// saveOf saves a game. A subscription that the save leaves out shows as a difference, if it matters.
func saveOf(g *game.Game) ([]byte, error) {
	var file bytes.Buffer
	err := save.Write(&file, g, save.SkipLate())
	return file.Bytes(), err
}

// Advance runs a tick, and checks it.
func (s *syncTest) Advance() {
	if err := s.advance(); err != nil {
		s.state.Dispatcher.ClearFailure() // err has the failure of a re-run, if there was one
		s.state.Dispatcher.Report(&game.Failure{Err: fmt.Errorf("sync test: %w", err)})
	}
}

func (s *syncTest) advance() (err error) {
	run := &firstRun{snapshot: new(game.Snapshot), types: s.game.Types()}
	if len(s.ticks) == maxRollback {
		run.snapshot = s.ticks[0].snapshot // reuses the memory
		s.ticks = slices.Delete(s.ticks, 0, 1)
	}
	if run.before, err = s.checkpoint(); err != nil {
		return err
	}
	changed := s.latest.save != nil && !reflect.DeepEqual(run.before, s.latest)
	if changed {
		s.ticks = nil
	}
	if err := s.game.SnapshotInto(run.snapshot); err != nil {
		return err
	}
	if run.record(s.state); s.game.Err() != nil { // the game's own failure, which the test may expect
		s.ticks, s.latest = nil, run.before
		return nil
	}
	if run.after, err = s.checkpoint(); err != nil {
		return err
	}
	s.ticks = append(s.ticks, run)

	// Key bindings belong to the player, and no rollback brings the old ones back.
	if !reflect.DeepEqual(run.before.bindings, run.after.bindings) {
		s.ticks = nil
	} else if err := s.checkRollback(); err != nil {
		return err
	} else if err := s.checkLoad(run, changed); err != nil {
		return err
	}

	if s.latest, err = s.checkpoint(); err != nil {
		return err
	}
	if s.state.Confirm(run.tick); s.game.Err() != nil {
		return nil
	}
	return explain(compare(s.game, &run.after), run.tick, "was changed by a handler that hears only confirmed ticks", "")
}

// checkRollback runs the last few ticks again.
func (s *syncTest) checkRollback() error {
	depth := min(rollbackDepths[s.turn%len(rollbackDepths)], len(s.ticks))
	s.turn++
	ticks := s.ticks[len(s.ticks)-depth:]
	hint := stateHint + subscriberHint
	if !reflect.DeepEqual(ticks[0].before.settings, s.state.Settings.Values) {
		hint = settingsHint
	}
	what := fmt.Sprintf("after a rollback to tick %d", ticks[0].tick-1)
	return rerun(s.game, ticks, what, hint, func() error { return s.state.BeginRollback((*schedule.Snapshot)(ticks[0].snapshot)) })
}

// checkLoad runs a tick again from its save. changed says that the test changed the game just before the tick.
func (s *syncTest) checkLoad(run *firstRun, changed bool) error {
	load := func(g *game.Game) error {
		state := gamestate.Of(g.World())
		given := state.GivenTypes
		defer func() { state.GivenTypes = given }()
		state.GivenTypes = run.types
		return state.BeginRollbackByLoad(func() error { return save.Read(bytes.NewReader(run.before.save), g) })
	}
	if len(s.options) > 0 && !s.loadsItself {
		err := s.inNewGame(&run.before, func(g *game.Game) error {
			return rerun(g, []*firstRun{run}, "after a load into a new game", stateHint, func() error { return load(g) })
		})
		if s.loadsItself = errors.Is(err, schedule.ErrSharedSystem) || changed && errors.Is(err, save.ErrMismatch); !s.loadsItself {
			return err
		}
		s.t.Logf("sync test: a new game cannot take this one's saves, so from now on it loads them itself: %v", err)
	}
	return rerun(s.game, []*firstRun{run}, "after a load", stateHint, func() error { return load(s.game) })
}

// inNewGame builds a game that has the player's bindings and settings, and calls check where it may run that game's ticks.
func (s *syncTest) inNewGame(like *checkpoint, check func(*game.Game) error) (err error) {
	isolate := game.Setup(func(g *game.Game) error {
		state := gamestate.Of(g.World())
		state.Original = s.state.Runtime
		state.Silence()
		return nil
	})
	g := game.New(slices.Concat([]game.Option{game.Seed(s.game.Seed()), game.TickRate(s.state.TickRate), isolate}, s.options)...)
	if err := g.Err(); err != nil {
		return fmt.Errorf("setting up a new game: %w", err)
	}
	state := gamestate.Of(g.World())
	state.Settings.Detach()
	state.Settings.Replace(maps.Clone(like.settings))
	state.Driver = driverFunc(func() {
		if err = input.Of(g.World()).SetBindings(like.bindings); err == nil {
			err = check(g)
		}
	})
	if failure := g.Step(1); err == nil {
		return failure
	}
	return err
}

type driverFunc func()

func (f driverFunc) Advance() { f() }
