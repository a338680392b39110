package schedule

import (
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
// Its parts point back to it, so it must not be copied.
type Runtime struct {
	World      *ecs.World
	Bus        *named.Bus
	Dispatcher *dispatch.Dispatcher // the bus's
	Propagator *propagate.Propagator
	Rand       *rand.Rand // draws from randSource
	TickRate   int        // ticks in a second
	// InTick is set by the game loop for the length of a tick. Scene changes wait while it is set.
	InTick bool

	// Global holds the installed systems, which belong to the whole game. It is not in Scenes, always runs,
	// and comes before every other scene within a phase. Its name is empty, and its Ticks are the game's.
	Global      *Scene
	Scenes      SceneSet
	Stack       SceneStack
	Changes     ChangeQueue
	Definitions Definitions

	randSource guardedRand
	meter      *meter.Meter // nil unless handlers are being timed
	unsorted   []*Scene     // the scenes whose order is sortPending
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
	r.randSource = guardedRand{runtime: r, pcg: *rand.NewPCG(seed, 0x9e3779b97f4a7c15)}
	r.Rand = rand.New(&r.randSource)
	r.Global = &Scene{runtime: r, Entities: w.Scenes().Game(), status: Running}
	r.Global.order.scene = r.Global
	r.Scenes = SceneSet{runtime: r, byName: map[string]*Scene{}, byInstance: map[any]*System{}}
	r.Changes = ChangeQueue{runtime: r, forecast: entityForecast{world: w}}
	r.Stack.init(currentStack)
	r.Changes.planned.init(plannedStack)
	r.Definitions = Definitions{runtime: r, fromStartup: SceneDefs{}, wasRemoved: map[string]bool{}}
	w.OnFlushed(r.Changes.Drain)
	return r
}

// nextSerial returns a number above all earlier ones. Serials record the order in which scenes and systems were added.
func (r *Runtime) nextSerial() uint64 {
	r.lastSerial++
	return r.lastSerial
}

// CheckRunnable returns an error if no Setup or scene change may start now: during Render, inside Parallel, or once the game has failed.
func (r *Runtime) CheckRunnable() error {
	if err := r.World.Writable(); err != nil {
		return err
	}
	return r.Dispatcher.Err()
}

// BetweenTicks reports whether no tick, handler, hook or loop over a cache is in progress.
func (r *Runtime) BetweenTicks() bool { return !r.Dispatcher.Parallel() && r.World.Idle() && !r.InTick }

// CountTick adds one to the tick count of the game and of each running scene. The first tick ends the game's startup.
func (r *Runtime) CountTick() {
	r.Definitions.EndStartup()
	r.Global.Ticks++
	for s := range levelEndingAt(r.Stack.root.prev) {
		s.Ticks++
	}
}

// Propagate brings every GlobalTransform up to date. No handler may be running. It starts
// a new epoch, because the propagator runs only once no component pointer from the current epoch is in use.
func (r *Runtime) Propagate() {
	r.Dispatcher.Epoch += ecs.EpochStep
	r.World.Auditor().VerifyAll()
	r.Propagator.UpdateFlat()
	r.Propagator.UpdateTrees()
}
