package schedule

import "github.com/diorama/diorama/internal/ecs/singleton"

// setupEffects is what a system's Setup did to the game's state when the system was added. A load replaces all
// state, and would erase the effects of a system that a newer version of the game has added.
// LoadPlan.keepSetupEffects uses this record to keep the initial values, and to report the effects that it cannot keep.
type setupEffects struct {
	changedWorld     bool            // it spawned entities, made structural changes or posted events
	resources, state singleton.Edits // its edits to the game's resources, and to its scene's State
}

// setupAndRecordEffects calls the system's Setup, and fills in sys.effects.
func (sys *System) setupAndRecordEffects() error {
	if sys.addedInPlay { // added after its scene first ran or was saved, so a load never takes it for part of a newer version
		return sys.setup(sys)
	}
	r := sys.Runtime()
	// A Setup that changes any of these counts has changed the world.
	counts := func() [3]int {
		return [3]int{r.World.Entities().Len(), r.World.Commands().PendingMoves(), r.Bus.Posted().Len()}
	}
	before, resourceEdits, stateEdits := counts(), r.World.Resources().TrackEdits(), sys.scene.State.TrackEdits()
	defer func() { sys.effects = setupEffects{counts() != before, resourceEdits(), stateEdits()} }()
	// Until the first tick, save or load, a later Setup may add to the values that this one initialises.
	// The copies in sys.effects would then be stale, so Definitions.refreshInitialValues takes them again.
	if defs := &r.Definitions; defs.period == duringStartup {
		defs.systemsToRefresh = append(defs.systemsToRefresh, sys)
	}
	return sys.setup(sys)
}
