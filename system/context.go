package system

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
)

// Context is one system's view of its game and scene. It is good for as long as the scene.
type Context schedule.System

func (c *Context) system() *schedule.System { return (*schedule.System)(c) }

func (c *Context) runtime() *schedule.Runtime { return c.system().Runtime() }

// World returns the game's entities.
func (c *Context) World() *entity.World { return (*entity.World)(c.runtime().World) }

// Simulation returns a local system's view of the simulation: of the scene whose local half it is in, or else of the whole game, with no scene.
// For a system that is not local it returns c. Use the view wherever a context goes: in [NewCache], [On], [State] and so on.
//
// The view only reads. Its caches count every field as cache:"read", and have the entities that are entered in the scene.
// Structural changes, scene changes, events and random draws are refused with [ErrLocal]. Do not write through its pointers:
// only package gametest finds such a write, and in a handler of the view only with its sync test.
//
// Its handlers hear the simulation's events after the simulation's own, while the local system runs, and may change local state.
// They are [Outside] the simulation, and so hear each event once however often its tick is run, unless they are given [Confirmed].
// Its caches' OnEnter and OnLeave run once the tick is over, so in OnLeave the entity may be gone. Unlike other hooks they also follow
// loads and rollbacks: an entity whose spawn is undone leaves, and enters again if it is spawned again.
func (c *Context) Simulation() *Context { return (*Context)(c.system().Observer()) }

// IsLocal reports whether the system is in a local game.
func (c *Context) IsLocal() bool { return c.runtime().IsLocal() }

// Bus returns the game's bus. To subscribe for the life of the scene, use [On].
func (c *Context) Bus() *eventbus.Bus { return (*eventbus.Bus)(c.runtime().Bus) }

// Scene returns the ID of the system's scene.
func (c *Context) Scene() string { return c.system().Scene().Name }

// Ticks is the number of ticks that the scene has run since it was added or restarted, this one included.
func (c *Context) Ticks() uint64 { return c.system().Scene().Ticks }

// TickRate returns the number of the game's ticks in a second.
func (c *Context) TickRate() int { return c.runtime().TickRate }

// Rand returns the game's one random generator, which follows from its seed. A
// draw during Render or inside Parallel fails the game. Its NormFloat64 and
// ExpFloat64 may differ between processors.
func (c *Context) Rand() *rand.Rand { return c.runtime().Rand }

// Home returns the system's scene as a place for prefabs and spawners.
func (c *Context) Home() *entity.Home { return (*entity.Home)(c.system().Scene().Entities) }

// Spawn makes an entity that the system's scene owns and has entered.
// [Context.Must] handles its error, and the function [Spawn] is faster.
func (c *Context) Spawn(components ...any) (entity.ID, error) {
	return c.system().Scene().Entities.Spawn(&ecs.SpawnRequest{Components: components})
}

// RemoveEntity removes an entity and its descendants.
func (c *Context) RemoveEntity(id entity.ID) error { return c.runtime().World.RemoveEntity(id) }

// Fail ends the tick when the running handler returns, and the game reports err
// from then on. During Setup or Populate it fails only the call that ran that function.
// A nil err does nothing.
func (c *Context) Fail(err error) {
	if err != nil {
		c.system().Fail(err)
	}
}

// State returns the scene's one value of type T. Snapshots copy it by the rules
// for components, and a restart zeroes it. The pointer is good for as long as the scene.
func State[T any](c *Context) *T {
	if c.Scene() == "" {
		c.Fail(fmt.Errorf("asking for State: %w", errNoScene))
	}
	return (*T)(c.system().Scene().State.Get(c.runtime().Dispatcher, reflect.TypeFor[T]()))
}

// Transient returns the scene's one value of type T that is not part of its state, such
// as an index that several systems consult. It starts as zero and may hold anything.
// Snapshots, restores, restarts and the hash leave it alone.
func Transient[T any](c *Context) *T {
	return (*T)(c.system().Scene().Transient.Get(c.runtime().Dispatcher, reflect.TypeFor[T]()))
}

// Errors of a system's calls, for use with errors.Is.
var (
	// ErrCache means that a type cannot be a cache.
	ErrCache = errors.New("bad cache")
	// ErrOption means that an option's argument is out of range, or does not suit the event.
	ErrOption = errors.New("bad option")
	// ErrRendering means that a Render handler tried to change the simulation.
	ErrRendering = ecs.ErrRendering
	// ErrLocal means that a local system tried to change the simulation.
	ErrLocal = ecs.ErrLocal
	// ErrParallel means that a function passed to [Cache.Parallel] used more than it may.
	ErrParallel = dispatch.ErrParallel
)

var errNoScene = errors.New("an installed system has no scene")
