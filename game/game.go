package game

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/journal"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Game is a world, a bus, an engine and a stage.
//
// The options [Scenes], [Entity] and [Setup] build most games. The methods that change one are those of the embedded
// [scene.Stage]. Call them on the game itself, as in g.AddScene(s), and read about them with
// "go doc scene.Stage" or "go doc scene.Stage.AddScene":
//
//   - Scenes: [scene.Stage.AddScene], [scene.Stage.RemoveScene].
//   - Systems: [scene.Stage.AddSystem], [scene.Stage.Install], [scene.Stage.EnableSystem], [scene.Stage.HasSystem].
//   - Entities: [scene.Stage.AddEntity], [scene.Stage.Spawn], [scene.Stage.RemoveEntity],
//     [scene.Stage.Home], [scene.Stage.GameHome].
//   - Which systems an entity is in: [scene.Stage.RegisterEntity], [scene.Stage.DeregisterEntity],
//     [scene.Stage.Enter], [scene.Stage.Leave], [scene.Stage.Transfer], [scene.Stage.InAnyScene],
//     [scene.Stage.OwnerOf], [scene.Stage.ScenesOf], [scene.Stage.SystemsOf].
//   - Which scenes run: [scene.Stage.ActivateScene], [scene.Stage.DeactivateScene], [scene.Stage.SwitchScene],
//     [scene.Stage.PushScene], [scene.Stage.PopScene], [scene.Stage.RestartScene],
//     [scene.Stage.ActiveScenes], [scene.Stage.IsPaused], [scene.Stage.Level].
//
// The game's own methods run it, copy its state and report on it. Package game/save
// writes it to a file, game/window plays it, and system/render/raster draws it in memory.
type Game struct {
	*scene.Stage

	runtime *schedule.Runtime
	state   *gamestate.State // the part that saving, loading and recording share
	engine  *Engine

	doOnce func(doCall) // queueCall, as a listener outside the simulation

	local           *Game  // see Local; nil until it is needed
	simulation      *Game  // in a local game, the game that it belongs to
	syncing         bool   // syncLocal is running
	hashBeforeLocal uint64 // in an audited game, the simulation's hash when local handlers last took over

	running   bool // Step, Frame or Start has not returned
	stalled   bool // the latest tick of the clock did not advance the simulation, as when a match waits
	measurers int  // calls of Measure that have not been stopped

	// Other goroutines use these, through Stop and Do.
	stopped atomic.Bool
	wake    chan struct{} // ends Start's sleep
}

// New returns a game, which has no scenes unless its options add some. An error in them becomes the game's failure.
func New(opts ...Option) *Game {
	c := option.Apply(config{seed: rand.Uint64(), rate: 60}, opts)
	g, err := newGame(c.seed, c.rate)
	g.state.GivenTypes, err = c.types, errors.Join(c.err, err)
	if err == nil {
		err = g.setUp(&c)
	}
	if err != nil {
		g.state.BadOption = true
		g.runtime.Dispatcher.Report(&Failure{Err: err})
	}
	return g
}

// newGame returns a game with no scenes.
func newGame(seed uint64, rate int) (*Game, error) {
	bus := eventbus.New()
	r := schedule.New((*named.Bus)(bus), seed, rate)
	g := &Game{Stage: (*scene.Stage)(&r.Scenes), runtime: r, wake: make(chan struct{}, 1)}
	g.engine = newEngine(bus, rate, &r.Global.Ticks, &gamestate.Of(g.World()).Clock)
	err := errors.Join(exposeEvents(bus),
		g.Install(propagation("propagate-flat", r.Propagator.UpdateFlat)),
		g.Install(propagation("propagate-trees", r.Propagator.UpdateTrees)))
	g.doOnce = dispatch.Outside(r.Dispatcher, nil, journal.Deduplicated, g.queueCall)
	g.state = gamestate.New(r)
	g.state.RunTick = g.runTick
	r.SyncLocal = func() { _ = g.syncLocal() } // the game keeps a failure
	return g, err
}

// propagation returns one of the two transform systems that every game has. Package system/propagate describes them.
func propagation(name string, pass func()) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(system.Computation) { pass() }, system.In(system.Propagate))
		return nil
	})
}

// exposeEvents gives the game's own events their names on the bus.
func exposeEvents(b *eventbus.Bus) error {
	// None may be posted to the game: a posted Computation would run the systems twice, and a posted Activated would be untrue.
	(*named.Bus)(b).OutboundOnly(system.Began{}, system.Computation{}, system.Render{}, system.Restored{}, entity.Removed{},
		scene.Activated{}, scene.Deactivated{}, scene.Paused{}, scene.Resumed{}, scene.Transferred{}, scene.Renamed{})
	return errors.Join(
		eventbus.Expose[system.Computation](b, "Computation"),
		eventbus.Expose[system.Render](b, "Render"),
		eventbus.Expose[system.Restored](b, "Restored"),
		eventbus.Expose[entity.Removed](b, "Removed"),
		eventbus.Expose[scene.Activated](b, "Activated"),
		eventbus.Expose[scene.Deactivated](b, "Deactivated"),
		eventbus.Expose[scene.Paused](b, "Paused"),
		eventbus.Expose[scene.Resumed](b, "Resumed"),
		eventbus.Expose[scene.Transferred](b, "Transferred"))
}

// EventBus returns the game's bus.
func (g *Game) EventBus() *eventbus.Bus { return (*eventbus.Bus)(g.runtime.Bus) }

// Engine returns the game's engine.
func (g *Game) Engine() *Engine { return g.owner().engine }

// World returns the game's entities.
func (g *Game) World() *entity.World { return (*entity.World)(g.runtime.World) }

// Seed returns the game's seed, with which a run can be repeated. A load brings the saved game's.
func (g *Game) Seed() uint64 { return g.runtime.World.Names().Seed() }

// Err returns the game's [Failure], or nil.
func (g *Game) Err() error { return g.runtime.Dispatcher.Err() }

// Types lists the types that the game knows: those that it was given, and the
// components, resources, scene states and events that it has met.
func (g *Game) Types() []reflect.Type { return g.state.Types() }

// AddTypes does what the option [Types] does, for code that is handed a game, such as the
// function that builds one for a window, a test or a script. If a value is nil, it adds none.
func (g *Game) AddTypes(values ...any) error { return appendTypes(&g.state.GivenTypes, values) }

// Errors of a game's methods, for use with errors.Is.
var (
	// ErrArgument means that an option or an argument is out of range.
	ErrArgument = errors.New("bad argument")
	// ErrBusy means that the call cannot be made from a handler, or while the game is stepping.
	ErrBusy = gamestate.ErrBusy
	// ErrPanic means that a handler panicked.
	ErrPanic = dispatch.ErrPanic
)

// Failure is the error of a game that has failed. It has the fields Scene,
// System and Event, which are empty where they do not apply, Stack, and the cause Err.
type Failure = dispatch.Failure
