package game

import (
	"context"
	"fmt"
	"time"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/system"
)

// Step runs exactly the given number of ticks, with no clock and no Render, even while the engine is paused.
func (g *Game) Step(ticks int) error {
	if ticks < 0 {
		return fmt.Errorf("%w: cannot step %d ticks", ErrArgument, ticks)
	}
	if err := g.beginRun(); err != nil {
		return err
	}
	defer g.endRun()
	g.runCalls()
	for ; ticks > 0 && g.Err() == nil; ticks-- {
		g.tick()
	}
	return g.Err()
}

// Frame runs the ticks that are due once elapsed has passed, and then publishes one
// Render. After a stall it catches up by at most 8 ticks, or 133 ms of them above 60 Hz.
func (g *Game) Frame(elapsed time.Duration) error {
	if elapsed < 0 {
		return fmt.Errorf("%w: a frame cannot take %v", ErrArgument, elapsed)
	}
	if err := g.beginRun(); err != nil {
		return err
	}
	defer g.endRun()
	g.frame(elapsed, false)
	return g.Err()
}

// Start runs the game by the clock, with a frame for each tick, and sleeps in
// between. It returns nil after Stop, the context's error once that is done, or the game's failure.
func (g *Game) Start(ctx context.Context) error {
	if err := g.beginRun(); err != nil {
		return err
	}
	defer g.endRun()
	defer g.stopped.Store(false)
	last := time.Now()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for g.Err() == nil && !g.stopped.Load() && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-g.wake:
			g.runCalls()
		case <-timer.C:
			now := time.Now()
			g.frame(now.Sub(last), true)
			last = now
			timer.Reset(g.engine.timeToNextFrame() - time.Since(now))
		}
	}
	g.runCalls() // what was asked for before Stop
	if g.Err() != nil || g.stopped.Load() {
		return g.Err()
	}
	return ctx.Err()
}

// beginRun starts a call of Step, Frame or Start.
func (g *Game) beginRun() error {
	if g.running || !g.runtime.BetweenTicks() {
		return fmt.Errorf("%w: it cannot be run from a handler, a loop over a cache or Do", ErrBusy)
	}
	g.running = true
	g.runtime.Dispatcher.EpochStep = ecs.EpochStep // each outermost handler now gets an epoch of its own, for change tracking
	return nil
}

// endRun is deferred, so that it also cleans up after a panic or a runtime.Goexit in the middle of a tick or a frame.
func (g *Game) endRun() {
	r, d := g.runtime, g.runtime.Dispatcher
	g.running, r.InTick = false, false
	r.World.SetRendering(false)
	d.EndRun()
	d.Epoch += ecs.EpochStep
	d.EpochStep = 0
}

// frame runs the ticks that are due, and publishes Render. With obeyStop, a call of Stop skips the remaining ticks.
func (g *Game) frame(elapsed time.Duration, obeyStop bool) {
	r := g.runtime
	g.runCalls()
	if g.Err() != nil {
		return
	}
	for g.engine.advance(elapsed); g.Err() == nil && g.engine.takeDueTick(); {
		if g.tick(); obeyStop && g.stopped.Load() {
			g.engine.dropDueTicks()
		}
	}
	r.Propagate()
	r.World.SetRendering(true)
	m := r.Meter()
	m.Begin(meter.Frame)
	r.Dispatcher.BeginRender()
	g.engine.publishRender()
	r.Dispatcher.EndRun()
	m.End()
	r.World.SetRendering(false)
}

// tick publishes Began, the posted events and Computation, applies the scene changes that
// their handlers asked for, and then runs the functions given to Do.
func (g *Game) tick() {
	r := g.runtime
	m := r.Meter()
	m.Begin(meter.Tick)
	r.Propagate() // so that a tick starts the same whether or not a frame came before it
	if w := g.state.Watcher; w != nil {
		w.Before()
	}
	r.InTick = true
	r.Dispatcher.BeginTick()
	r.CountTick()
	g.engine.began.Publish(system.Began{Tick: g.engine.Tick()})
	if w := g.state.Watcher; w != nil {
		w.Delivering()
	}
	if g.Err() == nil && g.EventBus().Deliver() == nil {
		g.engine.publishComputation()
	}
	r.InTick = false
	r.Changes.Drain()
	r.Dispatcher.EndRun()
	r.Propagate()
	m.End()
	if w := g.state.Watcher; w != nil {
		w.After()
	}
	g.runCalls()
}
