package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// This file is the part of a LoadPlan that concerns systems which a newer version of the game has added or changed.
// A load replaces all state, including what their Setups made. As far as it can, the plan gives such a
// system the start that AddSystem gave it: its initial values, and an OnEnter for each entity in its caches.

// keepSetupEffects adds to a decoded snapshot the initial values that Setups gave to resources and scene
// states whose types the saved game never had. Anything more that a new Setup did cannot
// be merged with the save, and is noted in NeedsUpgrade.
func (p *LoadPlan) keepSetupEffects(loaded *Snapshot) {
	type systemInScene struct {
		*System
		state *singleton.Store // its scene's loaded state
	}
	var systems []systemInScene
	collect := func(from []*System, state *singleton.Store) {
		for _, sys := range from {
			// If the file does not list zero values, a value that it lacks may be one that play has set to zero.
			if p.newSystems[sys] || p.file.ListsZeros() {
				systems = append(systems, systemInScene{sys, state})
			}
		}
	}
	collect(p.runtime.Global.systems, new(singleton.Store))
	for i, plan := range p.scenes {
		collect(plan.systems, &loaded.scenes[i].state)
	}

	// Every system is judged against the file as it is, before any value is added.
	resources := loaded.world.Resources()
	for _, sys := range systems {
		effects, isNew := &sys.effects, p.newSystems[sys.System]
		hasNewValues := !resources.HasAll(&effects.resources.Filled) || !sys.state.HasAll(&effects.state.Filled)
		editedSavedValues := resources.HasAny(effects.resources.Changed) || sys.state.HasAny(effects.state.Changed)
		if (isNew || hasNewValues) && effects.changedWorld || isNew && editedSavedValues {
			p.NeedsUpgrade = cmp.Or(p.NeedsUpgrade, fmt.Errorf("the system %q of scene %q is new or changed, "+
				"and its Setup makes entities, timers or other state", sys.Name(), sys.scene.Name))
		}
	}
	for _, sys := range systems {
		if !sys.effects.changedWorld { // otherwise its values may hold the IDs of entities that the save lacks
			resources.AddMissing(&sys.effects.resources.Filled)
			sys.state.AddMissing(&sys.effects.state.Filled)
		}
	}
}

// hasOnEnter reports whether the system's Setup gave one of its caches an OnEnter hook.
func (sys *System) hasOnEnter() bool {
	return slices.ContainsFunc(sys.afterSetup.hooks, func(hooks ecs.Hooks) bool { return hooks.HasOnEnter() })
}

// newSceneSystems lists the scenes' systems that the save lacks, in order.
func (p *LoadPlan) newSceneSystems() (systems []*System) {
	for _, plan := range p.scenes {
		for _, sys := range plan.systems {
			if p.newSystems[sys] {
				systems = append(systems, sys)
			}
		}
	}
	return systems
}

// HasNewOnEnter reports whether a system that the save lacks has an OnEnter hook.
func (p *LoadPlan) HasNewOnEnter() bool {
	return slices.ContainsFunc(p.newSceneSystems(), (*System).hasOnEnter)
}

// UpgradeThenRunOnEnter runs upgrade, which may change the restored game, and then calls the new systems' OnEnter
// hooks for the entities in their caches. If upgrade removes an entity, those systems get no OnLeave for it.
func (p *LoadPlan) UpgradeThenRunOnEnter(upgrade func() error) error {
	var queries []*ecs.Query
	for _, sys := range p.newSceneSystems() {
		queries = append(queries, sys.afterSetup.queries...)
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
