package game

import (
	"context"
	"fmt"
	"time"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/system"
)

// Step runs exactly so many ticks, with no clock and no Render, even while the engine is paused.
func (g *Game) Step(ticks int) error {
	if ticks < 0 {
		return fmt.Errorf("%w: cannot step %d ticks", ErrArgument, ticks)
	}
	if err := g.begin(); err != nil {
		return err
	}
	defer g.end()
	g.runInbox()
	for ; ticks > 0 && g.hub.Err() == nil; ticks-- {
		g.tick()
	}
	return g.hub.Err()
}

// Frame runs the ticks that are due after so much time, and then publishes one
// Render. After a stall it catches up by at most 8 ticks, or 133 ms of them above 60 Hz.
func (g *Game) Frame(elapsed time.Duration) error {
	if elapsed < 0 {
		return fmt.Errorf("%w: a frame cannot take %v", ErrArgument, elapsed)
	}
	if err := g.begin(); err != nil {
		return err
	}
	defer g.end()
	g.frame(elapsed, false)
	return g.hub.Err()
}

// Start runs the game by the clock, with a frame for each tick, and sleeps in
// between. It returns nil after Stop, the context's error once that is done, or the game's failure.
func (g *Game) Start(ctx context.Context) error {
	if err := g.begin(); err != nil {
		return err
	}
	defer g.end()
	defer g.inbox.stopped.Store(false)
	last := time.Now()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for g.hub.Err() == nil && !g.inbox.stopped.Load() && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-g.inbox.wake:
			g.runInbox()
		case <-timer.C:
			now := time.Now()
			g.frame(now.Sub(last), true)
			last = now
			timer.Reset(g.engine.untilFrame() - time.Since(now))
		}
	}
	g.runInbox() // what was asked for before Stop
	if g.hub.Err() != nil || g.inbox.stopped.Load() {
		return g.hub.Err()
	}
	return ctx.Err()
}

func (g *Game) begin() error {
	if g.running || !g.betweenTicks() {
		return fmt.Errorf("%w: it cannot be run from a handler, a loop over a cache or Do", ErrBusy)
	}
	g.running = true
	g.hub.EpochStep = ecs.EpochStep
	return nil
}

func (g *Game) end() {
	g.running, g.host.InTick = false, false
	g.world.SetRendering(false)
	g.hub.EndRun()
	g.hub.Epoch += ecs.EpochStep
	g.hub.EpochStep = 0
}

func (g *Game) betweenTicks() bool { return !g.hub.Parallel() && g.world.Idle() && !g.host.InTick }

func (g *Game) frame(elapsed time.Duration, stoppable bool) {
	g.runInbox()
	if g.hub.Err() != nil {
		return
	}
	for g.engine.advance(elapsed); g.hub.Err() == nil && g.engine.takeDue(); {
		if g.tick(); stoppable && g.inbox.stopped.Load() {
			g.engine.dropOwed()
		}
	}
	g.propagate()
	g.world.SetRendering(true)
	m := g.host.Meter()
	m.Begin(meter.Frame)
	g.hub.BeginRender()
	g.engine.draw()
	g.hub.EndRun()
	m.End()
	g.world.SetRendering(false)
}

func (g *Game) tick() {
	m := g.host.Meter()
	m.Begin(meter.Tick)
	g.propagate() // so that a tick starts the same whether or not a frame came before it
	if w := g.link.Watcher; w != nil {
		w.Before()
	}
	g.host.InTick = true
	g.hub.BeginTick()
	g.engine.ticks++
	g.host.CountTick()
	g.engine.began.Publish(system.Began{Tick: g.engine.ticks})
	if w := g.link.Watcher; w != nil {
		w.Delivering()
	}
	if g.hub.Err() == nil && g.bus.Deliver() == nil {
		g.engine.compute()
	}
	g.host.InTick = false
	g.host.ApplyChanges()
	g.hub.EndRun()
	g.propagate()
	m.End()
	if w := g.link.Watcher; w != nil {
		w.After()
	}
	g.runInbox()
}

// propagate starts a new epoch, since the passes run only when no pointer is still valid.
func (g *Game) propagate() {
	g.hub.Epoch += ecs.EpochStep
	g.world.Auditor().VerifyAll()
	g.propagator.Flat()
	g.propagator.Trees()
}
