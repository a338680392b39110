package schedule

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// A load takes a scene's entities from the save, and normally does not run Populate, the function that spawns them.
// This file has the two cases in which a LoadPlan reruns a Populate for its side effects: to discover component
// types, and to remake the subscriptions that format 1, the first version of the save format, let a Populate make.
//
// A rerun overwrites entities, the tick count and the random state. So the caller, inSavedGame in package gamestate:
//
//  1. takes a snapshot of the running game, and mutes the dispatcher so that no handler runs;
//  2. restores the save leniently, leaving out the values whose types the game does not know yet;
//  3. calls DiscoverTypes or RestoreFormat1Subscriptions;
//  4. restores the snapshot of step 1.

// rerunPopulate empties the scene and runs its Populate with the tick and random state that the save recorded
// when that Populate first ran.
// The entities that it spawns get the given IDs, until the list runs out. Even after a failure
// it returns the System that was the call's context, which owns any subscriptions that the call made.
func (plan *scenePlan) rerunPopulate(ids []entity.ID) (*System, error) {
	s, origin := plan.scene, plan.saved.Origin
	s.Entities.ResetForRespawn(ids)
	s.reset()
	s.runtime.randSource.pcg, s.runtime.Global.Ticks = pcgFromWords(origin.Random), origin.Tick
	populateSystem := s.newPopulateSystem()
	checkOrder := plan.saved.Active
	err := s.populateAs(populateSystem, checkOrder)
	s.runtime.Dispatcher.ClearFailure() // a rerun must not fail the running game; the caller decides what err means
	return populateSystem, err
}

// DiscoverTypes reruns each Populate, so that the game learns the component types that nothing else has used yet.
// A file's types are matched by name, so the decoder can read only those that the game knows.
// It skips a Populate that subscribed, which RestoreFormat1Subscriptions has already rerun.
func (p *LoadPlan) DiscoverTypes() {
	for _, plan := range p.scenes {
		if origin := plan.saved.Origin; origin != nil && !origin.Subscribed() {
			_, _ = plan.rerunPopulate(nil) // decoding will report any type that is still unknown
		}
	}
}

// HasFormat1Subscriptions reports whether the save relies on subscriptions that a Populate made, which only format 1 allowed.
func (p *LoadPlan) HasFormat1Subscriptions() bool {
	return slices.ContainsFunc(p.scenes, func(plan *scenePlan) bool { return plan.saved.Origin.Subscribed() })
}

// RestoreFormat1Subscriptions reruns each Populate that subscribed, to make its subscriptions again. The handlers may have
// captured entity IDs and random numbers, so format 1 stored the IDs and the random state, and the rerun gets the same ones.
// A Populate that no longer subscribes is assumed to have handed that work to a system, and its rerun is ignored.
func (p *LoadPlan) RestoreFormat1Subscriptions(d *binary.Decoder) error {
	for _, plan := range p.scenes {
		if !plan.saved.Origin.Subscribed() {
			continue
		}
		ids, err := binary.ReadSeries[entity.ID](d, *plan.saved.Origin.IDs)
		if err != nil {
			return err
		}
		if !p.runtime.World.Entities().CouldHaveIssued(ids) {
			return binary.Corrupt("scene %q: its Populate made entities that cannot have existed", plan.saved.Name)
		}
		// spawnedTheSame will report whether the rerun issued exactly these IDs, to entities with the same names.
		spawnedTheSame := plan.scene.Entities.RespawnCheck(ids)
		populateSystem, err := plan.rerunPopulate(ids)
		if len(populateSystem.subs)+len(populateSystem.queries) == 0 { // a cached query counts as a subscription
			continue // nothing of this rerun is kept, so its error does not matter
		}
		if err == nil && !spawnedTheSame() {
			err = errors.New("it now spawns other entities, so its handlers would get the wrong IDs")
		}
		if err != nil {
			return binary.Mismatch("scene %q: its Populate subscribes, and cannot be repeated: %w; subscribe in a system's Setup instead", plan.saved.Name, err)
		}
		plan.populateSystem = populateSystem
	}
	return nil
}
