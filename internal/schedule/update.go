package schedule

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// A load replaces all state, and so would undo what the Setup of a newer version's system did.
// This file records those effects, and gives a system that the save lacks the start that AddSystem gave it.

// setupEffects is what a system's Setup did to the game's state.
type setupEffects struct {
	// acted is set if it spawned or changed entities, or posted events.
	acted            bool
	resources, state singleton.Edits
}

// recordingEffects returns a setup function that also fills in its member's setupEffects.
func recordingEffects(setup func(*Member) error) func(*Member) error {
	return func(m *Member) error {
		h := m.Host()
		if m.addedInPlay { // no load takes it for part of an update
			return setup(m)
		}
		counts := func() [3]int {
			return [3]int{h.World.Entities().Len(), h.World.Commands().PendingMoves(), h.Bus.Posted().Len()}
		}
		before, resources, state := counts(), h.World.Resources().TrackEdits(), m.scene.State.TrackEdits()
		defer func() { m.effects = setupEffects{counts() != before, resources(), state()} }()
		if h.lifecycle == duringSetUp {
			h.uncopied = append(h.uncopied, m)
		}
		return setup(m)
	}
}

// copyFirstValues copies the latest systems' first values again, with what later Setups have added to them.
// It is called before any Populate or tick, which may put the IDs of entities there.
func (h *Host) copyFirstValues() {
	for _, m := range h.uncopied {
		m.effects.resources.Filled.Refresh(h.World.Resources())
		m.effects.state.Filled.Refresh(&m.scene.State)
	}
	h.uncopied = nil
}

// recordSetUpEntities notes whether the game's set-up has put entities in the scene, other than through its Populate.
func (s *Scene) recordSetUpEntities() {
	if s.host.lifecycle == duringSetUp && s.populator == nil {
		s.hasSetUpEntities = s.hasSetUpEntities || s.Home.ContainsAny()
	}
}

// keepSetupEffects gives the loaded resources and States the first values that a Setup gave them, if the saved game never had their types.
// Anything more that a new Setup did, it cannot merge with the save, and notes as work for an upgrade step.
func (p *LoadPlan) keepSetupEffects(resources *singleton.Store, scenes []savedScene) {
	each := func(visit func(*Member, *setupEffects, *singleton.Store)) {
		forScene := func(members []*Member, state *singleton.Store) {
			for _, m := range members {
				if p.added[m] || p.file.ListsZeros() { // otherwise a value that the file lacks may be one that play has set to zero
					visit(m, &m.effects, state)
				}
			}
		}
		forScene(p.host.Builtin.members, new(singleton.Store))
		for i, plan := range p.scenes {
			forScene(plan.members, &scenes[i].state)
		}
	}
	each(func(m *Member, did *setupEffects, state *singleton.Store) {
		isNew := p.added[m] || !resources.HasAll(&did.resources.Filled) || !state.HasAll(&did.state.Filled)
		if isNew && did.acted || p.added[m] && (resources.HasAny(did.resources.Changed) || state.HasAny(did.state.Changed)) {
			p.needsUpgrade = cmp.Or(p.needsUpgrade, fmt.Errorf("the system %q of scene %q is new or changed, "+
				"and its Setup makes entities, timers or other state", m.Name(), m.scene.Name))
		}
	})
	each(func(_ *Member, did *setupEffects, state *singleton.Store) {
		if !did.acted { // or the values may hold the IDs of entities that the save lacks
			resources.AddMissing(&did.resources.Filled)
			state.AddMissing(&did.state.Filled)
		}
	})
}

func (m *Member) hasOnEnter() bool {
	for _, hooks := range m.fixed.hooks {
		if hooks.HasOnEnter() {
			return true
		}
	}
	return false
}

// NeedsUpgrade describes state that the set-up made and the save cannot have, or is nil. It is known after Import.
func (p *LoadPlan) NeedsUpgrade() error { return p.needsUpgrade }

// AddsHooks reports whether a system that the save lacks has an OnEnter.
func (p *LoadPlan) AddsHooks() (hooks bool) {
	p.eachAdded(func(m *Member) { hooks = hooks || m.hasOnEnter() })
	return hooks
}

// EditThenRunOnEnter runs edit, which may change the restored game, and then has each added system's OnEnter
// meet the entities of its caches. Those systems get no OnLeave for an entity that they have not met.
func (p *LoadPlan) EditThenRunOnEnter(edit func() error) error {
	p.eachAddedQuery((*ecs.Query).ResetOnEnter)
	if err := edit(); err != nil {
		return err
	}
	return p.host.Hub().Try(nil, func() { p.eachAddedQuery((*ecs.Query).RunOnEnter) })
}

// eachAdded visits the added systems of scenes, in order.
func (p *LoadPlan) eachAdded(visit func(*Member)) {
	for _, plan := range p.scenes {
		for _, m := range plan.members {
			if p.added[m] {
				visit(m)
			}
		}
	}
}

func (p *LoadPlan) eachAddedQuery(visit func(*ecs.Query)) {
	p.eachAdded(func(m *Member) {
		for _, q := range m.fixed.queries {
			visit(q)
		}
	})
}
