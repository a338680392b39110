package gamestate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Import replaces the game's state with a save's and publishes system.Restored, or fails and leaves the game as it was.
// file is the save's manifest, or table of contents, and values decodes the data that the manifest points to.
// The migration may rewrite the names of scenes and systems in the manifest.
func Import(s *State, file *manifest.Game, values *binary.Decoder, migration *Migration) error {
	if err := s.CheckReplaceable("loading"); err != nil {
		return err
	}
	l := loader{State: s, file: file, values: values, id: schedule.SaveIDOf(file)}
	l.savedVersion = *cmp.Or(file.Version, new(0)) // the first save format does not store the game's version
	switch {
	case l.savedVersion > s.Version():
		return fmt.Errorf("%w: it is from version %d of the game, and this is version %d; see AddUpgrade", binary.ErrNewer, l.savedVersion, s.Version())
	case file.TickRate != s.TickRate:
		return binary.Mismatch("it ran at %d ticks a second, and this game at %d; see game.TickRate", file.TickRate, s.TickRate)
	}
	if err := l.replaceState(migration); err != nil {
		l.rollBack()
		return err
	}
	l.plan.Commit(l.id)
	return s.AnnounceLoad()
}

// Decoder returns a decoder that reads a file's values as the types that the game knows now.
// A lenient one skips the values of other types, where a strict one fails.
func Decoder(s *State, values *binary.Decoder, lenient bool) *binary.Decoder {
	return values.ForGameTypes(slices.Concat(s.Types(), s.Bus.Types()), lenient)
}

// loader carries out one Import. The usual load decodes the file into a snapshot and restores it, so the game is
// untouched until the last step that can fail is over. A load that must run the game's own code first takes a backup
// snapshot, and restores that if it fails. Such code is a system's Setup, a scene's
// Populate (which spawns its entities), an OnEnter hook, or an upgrade step from Game.AddUpgrade.
type loader struct {
	*State
	file         *manifest.Game
	values       *binary.Decoder
	id           schedule.SaveID // from before the migration's renames
	savedVersion int

	renamed []scene.Renamed // the saved scenes that have a new name
	dropped []string        // the saved scenes that the game no longer has, as save.DropScene declares
	plan    *schedule.LoadPlan

	backup        schedule.Snapshot // the game before the load; its Source is nil until takeBackup
	backupFailure *dispatch.Failure // the error or panic that had stopped the game when the backup was taken, or nil
	handlersRan   bool              // systems have seen the loaded state, and may have built indexes from it
}

func (l *loader) stage() *scene.Stage { return (*scene.Stage)(&l.Scenes) }

// makePlan applies the migration, adds again the save's scenes and systems that the game
// has removed but whose code it has kept (see schedule.Definitions), and sets l.plan.
func (l *loader) makePlan(migration *Migration) (err error) {
	l.Definitions.EndStartup()
	defs := l.Definitions.ForSave(l.id)
	l.renamed, l.dropped = migration.apply(l.file, defs, l.Global)
	if schedule.NeedsRebuild(l.Runtime, l.file.Stage.Scenes, defs) || len(l.dropped) > 0 {
		if err := l.whileMuted(func() error { return l.addMissingScenes(defs) }); err != nil {
			return err
		}
	}
	if l.plan, err = schedule.PlanLoad(l.Runtime, l.file, migration.Updated); err != nil || !l.plan.HasFormat1Subscriptions() {
		return err
	}
	// The first save format let a Populate subscribe to events, and only rerunning it makes those subscriptions again.
	return l.inSavedGame(func() error { return l.plan.RestoreFormat1Subscriptions(l.values.ForGameTypes(nil, true)) })
}

// addMissingScenes adds again the scenes and systems that the game has removed.
// For each dropped scene it adds an empty one, which holds the saved entities until upgrade removes it.
func (l *loader) addMissingScenes(defs schedule.SceneDefs) error {
	err := schedule.Rebuild(l.Runtime, l.file.Stage.Scenes, defs)
	for _, name := range l.dropped {
		err = cmp.Or(err, l.stage().AddScene(scene.New(name)))
	}
	if err != nil {
		return binary.Mismatch("%w", err)
	}
	return nil
}

// replaceState plans the load, decodes the file, restores it and, if the save is from an older game, upgrades it.
func (l *loader) replaceState(migration *Migration) error {
	if err := l.makePlan(migration); err != nil {
		return err
	}
	loaded, err := l.decode(false)
	if errors.Is(err, binary.ErrUnknownType) { // the file has a type that the game does not know, which rerunning a Populate may register
		if err = l.inSavedGame(func() error { l.plan.DiscoverTypes(); return nil }); err == nil {
			loaded, err = l.decode(false)
		}
	}
	if err != nil {
		return err
	}
	isOlder := l.savedVersion < l.Version()
	// An older save will get upgrade steps, which are trusted to make whatever it lacks.
	if missing := l.plan.NeedsUpgrade; missing != nil && !isOlder {
		return binary.Mismatch("%w, which the save lacks; do the same in a step given to AddUpgrade(%d, ...)", missing, l.savedVersion+1)
	}
	if !isOlder && len(l.renamed)+len(l.dropped) == 0 && !l.plan.HasNewOnEnter() { // none of the game's code will run
		l.Restore(loaded)
		return nil
	}
	if err := l.takeBackup(); err != nil {
		return err
	}
	l.Restore(loaded)
	l.handlersRan = true
	if err := cmp.Or(l.plan.UpgradeThenRunOnEnter(l.upgrade), l.Dispatcher.Err()); err != nil {
		return binary.Mismatch("%w", err)
	}
	l.Propagate()
	return nil
}

// decode reads the file into a snapshot. With lenient, it skips the values whose types the game does not know.
func (l *loader) decode(lenient bool) (*schedule.Snapshot, error) {
	return l.plan.Decode(Decoder(l.State, l.values, lenient))
}

// upgrade announces the renamed scenes, runs the upgrade steps of later versions than the save's, and removes the dropped scenes.
func (l *loader) upgrade() error {
	d := l.Dispatcher
	d.BeginTick() // an event that a step posts is then part of the game's state, as in a tick, and not outside input
	defer d.EndRun()
	for _, renamed := range l.renamed {
		eventbus.Publish((*eventbus.Bus)(l.Bus), renamed)
	}
	for _, u := range slices.Clone(l.Upgrades) { // a step may call AddUpgrade
		if u.Version <= l.savedVersion {
			continue
		}
		var err error
		d.Guard(func() { err = u.Step() })
		if err = cmp.Or(err, d.Err()); err != nil {
			return fmt.Errorf("upgrading it to version %d: %w", u.Version, err)
		}
	}
	for _, name := range l.dropped {
		if slices.Contains(l.stage().ActiveScenes(), name) {
			return fmt.Errorf("scene %q is gone, but was active; switch to another in a step given to AddUpgrade(%d, ...)", name, l.Version()+1)
		}
		if err := l.stage().RemoveScene(name); err != nil && !errors.Is(err, scene.ErrUnknownScene) { // a step may have removed it
			return err
		}
	}
	return nil
}

// inSavedGame restores as much of the save as can be decoded, runs f with no event delivered, and then puts the game back.
func (l *loader) inSavedGame(f func() error) error {
	partial, err := l.decode(true)
	if err != nil {
		return err
	}
	return l.whileMuted(func() error {
		var current schedule.Snapshot // unlike the backup, it has the scenes that addMissingScenes added
		if err := l.SnapshotInto(&current); err != nil {
			return err
		}
		defer l.Restore(&current)
		l.Restore(partial)
		return f()
	})
}

// whileMuted runs f, which changes the game, with no event delivered and no hook run.
func (l *loader) whileMuted(f func() error) error {
	if err := l.takeBackup(); err != nil {
		return err
	}
	l.Dispatcher.Mute(true)
	defer l.Dispatcher.Mute(false)
	return f()
}

// takeBackup must be called before any change that rollBack may have to undo. Only the first call does anything.
// It also clears the game's failure, since a failed game runs no code.
func (l *loader) takeBackup() error {
	if l.backup.Source() != nil {
		return nil
	}
	if err := l.SnapshotInto(&l.backup); err != nil {
		return err
	}
	l.backupFailure, _ = l.Dispatcher.Err().(*dispatch.Failure) //nolint:errorlint // the dispatcher holds it unwrapped
	l.Dispatcher.ClearFailure()
	return nil
}

// rollBack puts the game back as it was before the load, with the failure that it had.
func (l *loader) rollBack() {
	if l.backup.Source() == nil {
		return
	}
	if l.Restore(&l.backup); l.handlersRan {
		eventbus.Publish((*eventbus.Bus)(l.Bus), system.Restored{})
	}
	if l.backupFailure != nil {
		l.Dispatcher.Report(l.backupFailure)
	}
}
