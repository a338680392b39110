package schedule

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/propagate"
	"github.com/diorama/diorama/transform"
)

// Runtime is everything that the systems of one game share. A game.Game adds the clock and the loop.
// Scenes, Changes and Definitions point back to the Runtime, so a Runtime must not be copied.
type Runtime struct {
	World      *ecs.World
	Bus        *named.Bus
	Dispatcher *dispatch.Dispatcher // Bus.Dispatcher(), which delivers typed events to handlers
	Propagator *propagate.Propagator
	Rand       *rand.Rand // draws from randSource
	TickRate   int        // ticks in a second
	// InTick is set by the game loop for the length of a tick. Scene changes wait while it is set.
	InTick bool
	// Original is the game that this one is being built to compare with, in a sync test, or nil. They must share no system's instance.
	Original *Runtime

	// Global is a pseudo-scene for the installed systems, which are those added to the game rather than to a scene.
	// It is not in Scenes, always runs, and comes before every other scene within a phase.
	// Its name is empty, and its Ticks field is the game's tick count.
	Global      *Scene
	Scenes      SceneSet
	Stack       SceneStack
	Changes     ChangeQueue
	Definitions Definitions

	// Link joins a game's two runtimes, the simulation's and the local one. It is nil while the game has no local state.
	Link *Link
	// HasLocalHalves is set once a scene with a local half has been added. The game loop then makes the Link.
	HasLocalHalves bool
	// SyncLocal, if the game has set it, brings any local halves up to date. It does nothing during a tick.
	SyncLocal func()
	// onJoin has the functions that wait for the Link; see WithLocal.
	onJoin []func(local *Runtime)

	randSource guardedRand
	meter      *meter.Meter // nil unless handlers are being timed
	unsorted   []*Scene     // the scenes whose systems must be sorted before the next event; see systemOrder.insert
	lastSerial uint64       // see nextSerial
}

// New returns a runtime with an empty world and no scenes.
func New(bus *named.Bus, seed uint64, tickRate int) *Runtime {
	w := ecs.New(bus.Dispatcher(), seed)
	r := &Runtime{World: w, Bus: bus, Dispatcher: bus.Dispatcher(), TickRate: tickRate}
	r.Propagator = propagate.New(w, propagate.Components{
		Pose2d: w.Registry().InfoOf(reflect.TypeFor[transform.Transform2d]()),
		Pose3d: w.Registry().InfoOf(reflect.TypeFor[transform.Transform3d]()),
		Global: w.Registry().InfoOf(reflect.TypeFor[transform.GlobalTransform]()),
		Layer:  w.Registry().InfoOf(reflect.TypeFor[transform.DrawLayer]()),
		Ignore: w.Registry().InfoOf(reflect.TypeFor[transform.Ignore]()),
	})
	// PCG takes two words of seed. The second is an arbitrary constant, on which recordings depend.
	r.randSource = guardedRand{runtime: r, pcg: *rand.NewPCG(seed, 0x9e3779b97f4a7c15)}
	r.Rand = rand.New(&r.randSource)
	r.Global = r.newScene("", w.Scenes().Game())
	r.Global.status = Running
	r.Scenes = SceneSet{runtime: r, byName: map[string]*Scene{}, byInstance: map[any]*System{}}
	r.Changes = ChangeQueue{runtime: r, entities: futureEntities{world: w}}
	r.Stack.init(currentNode)
	r.Changes.futureStack.init(futureNode)
	r.Definitions = Definitions{runtime: r, fromStartup: SceneDefs{}, wasRemoved: map[string]bool{}}
	w.OnFlushed(r.Changes.Drain)
	return r
}

// nextSerial returns a number above all earlier ones. Serials record the order in which scenes and systems were added.
func (r *Runtime) nextSerial() uint64 {
	r.lastSerial++
	return r.lastSerial
}

// CheckChangesAllowed returns an error if no system may be added and no scene change requested now.
// That is so during the Render event, inside a cache's Parallel loop, and once an error or a panic has stopped the game.
func (r *Runtime) CheckChangesAllowed() error {
	if err := r.World.Writable(); err != nil {
		return err
	}
	return r.Dispatcher.Err()
}

// BetweenTicks reports whether the game is at rest: no tick, event handler or OnEnter or OnLeave
// hook is running, and no code is iterating over the entities of a system.Cache.
func (r *Runtime) BetweenTicks() bool { return !r.Dispatcher.Parallel() && r.World.Idle() && !r.InTick }

// CountTick adds one to the tick count of the game and of each running scene. The game loop calls it as a tick begins.
// The first call also ends the game's startup, the period in which it adds its initial scenes; see [Definitions].
func (r *Runtime) CountTick() {
	if r.Definitions.period == duringStartup { // tested here to spare every later tick a call
		r.Definitions.EndStartup()
	}
	r.Global.Ticks++
	for s := range r.Stack.running() {
		s.Ticks++
	}
	for s := range r.activeHalves {
		if s.status == Running {
			s.Ticks++
		}
	}
}

// Propagate brings every GlobalTransform up to date. No handler may be running.
//
// The epoch is the clock of change tracking: taking a pointer to a component stamps the component with the current
// epoch, and the pointer may be written until that epoch ends. The propagator processes only
// writes that are known to be finished, so Propagate first starts a new epoch.
func (r *Runtime) Propagate() {
	r.Dispatcher.Epoch += ecs.EpochStep
	r.World.Auditor().VerifyAll() // if auditing is on, as in tests, fails the game if a write has bypassed change tracking
	r.Propagator.UpdateFlat()
	r.Propagator.UpdateTrees()
}

// guardedRand is the source behind the game's random generator. A draw during Render or inside Parallel
// fails the game, because it would make the simulation depend on the frame rate or on goroutine timing.
type guardedRand struct {
	runtime *Runtime
	pcg     rand.PCG
}

// Uint64 implements rand.Source.
func (g *guardedRand) Uint64() uint64 {
	if err := g.runtime.World.Writable(); err != nil {
		g.runtime.Dispatcher.Fail(fmt.Errorf("drawing a random number: %w", err))
		return rand.Uint64() // a constant could keep the caller's rejection sampling going for ever
	}
	return g.pcg.Uint64()
}

// pcgToWords returns a generator's state as a save file stores it.
func pcgToWords(pcg rand.PCG) [2]uint64 {
	b, _ := pcg.MarshalBinary() // it cannot fail, and ends with the two words
	return [2]uint64{binary.BigEndian.Uint64(b[len(b)-16:]), binary.BigEndian.Uint64(b[len(b)-8:])}
}

func pcgFromWords(words [2]uint64) rand.PCG { return *rand.NewPCG(words[0], words[1]) }
