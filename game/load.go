package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// loader carries out one load. A file is a snapshot in other terms, so the usual load builds
// one, which changes nothing until it is whole, and restores it. A load that must run some of
// the game's code takes a snapshot first, and goes back to that if it fails.
type loader struct {
	game    *Game
	in      *manifest.Game
	file    *binary.Decoder
	changes *schedule.Changes

	id           schedule.SaveID
	version      int // of the game that saved
	sceneChanges []schedule.SceneChange
	plan         *schedule.LoadPlan

	before      *Snapshot // nil while the game is untouched
	failure     *Failure  // the one that the game had then
	handlersRan bool      // systems have seen the loaded state, and may have indexed it
}

func (l *loader) load() error {
	g := l.game
	if err := l.check(); err != nil {
		return err
	}
	if err := l.replaceState(); err != nil {
		l.undo()
		return err
	}
	l.plan.Commit(l.id)
	eventbus.Publish(g.bus, system.Restored{})
	return g.Err()
}

// check refuses a load that no option could make right.
func (l *loader) check() error {
	g := l.game
	if err := g.idle("loading"); err != nil {
		return err
	}
	if l.in.Version != nil {
		l.version = *l.in.Version
	}
	switch {
	case g.config.err != nil:
		return g.Err()
	case l.version > g.Version():
		return fmt.Errorf("%w: it is from version %d of the game, and this is version %d; see AddUpgrade", binary.ErrNewer, l.version, g.Version())
	case l.in.TickRate != g.engine.rate:
		return binary.Mismatch("it ran at %d ticks a second, and this game at %d; see game.TickRate", l.in.TickRate, g.engine.rate)
	}
	return nil
}

func (l *loader) replaceState() error {
	if err := l.matchScenes(); err != nil {
		return err
	}
	s, err := l.decode(false)
	if errors.Is(err, binary.ErrUnmet) {
		if err = l.inSavedGame(l.discoverTypes); err == nil {
			s, err = l.decode(false)
		}
	}
	if err != nil {
		return err
	}
	upgrading := l.version < l.game.Version()
	if missing := l.plan.NeedsUpgrade(); missing != nil && !upgrading {
		return binary.Mismatch("%w, which the save lacks; do the same in a step given to AddUpgrade(%d, ...)", missing, l.version+1)
	}
	if !upgrading && len(l.sceneChanges) == 0 && !l.plan.AddsHooks() {
		l.game.become(s)
		return nil
	}
	if err := l.checkpoint(); err != nil {
		return err
	}
	l.game.become(s)
	l.handlersRan = true
	if err := cmp.Or(l.plan.EditThenRunOnEnter(l.update), l.game.Err()); err != nil {
		return binary.Mismatch("%w", err)
	}
	l.game.propagate()
	return nil
}

// matchScenes gives the game the scenes and systems of the save, as far as it has their code, and makes the plan.
func (l *loader) matchScenes() (err error) {
	host := l.game.host
	host.EndSetUp()
	l.id = schedule.IDOf(l.in)
	known := host.BlueprintsFor(l.id)
	l.sceneChanges = l.changes.Apply(host, known, l.in)
	if host.CanRebuild(&l.in.Stage, known) || len(l.droppedScenes()) > 0 {
		if err := l.muted(func() error { return l.addMissingScenes(known) }); err != nil {
			return err
		}
	}
	if l.plan, err = host.PlanLoad(l.in, l.changes); err != nil || !l.plan.HasFormat1Subscriptions() {
		return err
	}
	return l.inSavedGame(func() error { return l.plan.RestoreFormat1Subscriptions(l.file.ForGameTypes(nil, true)) })
}

func (l *loader) droppedScenes() (ids []string) {
	for _, change := range l.sceneChanges {
		if change.To == "" {
			ids = append(ids, change.From)
		}
	}
	return ids
}

// addMissingScenes adds what the game has removed, and an empty scene to hold the entities of each one that is gone.
func (l *loader) addMissingScenes(known schedule.Blueprints) error {
	err := l.game.host.Rebuild(&l.in.Stage, known)
	for _, id := range l.droppedScenes() {
		err = cmp.Or(err, l.game.AddScene(scene.New(id)))
	}
	if err != nil {
		return binary.Mismatch("%w", err)
	}
	return nil
}

func (l *loader) discoverTypes() error {
	l.plan.DiscoverTypes()
	return nil
}

// decode reads the file into a snapshot. A lenient decoding leaves out the types that the game has not met.
func (l *loader) decode(lenient bool) (s *Snapshot, err error) {
	g := l.game
	d := (*bridged)(g).Decoder(l.file, lenient)
	s = &Snapshot{game: g, tick: l.in.Tick}
	if err := g.world.Import(&s.world, &l.in.World, d, l.plan.Has); err != nil {
		return nil, err
	}
	if err := l.plan.Import(&s.scenes, d, &s.world); err != nil {
		return nil, err
	}
	s.posted, err = named.Import(l.in.Posted, d)
	return s, err
}

// update brings the loaded game up to the present version.
func (l *loader) update() error {
	g := l.game
	g.hub.BeginTick() // so that what a step posts is part of the loaded state
	defer g.hub.EndRun()
	for _, change := range l.sceneChanges {
		if change.To != "" {
			eventbus.Publish(g.bus, scene.Renamed(change))
		}
	}
	if err := g.upgradeFrom(l.version); err != nil {
		return err
	}
	for _, id := range l.droppedScenes() {
		if slices.Contains(g.ActiveScenes(), id) {
			return fmt.Errorf("scene %q is gone, but was active; switch to another in a step given to AddUpgrade(%d, ...)", id, g.Version()+1)
		}
		if err := g.RemoveScene(id); err != nil && !errors.Is(err, scene.ErrUnknownScene) { // a step may have removed it
			return err
		}
	}
	return nil
}

// inSavedGame runs f, muted, in as much of the saved game as can be read, and then puts the game back.
func (l *loader) inSavedGame(f func() error) error {
	partial, err := l.decode(true)
	if err != nil {
		return err
	}
	return l.muted(func() error {
		now, err := l.game.Snapshot()
		if err != nil {
			return err
		}
		defer l.game.become(now) // which has the scenes that the plan names
		l.game.become(partial)
		return f()
	})
}

// muted runs f, which changes the game, with no event delivered and no hook run.
func (l *loader) muted(f func() error) error {
	if err := l.checkpoint(); err != nil {
		return err
	}
	l.game.hub.Mute(true)
	defer l.game.hub.Mute(false)
	return f()
}

// checkpoint must come before the first change to the game, so that undo can take it back.
func (l *loader) checkpoint() (err error) {
	if l.before != nil {
		return nil
	}
	if l.before, err = l.game.Snapshot(); err != nil {
		return err
	}
	l.failure, _ = l.game.Err().(*Failure) //nolint:errorlint // the hub holds it unwrapped
	l.game.hub.ClearFailure()
	return nil
}

func (l *loader) undo() {
	if l.before == nil {
		return
	}
	if l.game.become(l.before); l.handlersRan {
		eventbus.Publish(l.game.bus, system.Restored{})
	}
	if l.failure != nil {
		l.game.hub.Report(l.failure)
	}
}
