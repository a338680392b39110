package schedule

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/named"
)

// Snapshot is a copy of a [Runtime]'s state. It points to the scenes, systems and subscriptions themselves, so a
// restore brings back those removed since. The public game.Snapshot is defined as this type, so it must have no exported field.
type Snapshot struct {
	source *Runtime // nil until the snapshot is complete
	tick   uint64
	world  ecs.Snapshot
	posted named.Posted // the events that the simulation has queued for the next tick
	pcg    rand.PCG
	stack  []StackEntry
	scenes []sceneSnapshot // in the order added
}

type sceneSnapshot struct {
	scene          *Scene
	serial         uint64 // Scene.serial, which ranks the scene among the others
	ticks          uint64
	state          singleton.Store
	populateSystem *System          // the context of the scene's Populate, which spawns its entities; nil if that had not run
	systems        []*System        // shares its array with the scene; it has no spare capacity, so an append after a restore copies it
	systemStates   []systemSnapshot // of populateSystem, if there is one, and then of systems
}

type systemSnapshot struct {
	system        *System
	disabled      bool
	subscriptions subscriptionRecord
}

// Source returns the runtime that the snapshot is a complete copy of, or nil.
func (s *Snapshot) Source() *Runtime { return s.source }

// Tick returns the number of ticks that the game had run.
func (s *Snapshot) Tick() uint64 { return s.tick }

// checkTypesAreCopyable returns an error if a scene's state or a resource has a type that cannot be deep-copied,
// such as one with a function or a channel. Neither a snapshot nor a save can hold such a value.
func (r *Runtime) checkTypesAreCopyable() error {
	for _, s := range r.Scenes.list {
		if err := s.State.Copyable(); err != nil {
			return fmt.Errorf("scene %q: state: %w", s.Name, err)
		}
	}
	return r.World.Copyable()
}

// SnapshotInto overwrites a snapshot with the runtime's state, and reuses its memory. It must be called between ticks.
func (r *Runtime) SnapshotInto(to *Snapshot) (err error) {
	defer func() { // copying a value that contains itself panics with ErrTooDeep
		if p := recover(); p != nil {
			if err, _ = p.(error); !errors.Is(err, schema.ErrTooDeep) {
				panic(p)
			}
		}
	}()
	if err := r.checkTypesAreCopyable(); err != nil {
		return err
	}
	to.source = nil // so that a panic below leaves it marked as incomplete
	r.World.Save(&to.world)
	to.tick, to.posted, to.pcg = r.Global.Ticks, r.Bus.Posted(), r.randSource.pcg
	to.stack = append(to.stack[:0], r.Stack.Entries()...)
	to.scenes = slices.Grow(to.scenes[:0], len(r.Scenes.list))[:len(r.Scenes.list)]
	for i, s := range r.Scenes.list {
		to.scenes[i].copyFrom(s)
	}
	to.source = r
	return nil
}

func (saved *sceneSnapshot) copyFrom(s *Scene) {
	saved.scene, saved.serial, saved.ticks = s, s.serial, s.Ticks
	saved.populateSystem, saved.systems = s.populateSystem, slices.Clip(s.systems)
	s.State.Save(&saved.state)
	saved.systemStates = saved.systemStates[:0]
	s.eachSystem(func(sys *System) {
		n := len(saved.systemStates)
		saved.systemStates = slices.Grow(saved.systemStates, 1)[:n+1] // unlike append, this keeps the old element's buffers
		saved.systemStates[n].system, saved.systemStates[n].disabled = sys, sys.disabled
		sys.recordSubscriptions(&saved.systemStates[n].subscriptions)
	})
}

// Restore replaces the runtime's state with one of its own snapshots, between ticks,
// and clears any error that had stopped the game. It publishes no event and runs no OnEnter or OnLeave hook.
func (r *Runtime) Restore(from *Snapshot) {
	r.Stack.set(from.stack)
	r.Changes.futureStack.set(from.stack)
	r.Scenes.restoreScenes(from.scenes) // before the world, whose entities refer to their scenes
	r.World.Restore(&from.world)
	r.Bus.SetPosted(from.posted)
	r.Global.Ticks, r.randSource.pcg = from.tick, from.pcg
	r.Dispatcher.ClearFailure()
	r.Propagate()
	if r.Link != nil {
		r.Link.simulationRestored()
	}
}

// restoreScenes makes the set hold exactly the saved scenes. The stack must have been restored.
func (set *SceneSet) restoreScenes(from []sceneSnapshot) {
	clear(set.byName)
	for i := range from {
		s := from[i].scene
		set.byName[s.Name], s.serial = s, from[i].serial // a load may give the scenes another order
	}
	for _, s := range set.list {
		if set.byName[s.Name] != s {
			s.close()
		}
	}
	set.list = set.list[:0]
	for i := range from {
		s := from[i].scene
		from[i].restore()
		set.list = append(set.list, s)
		if s.status = set.runtime.Stack.Status(s); s.status != Inactive {
			_ = s.order.sort() // it has succeeded before with these same systems
		}
		s.eachSystem((*System).syncHandlers)
	}
}

// restore gives the scene its saved state, systems and subscriptions. It attaches no handler.
func (saved *sceneSnapshot) restore() {
	s := saved.scene
	s.Ticks = saved.ticks
	s.State.CopyFrom(&saved.state)
	if s.Entities.Removed() || s.populateSystem != saved.populateSystem || !slices.Equal(s.systems, saved.systems) {
		s.eachSystem((*System).close)
		s.Entities.Reinstate()
		s.populateSystem, s.systems, s.order.state = saved.populateSystem, saved.systems, orderUnchecked
		clear(s.byName)
		for _, sys := range s.systems {
			s.byName[sys.Name()] = sys
		}
	}
	for i := range saved.systemStates {
		from := &saved.systemStates[i]
		from.system.disabled = from.disabled
		from.system.open()
		from.system.restoreSubscriptions(&from.subscriptions)
	}
}
