package intrinsic

import (
	"reflect"

	"github.com/diorama/diorama/scene"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// TakePosted has the events of type E that are posted to a simulation from outside go to its local game instead. c is a context of that local game.
func TakePosted[E any](c *system.Context) {
	(*named.Bus)(c.Simulation().Bus()).MarkForwarded(reflect.TypeFor[E]())
}

// CountWaiting returns how many posted events of type E wait on a bus.
func CountWaiting[E any](bus *eventbus.Bus) int {
	return (*named.Bus)(bus).CountWaiting(reflect.TypeFor[E]())
}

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

// RestartHalves has every local half restart at the end of the tick. c is a context of the local game.
func RestartHalves(c *system.Context) { (*schedule.System)(c).Runtime().Link.RestartHalves() }

// SimulatedTicks returns the tick count of the simulation that a local system belongs to.
func SimulatedTicks(c *system.Context) uint64 {
	return (*schedule.System)(c).Runtime().Link.Simulation.Global.Ticks
}
