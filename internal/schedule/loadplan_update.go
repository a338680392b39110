package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// This file is the part of a LoadPlan that concerns systems which a newer version of the game has added or changed.
// A system's Setup runs when the system is added, and a load then replaces all state, including what that Setup made.
// As far as it can, the plan gives a new system the same start as in a new game: the initial values
// that its Setup set, and a call of its OnEnter hooks for each entity in its caches (its entity queries).

// keepSetupEffects adds to a decoded snapshot the initial values that Setups gave to resources and scene
// states whose types the saved game never had. Anything more that a new Setup did cannot
// be merged with the save, and is noted in NeedsUpgrade.
func (p *LoadPlan) keepSetupEffects(loaded *Snapshot) {
	systems := slices.Clone(p.runtime.Global.systems)
	states := map[*Scene]*singleton.Store{p.runtime.Global: {}} // the loaded state of each scene
	for i := range loaded.scenes {
		s := &loaded.scenes[i]
		systems, states[s.scene] = append(systems, s.systems...), &s.state
	}
	// The first save format omits zero values, so a value that such a file lacks may be one that
	// the saved game had set to zero. Only the values of new systems are then known to be new.
	systems = slices.DeleteFunc(systems, func(sys *System) bool { return !p.newSystems[sys] && !p.file.ListsZeros() })

	// Every system is judged against the file as it is, before any value is added.
	resources := loaded.world.Resources()
	for _, sys := range systems {
		effects, state, isNew := &sys.effects, states[sys.scene], p.newSystems[sys]
		hasNewValues := !resources.HasAll(&effects.resources.InitialValues) || !state.HasAll(&effects.state.InitialValues)
		editedSavedValues := resources.HasAny(effects.resources.Changed) || state.HasAny(effects.state.Changed)
		// Two things cannot be merged with the save: the entities or events made by a Setup that is new or changed, and
		// a new Setup's edits to values that the save has. A Setup counts as changed if it initialises a value that the save lacks.
		if (isNew || hasNewValues) && effects.changedWorld || isNew && editedSavedValues {
			p.NeedsUpgrade = cmp.Or(p.NeedsUpgrade, fmt.Errorf("the system %q of scene %q is new or changed, "+
				"and its Setup makes entities, timers or other state", sys.Name(), sys.scene.Name))
		}
	}
	for _, sys := range systems {
		if !sys.effects.changedWorld { // otherwise its values may hold the IDs of entities that the save lacks
			resources.AddMissing(&sys.effects.resources.InitialValues)
			states[sys.scene].AddMissing(&sys.effects.state.InitialValues)
		}
	}
}

// hasOnEnter reports whether the system's Setup gave one of its caches an OnEnter hook.
func (sys *System) hasOnEnter() bool {
	return slices.ContainsFunc(sys.madeInSetup.hooks, func(hooks ecs.Hooks) bool { return hooks.HasOnEnter() })
}

// HasNewOnEnter reports whether a system that the save lacks has an OnEnter hook.
func (p *LoadPlan) HasNewOnEnter() bool {
	// Testing every key is safe: the only false entries are systems that belong to no scene, and those have no hooks.
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.newSystems)), (*System).hasOnEnter)
}

// UpgradeThenRunOnEnter runs upgrade, which may change the restored game, and then calls the new systems' OnEnter
// hooks for the entities in their caches. If upgrade removes an entity, those systems get no OnLeave for it.
func (p *LoadPlan) UpgradeThenRunOnEnter(upgrade func() error) error {
	var queries []*ecs.Query
	for _, plan := range p.scenes {
		for _, sys := range plan.systems {
			if p.newSystems[sys] {
				queries = append(queries, sys.madeInSetup.queries...)
			}
		}
	}
	for _, q := range queries {
		q.ResetOnEnter()
	}
	if err := upgrade(); err != nil {
		return err
	}
	return p.runtime.Dispatcher.Try(nil, func() {
		for _, q := range queries {
			q.RunOnEnter()
		}
	})
}
