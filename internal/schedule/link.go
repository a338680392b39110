package schedule

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs"
)

// Link joins a game's two runtimes. Local state has a runtime of its own, with its own world, bus, scenes and random generator,
// so nothing that happens in it can alter an ID, an order or a hash in the simulation, and no snapshot or save needs to leave it out.
//
// Information crosses the link in one direction, in four ways:
//
//   - a simulated scene's local half copies that scene's status (link_halves.go);
//   - an anchor copies a simulated entity's pose (link_anchors.go);
//   - a local system's observer has caches and handlers in the simulation (link_observer.go);
//   - a watch runs the hooks of such a cache (link_watch.go).
type Link struct {
	Simulation, Local *Runtime

	halves    []*localHalf
	newHalf   *localHalf // the half whose local scene is being added, which SceneSet.add completes
	anchors   anchorTable
	observers []*System
	watches   []*watch
	restored  bool // the simulation has been restored since the last SyncEntities
}

// Join makes a new runtime the local one of a simulation.
func Join(simulation, local *Runtime) {
	l := &Link{Simulation: simulation, Local: local}
	l.anchors.init(simulation.World, local.World)
	simulation.Link, local.Link = l, l
	local.World.MakeLocal(simulation.World, &l.anchors)
	for _, f := range simulation.onJoin {
		f(local)
	}
	simulation.onJoin = nil
}

// WithLocal calls f with the game's local runtime: at once if there is one, and otherwise when one is made.
func (r *Runtime) WithLocal(f func(local *Runtime)) {
	if r.Link != nil {
		f(r.Link.Local)
	} else {
		r.onJoin = append(r.onJoin, f)
	}
}

// IsLocal reports whether the runtime holds a game's local state.
func (r *Runtime) IsLocal() bool { return r.Link != nil && r.Link.Local == r }

// IsOutdated reports whether the simulation has been restored, or has changed a scene that has a local half, since the last sync.
func (l *Link) IsOutdated() bool {
	withHalves := 0
	for _, s := range l.Simulation.Scenes.list {
		if s.def.addHalf != nil {
			withHalves++
		}
	}
	return l.restored || withHalves != len(l.halves) ||
		slices.ContainsFunc(l.halves, func(h *localHalf) bool { return h.isOutdated() || h.local.status != h.simulated.status })
}

// SyncScenes brings the local halves up to date with their scenes, and then does SyncEntities.
// Both runtimes must be between ticks. An error fails the local runtime.
func (l *Link) SyncScenes() {
	l.syncHalves()
	l.SyncEntities()
}

// SyncEntities brings the anchors and the watches up to date. The simulation must be between ticks. An error fails the local runtime.
func (l *Link) SyncEntities() {
	l.observers = slices.DeleteFunc(l.observers, func(o *System) bool { return o.closed })
	l.watches = slices.DeleteFunc(l.watches, (*watch).isClosed)
	for i := 0; i < len(l.watches); i++ { // a hook may add more
		l.watches[i].runOnLeave()
	}
	if err := l.anchors.sync(); err != nil {
		l.Local.Dispatcher.Fail(err)
	}
	l.restored = false
	for i := 0; i < len(l.watches); i++ {
		if w := l.watches[i]; !w.observer.localOwner.scene.half.isOutdated() { // or else the half is about to restart
			w.runOnEnter()
		}
	}
}

// simulationRestored notes what a restore or a load has undone. It must be called after each, because by
// the next sync the ticks may have been run again, and have given the same IDs to other entities.
func (l *Link) simulationRestored() {
	l.restored = true
	for _, h := range l.halves {
		h.simulationRestored()
	}
	l.anchors.simulationRestored()
	for _, w := range l.watches {
		w.simulationRestored()
	}
	for _, o := range l.observers {
		o.syncHandlers() // a load gives the scenes new ranks
	}
}

// entityRef names a simulated entity across restores, which an ID alone does not: a restore hands out again the IDs of the spawns that it undoes.
type entityRef struct {
	id     ecs.ID
	serial uint64 // the entity's spawn order, which tells it from most entities that have its ID in a loaded game
	undone bool   // a restore has gone back to a state without the entity
}

func refTo(w *ecs.World, id ecs.ID) entityRef { return entityRef{id: id, serial: w.SpawnOrder(id)} }

// checkAfterRestore marks the reference if the restored world lacks its entity.
func (r *entityRef) checkAfterRestore(w *ecs.World) {
	r.undone = r.undone || !w.Entities().Alive(r.id) || w.SpawnOrder(r.id) != r.serial
}
