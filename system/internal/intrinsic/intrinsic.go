// Package intrinsic holds the few calls into the runtime that built-in systems use and the public API does not offer.
// They let collision and drawing save work and break ties; those in local.go join a local game to its simulation.
// Nothing else under system/ may reach the runtime's internals.
package intrinsic

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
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

// SceneRank returns a number that rises with the order in which scenes were added.
func SceneRank(c *system.Context) uint64 { return *(*schedule.System)(c).Owner().SceneRank }
