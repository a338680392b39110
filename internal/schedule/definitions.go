package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Definitions keeps the code behind the names of scenes and systems, for loading.
//
// Scenes and systems come and go as a game runs, and a load must undo both, as a restore does. A snapshot points to the
// scenes themselves, but a file has only their names. So the game keeps the definition of each scene that
// its startup added, and of each scene in a save that it has written or loaded. [Rebuild] adds them again.
//
// Startup, which the manual calls the game's set-up, is all that happens before the first tick, save or load.
// Play is what follows. Setup is the function that a system runs when it is added,
// and Populate is the function that spawns a scene's entities.
type Definitions struct {
	runtime     *Runtime
	period      period
	fromStartup SceneDefs   // any save can bring these back, whichever process wrote it
	knownSaves  []knownSave // oldest first
	// wasRemoved has a key for each name that a scene has had, and is true once a scene of that name has been removed.
	// Saves list those names, so that a load can tell a scene that play removed from one that the saved game never had.
	wasRemoved map[string]bool
	// systemsToRefresh lists the systems whose Setup has run during startup since the last refreshInitialValues.
	systemsToRefresh []*System
}

// These bound the memory of a game that keeps adding, saving and removing scenes.
const (
	maxKnownSaves = 256  // beyond it, the oldest is forgotten
	maxSceneNames = 4096 // in wasRemoved; beyond it, new names are not recorded
)

// period is how far a game has come. It decides whether a scene or a system that
// a save lacks was added by later play, and must go, or by a newer version of the game, and must stay.
type period uint8

const (
	duringStartup         period = iota // before the first tick, save or load
	betweenStartupAndSave               // startup is over, but nothing has been saved or loaded
	afterFirstSave                      // a save has been written, or a load has succeeded
)

// SceneDefs holds scene definitions by name.
type SceneDefs map[string]*sceneDef

// sceneDef is what it takes to add a scene again. It keeps none of the memory of the running [Scene] alive.
type sceneDef struct {
	populate func(*System) error
	addHalf  func(local *SceneSet) error // adds the scene's local half to the local runtime; nil if it has none
	serial   uint64                      // the scene's sequence number (Runtime.nextSerial) when it was first added
	addedIn  period
	// systems has every system that the scene had at the end of startup, or at any save or load since.
	systems map[string]systemDef
}

// systemDef is what it takes to add a system again.
type systemDef struct {
	instance any // the key for SceneSet.SystemWithInstance, or nil
	options  Options
	setup    func(*System) error
	serial   uint64 // the system's sequence number (Runtime.nextSerial) when it was first added
	// addedInPlay is set if the scene had already run or been saved. Loading a save that lacks the system then removes it.
	addedInPlay bool
}

// knownSave is a save that the game has written or loaded, with the scenes that it had then.
type knownSave struct {
	id     SaveID
	scenes SceneDefs
}

// SaveID identifies a save well enough to tell which definitions its scene names stood for.
type SaveID uint64

// SaveIDOf hashes a save's tick, seed, random generator and list of scenes and systems.
func SaveIDOf(file *manifest.Game) SaveID {
	var h schema.Hasher
	for _, n := range []uint64{file.Tick, file.World.Seed, file.Stage.Random[0], file.Stage.Random[1]} {
		h.Uint64(n)
	}
	for _, s := range file.Stage.Scenes {
		h.String(s.Name)
		h.Uint64(s.Ticks)
		h.Uint64(uint64(len(s.Systems)))
		for _, system := range s.Systems {
			h.String(system.Name)
		}
	}
	return SaveID(h.Sum())
}

// HasScene reports whether there is a definition of that name.
func (defs SceneDefs) HasScene(name string) bool { return defs[name] != nil }

// HasSystem reports whether a scene has a definition that includes the named system.
func (defs SceneDefs) HasSystem(scene, name string) bool {
	return defs.HasScene(scene) && defs[scene].systems[name].setup != nil
}

// record adds the current systems of some scenes to their definitions, and stores the definitions in defs.
func (defs SceneDefs) record(scenes ...*Scene) {
	for _, s := range scenes {
		for _, sys := range s.systems {
			s.def.systems[sys.Name()] = sys.systemDef
		}
		defs[s.Name] = s.def
	}
}

// EndStartup records the scenes that the game's startup has made. Only the first call does anything.
func (d *Definitions) EndStartup() {
	if d.period != duringStartup {
		return
	}
	d.refreshInitialValues()
	for _, s := range d.runtime.Scenes.list {
		d.noteStartupEntities(s)
		d.fromStartup.record(s)
	}
	d.period = betweenStartupAndSave
}

// NoteSave records that a save, just written or loaded, has the current scenes and systems.
func (d *Definitions) NoteSave(id SaveID) {
	d.EndStartup()
	d.period = afterFirstSave
	defs := make(SceneDefs, len(d.runtime.Scenes.list))
	for _, s := range d.runtime.Scenes.list {
		s.inSave = true
		defs.record(s)
	}
	if n := len(d.knownSaves); n > 0 && maps.Equal(d.knownSaves[n-1].scenes, defs) {
		defs = d.knownSaves[n-1].scenes // successive saves with the same scenes share one map
	}
	d.knownSaves = slices.DeleteFunc(d.knownSaves, func(known knownSave) bool { return known.id == id })
	if d.knownSaves = append(d.knownSaves, knownSave{id, defs}); len(d.knownSaves) > maxKnownSaves {
		d.knownSaves = slices.Delete(d.knownSaves, 0, 1)
	}
}

// ForSave returns the definition that each scene name in a save stands for. For a known save, that is the scene
// that the game had then. Failing that it is the current scene of the name, and failing that the one from startup.
func (d *Definitions) ForSave(id SaveID) SceneDefs {
	defs := maps.Clone(d.fromStartup)
	defs.record(d.runtime.Scenes.list...)
	for _, known := range d.knownSaves {
		if known.id == id {
			maps.Copy(defs, known.scenes)
		}
	}
	return defs
}

// noteRemoval records that a scene is being removed from the game.
func (d *Definitions) noteRemoval(s *Scene) {
	if d.period == duringStartup {
		d.fromStartup.record(s)
	}
	d.noteSceneName(s.Name, sceneRemoved)
}

// The values of noteSceneName's removed argument.
const sceneAdded, sceneRemoved = false, true

// noteSceneName records in wasRemoved that a scene was added or removed. A new name is ignored once the map is full.
func (d *Definitions) noteSceneName(name string, removed bool) {
	if before, known := d.wasRemoved[name]; known || len(d.wasRemoved) < maxSceneNames {
		d.wasRemoved[name] = before || removed
	}
}

// removedScenes returns the sorted names of the scenes that have been removed and not added again.
func (d *Definitions) removedScenes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.wasRemoved)), func(name string) bool {
		return !d.wasRemoved[name] || d.runtime.Scenes.Get(name) != nil
	})
}

// noteStartupEntities sets Scene.hasStartupEntities if startup has put entities in a scene that is not yet populated.
// It is called before the scene's Populate, whose entities do not count, and at the end of startup.
func (d *Definitions) noteStartupEntities(s *Scene) {
	if d.period == duringStartup && s.populateSystem == nil {
		s.hasStartupEntities = s.hasStartupEntities || s.Entities.ContainsAny()
	}
}

// refreshInitialValues updates the copies that setupEffects keeps of the resources and scene states that a Setup
// initialised, to include what later Setups have added to those values. It is called before any
// Populate or tick, since those may store entity IDs in the values, which would mean nothing in a loaded game.
func (d *Definitions) refreshInitialValues() {
	for _, sys := range d.systemsToRefresh {
		sys.effects.resources.InitialValues.Refresh(d.runtime.World.Resources())
		sys.effects.state.InitialValues.Refresh(&sys.scene.State)
	}
	d.systemsToRefresh = nil
}

// NeedsRebuild reports whether a save names a scene or a system that the game does not have now, but that defs can add again.
func NeedsRebuild(r *Runtime, saved []manifest.Scene, defs SceneDefs) bool {
	return slices.ContainsFunc(saved, func(want manifest.Scene) bool {
		s := r.Scenes.Get(want.Name)
		if s == nil || s.def != defs[want.Name] {
			return defs.HasScene(want.Name)
		}
		return slices.ContainsFunc(want.Systems, func(system manifest.System) bool {
			return s.System(system.Name) == nil && defs.HasSystem(s.Name, system.Name)
		})
	})
}

// Rebuild adds a save's missing scenes and systems again from their [Definitions], so that a [LoadPlan] finds them.
// It empties the scene stack and runs Setups, so the caller must mute the dispatcher meanwhile, and restore a snapshot afterwards.
func Rebuild(r *Runtime, saved []manifest.Scene, defs SceneDefs) error {
	r.Stack.set(nil)
	r.Changes.futureStack.set(nil)
	for _, want := range saved {
		if def := defs[want.Name]; def != nil {
			if err := r.Scenes.rebuild(&want, def); err != nil {
				return fmt.Errorf("adding scene %q again: %w", want.Name, err)
			}
		}
	}
	return nil
}

// rebuild makes sure that the game's scene named want.Name is the one that def describes, and adds it again if not.
// It then adds the missing systems: those that the save has, and those that were not added in play.
func (set *SceneSet) rebuild(want *manifest.Scene, def *sceneDef) error {
	if s := set.Get(want.Name); s != nil && s.def != def { // a later scene has taken the name
		set.remove(s)
	}
	if set.Get(want.Name) == nil {
		if err := set.add(want.Name, def, func() error { return nil }); err != nil {
			return err
		}
	}
	s, inSave := set.Get(want.Name), map[string]bool{}
	for _, system := range want.Systems {
		inSave[system.Name] = true
	}
	asAdded := func(a, b string) int { return cmp.Compare(def.systems[a].serial, def.systems[b].serial) }
	for _, name := range slices.SortedFunc(maps.Keys(def.systems), asAdded) {
		system := def.systems[name]
		if system.addedInPlay && !inSave[name] {
			continue
		}
		if s.System(name) == nil { // an earlier system's Setup may have added it
			if err := s.AddSystem(name, system.instance, system.options, false, system.setup); err != nil {
				return fmt.Errorf("system %q: %w", name, err)
			}
		}
		s.System(name).systemDef = system // with its original serial and addedInPlay
	}
	return nil
}
