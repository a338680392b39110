package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// Scene is a scene that has been added to a game, with its systems and its state.
// A [SceneSet] owns it, and a [ChangeQueue] starts and stops it. Its Populate is the game's function that spawns
// its entities, and runs when the scene is first activated and at each restart.
type Scene struct {
	Name      string
	Entities  *ecs.Scene      // which entities the scene owns, and which are in its systems
	State     singleton.Store // the per-scene singletons that the public function system.State returns
	Transient singleton.Store // likewise for system.Transient; these are never copied or hashed
	Ticks     uint64          // how many ticks the scene has run since it was added or restarted

	runtime *Runtime
	def     *sceneDef // nil for Runtime.Global
	serial  uint64    // ranks the scene among the others, in the order added; 0 for Runtime.Global

	// status decides which handlers are attached. It mirrors Runtime.Stack, and lags only while a change is being applied.
	status     Status
	stackNodes [nodesPerScene]stackNode

	// systems is in the order added. Snapshots share its array, so a system that stays is never moved within it.
	systems []*System
	byName  map[string]*System
	order   systemOrder
	// populateSystem is the Populate system: the nameless System that the scene's Populate function
	// got as its context, and that owns any subscriptions it made. It is nil until the scene is populated.
	populateSystem *System

	half *localHalf // in a local runtime, set if the scene is the local half of a simulated scene

	inSave             bool // a save that was written or loaded has this scene
	hasStartupEntities bool // the game put entities in the scene before its first tick, save or load, other than through Populate
}

func (r *Runtime) newScene(name string, entities *ecs.Scene) *Scene {
	s := &Scene{runtime: r, Name: name, Entities: entities, byName: map[string]*System{}}
	s.order.scene = s
	return s
}

// compareScenes orders scenes as they were added.
func compareScenes(a, b *Scene) int { return cmp.Compare(a.serial, b.serial) }

// Status returns whether the scene is inactive, paused or running.
func (s *Scene) Status() Status { return s.status }

// IsOrWillBeActive reports whether the scene is active now, or will be once the waiting changes are applied.
func (s *Scene) IsOrWillBeActive() bool {
	return s.status != Inactive || s.runtime.Changes.futureStack.Status(s) != Inactive
}

// setStatus attaches the handlers that receive events in a status, and detaches the others.
func (s *Scene) setStatus(status Status) {
	s.status = status
	s.eachSystem((*System).syncHandlers)
	if half := s.Half(); half != nil {
		half.eachSystem((*System).syncHandlers) // for their observers
	}
}

// System returns the system of that name, or nil.
func (s *Scene) System(name string) *System { return s.byName[name] }

// Systems returns the systems in the order added, without the Populate system. The caller must not change the slice.
func (s *Scene) Systems() []*System { return s.systems }

// eachSystem visits the Populate system, if there is one, and then the systems.
func (s *Scene) eachSystem(visit func(*System)) {
	if s.populateSystem != nil {
		visit(s.populateSystem)
	}
	for _, sys := range s.systems {
		visit(sys)
	}
}

// unknownSystem returns the error for a name that none of the scene's systems has.
func (s *Scene) unknownSystem(name string) error {
	return fmt.Errorf("%w %q%s", ErrNoSystem, name, suggest.Hint(name, namesOf(s.systems)))
}

// AddSystem adds a system under an unused name and runs its setup. If that fails, the system is taken
// out again, and runWithRollback says which of the setup's effects are undone.
//
// With checkOrder, the system's ordering constraints (Before and After) must be satisfiable now. Otherwise they may
// name systems that are yet to be added, and are checked when the scene is activated.
//
// Unless instance is nil, [SceneSet.SystemWithInstance] finds the system by it for as long as the system stays.
func (s *Scene) AddSystem(name string, instance any, options Options, checkOrder bool, setup func(*System) error) error {
	sys := s.newSystem(name)
	sys.systemDef = systemDef{instance: instance, options: options, setup: setup, serial: s.runtime.nextSerial(), addedInPlay: s.inSave || s.Ticks > 0}
	sys.open()
	s.systems, s.byName[name] = append(s.systems, sys), sys
	sys.position = s.order.positions // it runs last, unless a Before or After reorders it
	s.order.positions++
	return sys.runSetup(checkOrder, (*System).setupAndRecordEffects, func() {
		s.systems = slices.DeleteFunc(s.systems, func(other *System) bool { return other == sys })
		delete(s.byName, name)
	})
}

// populate runs the scene's Populate, unless that has run since the last reset. With checkOrder,
// which is for a scene about to run, it fails if the scene's Before and After options, with those of the Populate's handlers, cannot be met.
func (s *Scene) populate(checkOrder bool) error {
	if s.populateSystem != nil {
		return nil
	}
	s.runtime.Definitions.refreshInitialValues()
	s.runtime.Definitions.noteStartupEntities(s)
	if err := s.populateAs(s.newPopulateSystem(), checkOrder); err != nil {
		return InScene(s.Name, fmt.Errorf("populating: %w", err))
	}
	return nil
}

// populateAs runs the scene's Populate with a new Populate system, which the scene keeps only on success.
func (s *Scene) populateAs(populateSystem *System, checkOrder bool) error {
	s.populateSystem = populateSystem
	// A load may rerun the Populate, and needs the tick and the random state that it saw.
	populateSystem.populateStart = &manifest.Origin{Tick: s.runtime.Global.Ticks, Random: pcgToWords(s.runtime.randSource.pcg)}
	return populateSystem.runSetup(checkOrder, s.def.populate, func() { s.populateSystem = nil })
}

func (s *Scene) newPopulateSystem() *System {
	populateSystem := s.newSystem("")
	populateSystem.position = -1 // before every system
	return populateSystem
}

// reset returns the scene to how it was before its first activation. It keeps its entities, its systems and its transient values.
func (s *Scene) reset() {
	if s.populateSystem != nil {
		s.populateSystem.close()
		s.populateSystem = nil
	}
	for _, sys := range s.systems {
		sys.restoreSubscriptions(&sys.madeInSetup)
		if o := sys.observer; o != nil {
			o.restoreSubscriptions(&o.madeInSetup)
		}
	}
	s.State.Zero()
	s.Ticks = 0
}

// close detaches the scene's handlers and removes its ecs.Scene from the world. Restoring a snapshot can undo that.
func (s *Scene) close() {
	s.eachSystem((*System).close)
	s.Entities.Remove()
}
