package system

import (
	"fmt"

	"github.com/diorama/diorama/internal/schedule"
)

// System is a named set of handlers and caches. Setup runs once for each scene that it is added to.
type System interface {
	Name() string
	Setup(*Context) error
}

// Began is published as each tick begins, before posted events and Computation.
// It is for systems that keep time, so that all else in a tick sees the same time.
type Began struct {
	Tick uint64 // that of the Computation to come
}

// Computation is published once a tick, at a fixed rate.
type Computation struct {
	Tick  uint64  // 1 for a game's first
	Delta float32 // the length of a tick in seconds
}

// Render is published once a frame, after the ticks that were due. Its handlers
// must not change the simulation.
type Render struct {
	Frame uint64  // 1 for a game's first
	Alpha float32 // how far the clock is into the next tick, from 0 to 1; in the simulation it stays at 1 while a match waits
}

// Restored is published after a game's state is replaced. Every system hears
// it, even one that is disabled or in an inactive scene. OnEnter and OnLeave do
// not run for a restore.
type Restored struct {
	// Rollback is true if the ticks that were undone are about to be run again, as in an online match.
	// What the player sees and hears should then carry on, where after a load it starts afresh.
	Rollback bool
}

// funcSystem is the System that New returns.
type funcSystem struct {
	name  string
	setup func(*Context) error
}

func (s funcSystem) Name() string { return s.name }

func (s funcSystem) Setup(c *Context) error {
	if s.setup == nil {
		return fmt.Errorf("its function: %w", schedule.ErrInvalid)
	}
	return s.setup(c)
}

// New returns a system that setup defines. It can be added to any number of scenes and games.
func New(name string, setup func(*Context) error) System { return newFuncSystem(name, setup) }

// newFuncSystem is never inlined, so that a function which returns New(name, func...) is too costly to be inlined either.
// When Go inlines such a function it copies its closures, but does not inline the calls
// inside the copies. A loop over a cache in the system's handler would then allocate on every tick.
//
//go:noinline
func newFuncSystem(name string, setup func(*Context) error) System { return funcSystem{name, setup} }

// Each returns a system with one cache, which calls run for each batch on every tick.
func Each[V any](name string, run func(Computation, V)) System {
	if run == nil {
		return New(name, nil)
	}
	return New(name, func(c *Context) error {
		cache := NewCache[V](c)
		On(c, func(e Computation) {
			for batch := range cache.Batches() {
				run(e, batch)
			}
		})
		return nil
	})
}
