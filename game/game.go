package game

import (
	"errors"
	"math/rand/v2"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/propagate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	transformSystems "github.com/diorama/diorama/system/propagate"
	"github.com/diorama/diorama/transform"
)

// Game is a world, a bus, an engine and a stage, all of whose methods it has.
type Game struct {
	*scene.Stage

	bus        *eventbus.Bus
	hub        *dispatch.Dispatcher
	world      *ecs.World
	host       *schedule.Host
	engine     *Engine
	propagator *propagate.Forest
	config     config
	upgrades   []upgrade // by rising version

	measurers int // calls of Measure that have not been stopped

	running bool // Step, Frame or Start has not returned
	inbox   inbox
	link    *bridge.Link
}

// New returns a game with no scenes.
func New(opts ...Option) *Game {
	c := option.Apply(config{seed: rand.Uint64(), rate: 60}, opts)
	bus := eventbus.New()
	host := schedule.NewHost(ecs.New((*named.Bus)(bus).Dispatcher(), c.seed), (*named.Bus)(bus), c.seed)
	g := &Game{
		Stage:      scene.StageOf((*system.Context)(host.Founder())),
		bus:        bus,
		hub:        host.Hub(),
		world:      host.World,
		host:       host,
		engine:     newEngine(bus, c.rate),
		propagator: newPropagator(host.World),
		config:     c,
		inbox:      inbox{wake: make(chan struct{}, 1)},
	}
	host.Hash, host.Propagate, host.TickRate = g.Hash, g.propagate, c.rate
	g.link = bridge.Of(g.World())
	g.link.Game, g.link.Bus, g.link.Host = (*bridged)(g), host.Bus, host
	if err := errors.Join(c.err, exposeEvents(bus), g.addBuiltins()); err != nil {
		g.hub.Report(&Failure{Err: err})
	}
	return g
}

func newPropagator(w *ecs.World) *propagate.Forest {
	return propagate.New(w, propagate.Kinds{
		Plane:  w.Registry().InfoOf(reflect.TypeFor[transform.Transform2d]()),
		Space:  w.Registry().InfoOf(reflect.TypeFor[transform.Transform3d]()),
		Global: w.Registry().InfoOf(reflect.TypeFor[transform.GlobalTransform]()),
		Layer:  w.Registry().InfoOf(reflect.TypeFor[transform.DrawLayer]()),
		Ignore: w.Registry().InfoOf(reflect.TypeFor[transform.Ignore]()),
	})
}

func exposeEvents(b *eventbus.Bus) error {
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

func (g *Game) addBuiltins() (err error) {
	for _, s := range transformSystems.Systems() {
		err = errors.Join(err, g.Install(s))
	}
	return err
}

// EventBus returns the game's bus.
func (g *Game) EventBus() *eventbus.Bus { return g.bus }

// Engine returns the game's engine.
func (g *Game) Engine() *Engine { return g.engine }

// World returns the game's entities.
func (g *Game) World() *entity.World { return (*entity.World)(g.world) }

// Seed returns the game's seed, with which a run can be repeated. A load brings the saved game's.
func (g *Game) Seed() uint64 { return g.world.Names().Seed() }

// Err returns the game's [Failure], or nil.
func (g *Game) Err() error { return g.hub.Err() }
