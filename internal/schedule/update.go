package schedule

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/internal/store"
)

// A load replaces all state, and so would undo what the Setup of a newer version's system did.
// This file records those effects, and gives a system that the save lacks the start that AddSystem gave it.

// setupEffects is what a system's Setup did to the game's state.
type setupEffects struct {
	spawned bool
	// resources and state are the first values: copies of those that were zero before Setup and not after it.
	resources, state store.Values
}

// recordingEffects returns a setup function that also fills in its member's setupEffects.
func recordingEffects(setup func(*Member) error) func(*Member) error {
	return func(m *Member) error {
		h := m.Host()
		entities, newResources, newState := h.World.Len(), h.World.Resources().WatchZeros(), m.scene.State.WatchZeros()
		err := setup(m)
		m.effects = setupEffects{h.World.Len() > entities, newResources(), newState()}
		if h.lifecycle == duringSetUp {
			h.uncopied = append(h.uncopied, m)
		}
		return err
	}
}

// copyFirstValues copies the latest systems' first values again, with what later Setups have added to them.
// It is called before any Populate or tick, which may put the IDs of entities there.
func (h *Host) copyFirstValues() {
	for _, m := range h.uncopied {
		m.effects.resources.Refresh(h.World.Resources())
		m.effects.state.Refresh(&m.scene.State)
	}
	h.uncopied = nil
}

// recordSetUpEntities notes whether the game's set-up has put entities in the scene, other than through its Populate.
func (s *Scene) recordSetUpEntities() {
	if s.host.lifecycle == duringSetUp && s.populator == nil {
		s.hasSetUpEntities = s.hasSetUpEntities || s.Home.HoldsAny()
	}
}

// keepSetupValues adds to the loaded resources and State those that a system's Setup gave a value, and the saved game never had.
// If that Setup also spawned, the values may hold IDs of entities that the save lacks, so both are left to an upgrade step.
func (p *LoadPlan) keepSetupValues(m *Member, resources, state *store.Values) {
	made := &m.effects
	switch added := p.added[m]; {
	case m.addedInPlay:
	case !added && !p.file.ListsZeros(): // a value that the file lacks may be one that play has set to zero
	case !made.spawned:
		resources.AddMissing(&made.resources)
		state.AddMissing(&made.state)
	case added, !resources.HasAll(&made.resources), !state.HasAll(&made.state):
		p.missingEntities = cmp.Or(p.missingEntities,
			fmt.Errorf("the system %q of scene %q is new or changed, and its Setup spawns entities", m.Name(), m.scene.Name))
	}
}

func (m *Member) hasOnEnter() bool {
	for _, hooks := range m.fixed.hooks {
		if hooks.HasOnEnter() {
			return true
		}
	}
	return false
}

// MissingEntities describes entities that the set-up made and the save cannot have, or is nil. It is known after Import.
func (p *LoadPlan) MissingEntities() error { return p.missingEntities }

// AddsHooks reports whether a system that the save lacks has an OnEnter.
func (p *LoadPlan) AddsHooks() (hooks bool) {
	p.eachAdded(func(m *Member) { hooks = hooks || m.hasOnEnter() })
	return hooks
}

// EditThenRunOnEnter runs edit, which may change the restored game, and then has each added system's OnEnter
// meet the entities of its caches. Those systems get no OnLeave for an entity that they have not met.
func (p *LoadPlan) EditThenRunOnEnter(edit func() error) error {
	p.eachAddedQuery((*store.Query).ForgetEntities)
	if err := edit(); err != nil {
		return err
	}
	return p.host.Hub().Try(nil, func() { p.eachAddedQuery((*store.Query).MeetEntities) })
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

func (p *LoadPlan) eachAddedQuery(visit func(*store.Query)) {
	p.eachAdded(func(m *Member) {
		for _, q := range m.fixed.queries {
			visit(q)
		}
	})
}
