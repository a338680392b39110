// Package intrinsic holds the few calls into the runtime that built-in systems use and the public API does not offer.
// They let collision and drawing save work and break ties, and send the devices to a local game. Nothing else under system/ may reach the runtime's internals.
package intrinsic

import (
	"github.com/diorama/diorama/scene"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/propagate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Propagate brings every GlobalTransform up to date in the middle of a tick, so that a cache can read them in bulk.
// It does nothing if the running handler has obtained a transform for writing or made a
// structural change, since that handler could yet write more.
func Propagate(w *entity.World) {
	p := propagate.Of((*ecs.World)(w))
	p.UpdateFlat()
	p.UpdateTrees()
}

// SpawnOrder numbers entities in the order in which they got a transform, which for most is the order of creation.
// Removals and structural changes do not disturb it, so drawing uses it to break ties.
// It is 0 for an entity with no transform, and for one that gained its first in the running handler.
func SpawnOrder(w *entity.World, id entity.ID) uint64 { return (*ecs.World)(w).SpawnOrder(id) }

// HandlerSerial returns a number that is different for each outermost handler of each tick; the handlers of nested
// events share it. It is 0 outside ticks, and is not game state. It lets an index be refreshed once per handler, not once per query.
func HandlerSerial(c *system.Context) uint64 {
	if r := (*schedule.System)(c).Runtime(); r.InTick {
		return r.Dispatcher.Epoch
	}
	return 0
}

// HierarchyEdits returns a number that changes whenever an entity is attached or detached, except by a restore.
// It is not game state. It lets a system that mirrors part of the hierarchy skip checking its copy.
func HierarchyEdits(w *entity.World) uint64 { return (*ecs.World)(w).Hierarchy().Edits() }

// TakePosted has the events of type E that are posted to a simulation from outside go to its local game instead. c is a context of that local game.
func TakePosted[E any](c *system.Context) {
	(*named.Bus)(c.Simulation().Bus()).Pass(reflect.TypeFor[E]())
}

// CountWaiting returns how many posted events of type E wait on a bus.
func CountWaiting[E any](bus *eventbus.Bus) int {
	return (*named.Bus)(bus).CountWaiting(reflect.TypeFor[E]())
}

// SceneRank returns a number that rises with the order in which scenes were added.
func SceneRank(c *system.Context) uint64 { return *(*schedule.System)(c).Owner().SceneRank }

// InEveryRun calls add, which gives c handlers, and gives its caches OnEnter and OnLeave hooks. If c is a local system's view of the
// simulation, those then run as a simulated system's do: inside every run of a tick, even in a rollback. So the same code can
// present a scene from either side, and the hooks cost nothing for the entities that stay. They must change neither world.
func InEveryRun(c *system.Context, add func()) { (*schedule.System)(c).InEveryRun(add) }

// EachAnchor calls visit with each anchor of a local system's world, and the simulated entity that it stands for.
func EachAnchor(c *system.Context, visit func(anchor, simulated entity.ID)) {
	(*schedule.System)(c).Runtime().Link.EachAnchor(visit)
}

// FindAnchor is entity.World.Anchor for a local system, but returns zero where that would spawn an anchor.
func FindAnchor(c *system.Context, simulated entity.ID) entity.ID {
	return (*schedule.System)(c).Runtime().Link.FindAnchor(simulated)
}

// LocalStage returns the stage of a simulation's local game, or nil if it has none. Between ticks, it first brings the local halves up to date.
func LocalStage(simulation *scene.Stage) *scene.Stage {
	r := (*schedule.SceneSet)(simulation).Runtime()
	if r.SyncLocal != nil {
		r.SyncLocal()
	}
	if r.Link == nil || r.IsLocal() {
		return nil
	}
	return (*scene.Stage)(&r.Link.Local.Scenes)
}
