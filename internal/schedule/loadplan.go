package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/named"
)

// LoadPlan matches the scenes and systems that a save names with the runtime's own, which have the code.
// [PlanLoad] makes it, [LoadPlan.Decode] turns the file into a [Snapshot] to restore,
// and [LoadPlan.Commit] ends the load. The loader of package gamestate drives those steps.
//
// Startup is all that the game does before its first tick, save or load, and play is what follows. Setup is the
// function that a system runs when it is added, and Populate the one that spawns a scene's entities.
// An installed system is one that was added to the game rather than to a scene.
type LoadPlan struct {
	// NeedsUpgrade is set if a new scene or a new or changed Setup has made something, such as entities, that cannot
	// be merged into the save. Only an upgrade step (Game.AddUpgrade) can then supply it.
	// The error names the first such scene or system. The field is final only after Decode.
	NeedsUpgrade error

	runtime *Runtime
	file    *manifest.Game
	updated bool // save.Updated was given: the game may be a newer version than the one that saved, with other scenes and systems

	scenes      []*scenePlan     // in the order that the scenes will have
	savedScenes map[string]bool  // the names of the scenes in the save
	newSystems  map[*System]bool // the systems that the saved game did not have, including installed ones
}

// scenePlan is one scene as it will be after the load. A scene or system is "new" if the saved game did not have it.
type scenePlan struct {
	saved          *manifest.Scene // has only a name, if the scene is new
	scene          *Scene
	populateSystem *System // the context of the scene's Populate; nil if that had not run in the saved game
	systems        []*System
	disabled       map[string]bool // by system name; it has a key for exactly the systems in the save
}

// PlanLoad checks that the runtime has the scenes and systems of a save. It changes no game state,
// though it sorts the systems of each scene that will be active, to check their Before and After options.
// Unless updated is set, startup must have added no other scenes or systems, and the systems must be in the saved order.
func PlanLoad(r *Runtime, file *manifest.Game, updated bool) (*LoadPlan, error) {
	saved := &file.Stage
	p := &LoadPlan{runtime: r, file: file, updated: updated, savedScenes: map[string]bool{}, newSystems: map[*System]bool{}}
	if err := cmp.Or(p.matchInstalled(), checkStackLevels(saved.Scenes)); err != nil {
		return nil, err
	}
	for i := range saved.Scenes {
		if err := p.addSavedScene(&saved.Scenes[i]); err != nil {
			return nil, InScene(saved.Scenes[i].Name, err)
		}
	}
	for _, s := range r.Scenes.list {
		// A scene that the save lacks is removed by the load if play added it, and is otherwise new in this version.
		// A version may add some of its scenes after the first tick, so with updated set,
		// only the scenes added after this process's first save or load count as added by play.
		addedByPlay := s.def.addedIn == afterFirstSave || s.def.addedIn == betweenStartupAndSave && !updated
		if p.savedScenes[s.Name] || slices.Contains(saved.Removed, s.Name) || addedByPlay {
			continue
		}
		if !updated {
			return nil, binary.Mismatch("it has no scene %q; if that is new, load with save.Updated", s.Name)
		}
		p.addNewScene(s)
	}
	if updated {
		p.orderScenes()
	}
	return p, nil
}

// orderScenes replaces the saved order of the scenes with the order in which this game added them,
// if the update has added a scene or has reordered the scenes that startup adds.
func (p *LoadPlan) orderScenes() {
	asAdded := func(a, b *scenePlan) int { return cmp.Compare(a.scene.def.serial, b.scene.def.serial) }
	fromStartup := slices.DeleteFunc(slices.Clone(p.scenes), func(plan *scenePlan) bool { return plan.scene.def.addedIn != duringStartup })
	if len(p.scenes) > len(p.savedScenes) || !slices.IsSortedFunc(fromStartup, asAdded) {
		slices.SortFunc(p.scenes, asAdded)
	}
}

// matchInstalled checks that the saved game's installed systems are installed, and notes the new ones.
func (p *LoadPlan) matchInstalled() error {
	installed := p.file.Stage.Installed
	for _, name := range installed {
		if p.runtime.Global.System(name) == nil && !p.updated {
			return binary.Mismatch("it had the system %q installed; install it before loading, "+
				"or if it has changed, load with save.RenameSystem or save.DropSystem", name)
		}
	}
	for _, sys := range p.runtime.Global.systems {
		p.newSystems[sys] = !slices.Contains(installed, sys.Name())
	}
	return nil
}

// checkStackLevels checks that the saved scenes form a valid [SceneStack]. A scene's Level is its stack level,
// which counts the pushes at or below it. Each stack level above 0 must have exactly one pushed scene.
func checkStackLevels(scenes []manifest.Scene) error {
	hasPush, top := map[int]bool{}, 0
	for _, s := range scenes {
		if s.Level < 0 || s.Level > 0 && !s.Active || s.Pushed && (s.Level == 0 || hasPush[s.Level]) {
			return binary.Corrupt("scene %q cannot be on level %d", s.Name, s.Level)
		}
		if top = max(top, s.Level); s.Pushed {
			hasPush[s.Level] = true
		}
	}
	if len(hasPush) != top {
		return binary.Corrupt("%d pushes cannot make %d levels of scenes", len(hasPush), top)
	}
	return nil
}

// addSavedScene plans a scene of the save. If it will be active, the Before and After options of its systems must be satisfiable.
func (p *LoadPlan) addSavedScene(saved *manifest.Scene) error {
	s := p.runtime.Scenes.Get(saved.Name)
	switch {
	// Origin is the tick and the random state with which the scene's Populate started, so only a populated scene can have one.
	case p.savedScenes[saved.Name], saved.Origin != nil && !saved.Populated:
		return binary.Corrupt("it is listed twice, or has the origin of a Populate that never ran")
	case s == nil:
		return binary.Mismatch("this game has no such scene; add it before loading, " +
			"or if it has changed, load with save.RenameScene or save.DropScene")
	}
	plan := &scenePlan{saved: saved, scene: s, disabled: map[string]bool{}}
	p.scenes, p.savedScenes[saved.Name] = append(p.scenes, plan), true
	if saved.Populated {
		plan.populateSystem = s.newPopulateSystem()
	}
	if o := saved.Origin; o != nil {
		// Origin's other fields exist only in version 1 of the save format, and must not get into the next save.
		plan.populateSystem.populateStart = &manifest.Origin{Tick: o.Tick, Random: o.Random}
	}
	if err := p.matchSystems(plan); err != nil || !saved.Active {
		return err
	}
	return s.order.sort()
}

// matchSystems chooses the systems that a saved scene will have: the saved ones, and those that an update has added.
func (p *LoadPlan) matchSystems(plan *scenePlan) error {
	s, saved := plan.scene, plan.saved.Systems
	var gone []manifest.System // in the save, but not in the game
	for _, system := range saved {
		if _, twice := plan.disabled[system.Name]; twice {
			return binary.Corrupt("it has the system %q twice", system.Name)
		}
		if plan.disabled[system.Name] = system.Disabled; s.System(system.Name) == nil {
			gone = append(gone, system)
		}
	}
	if len(gone) > 0 && !p.updated {
		return binary.Mismatch("%w; add it before loading, or if it has changed, load with save.RenameSystem or save.DropSystem", s.unknownSystem(gone[0].Name))
	}
	var added []*System // in the game, but not in the save
	// Visit the systems in the order in which they were first added, which their serial numbers record.
	// s.systems may be in another order, because Rebuild appends the removed systems that it adds again.
	for _, sys := range slices.SortedStableFunc(slices.Values(s.systems), func(a, b *System) int { return cmp.Compare(a.serial, b.serial) }) {
		_, inSave := plan.disabled[sys.Name()]
		if !inSave && sys.addedInPlay {
			continue
		}
		if i := len(plan.systems); !p.updated && (i >= len(saved) || saved[i].Name != sys.Name()) {
			return binary.Mismatch("the system %q was not there, or was added in another order; if that is meant, load with save.Updated", sys.Name())
		}
		if plan.systems = append(plan.systems, sys); !inSave {
			p.newSystems[sys], added = true, append(added, sys)
		}
	}
	return p.checkNotRenamed(s, added, gone)
}

// checkNotRenamed refuses a scene that has both gained and lost systems, if one may be an undeclared rename and
// treating it as two systems would do harm. The load would forget that the old system was disabled, or which entities
// were registered with it or excluded from it, or would run the new system's OnEnter hook a second time for its entities.
func (p *LoadPlan) checkNotRenamed(s *Scene, added []*System, gone []manifest.System) error {
	var goneNames []string
	harmful := slices.ContainsFunc(added, (*System).hasOnEnter)
	for _, old := range gone {
		goneNames = append(goneNames, old.Name)
		harmful = harmful || old.Disabled || p.file.World.Mentions(manifest.SceneSystem{Scene: s.Name, System: old.Name})
	}
	if !harmful || len(gone) == 0 || len(added) == 0 {
		return nil
	}
	return binary.Mismatch("the systems %q are gone and %q are new; for each that is gone, "+
		"load with save.RenameSystem if it has a new name, and otherwise with save.DropSystem", goneNames, namesOf(added))
}

// addNewScene plans a scene that the saved game did not have. It will be inactive and empty.
func (p *LoadPlan) addNewScene(s *Scene) {
	p.scenes = append(p.scenes, &scenePlan{saved: &manifest.Scene{Name: s.Name}, scene: s, systems: slices.Clone(s.systems)})
	for _, sys := range s.systems {
		p.newSystems[sys] = true
	}
	if s.hasStartupEntities {
		p.NeedsUpgrade = cmp.Or(p.NeedsUpgrade, fmt.Errorf("scene %q is new, and the set-up puts entities in it", s.Name))
	}
}

// Decode reads the file into a snapshot, and leaves the game's state as it is.
// In the snapshot, each system has the subscriptions and caches that its Setup made.
func (p *LoadPlan) Decode(d *binary.Decoder) (to *Snapshot, err error) {
	to = &Snapshot{source: p.runtime, tick: p.file.Tick, pcg: pcgFromWords(p.file.Stage.Random), scenes: make([]sceneSnapshot, len(p.scenes))}
	if err := ecs.Import(p.runtime.World, &to.world, &p.file.World, d, func(scene string) bool { return p.savedScenes[scene] }); err != nil {
		return nil, err
	}
	for i, plan := range p.scenes {
		s, saved := &to.scenes[i], plan.saved
		*s = sceneSnapshot{scene: plan.scene, serial: p.runtime.nextSerial(), ticks: saved.Ticks, populateSystem: plan.populateSystem, systems: slices.Clip(plan.systems)}
		if err := singleton.Import(&s.state, saved.State, saved.ZeroState, d); err != nil {
			return nil, fmt.Errorf("scene %q: state: %w", saved.Name, err)
		}
		if sys := plan.populateSystem; sys != nil {
			s.systemStates = append(s.systemStates, systemSnapshot{system: sys, subscriptions: sys.madeInSetup})
		}
		for _, sys := range plan.systems {
			// A system that the save lacks stays as the game has it now.
			disabled, inSave := plan.disabled[sys.Name()]
			s.systemStates = append(s.systemStates, systemSnapshot{sys, disabled || !inSave && sys.disabled, sys.madeInSetup})
		}
		if saved.Active {
			to.stack = append(to.stack, StackEntry{plan.scene, saved.Level, saved.Pushed})
		}
	}
	p.keepSetupEffects(to)
	to.posted, err = named.Import(p.file.Posted, d)
	return to, err
}

// Commit records that the load has succeeded, so that [Definitions] keeps the save's scenes and its list of removed ones.
func (p *LoadPlan) Commit(id SaveID) {
	for _, name := range p.file.Stage.Removed {
		p.runtime.Definitions.noteSceneName(name, sceneRemoved)
	}
	p.runtime.Definitions.NoteSave(id)
}
