package game

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/system"
)

// Step runs exactly the given number of ticks, with no clock and no Render, even while the engine is paused.
func (g *Game) Step(ticks int) error {
	if ticks < 0 {
		return fmt.Errorf("%w: cannot step %d ticks", ErrArgument, ticks)
	}
	g = g.owner()
	return g.run(func() {
		g.runCalls()
		g.state.Clock.Frame = 0
		for ; ticks > 0 && g.Err() == nil; ticks-- {
			g.tick()
		}
	})
}

// Frame runs the ticks that are due once elapsed has passed, and then publishes one
// Render. After a stall it catches up by at most 8 ticks, or 133 ms of them above 60 Hz.
func (g *Game) Frame(elapsed time.Duration) error {
	if elapsed < 0 {
		return fmt.Errorf("%w: a frame cannot take %v", ErrArgument, elapsed)
	}
	g = g.owner()
	return g.run(func() { g.frame(elapsed, false) })
}

// Start runs the game by the clock, with a frame for each tick, and sleeps in
// between. It returns nil after Stop, the context's error once that is done, or the game's failure.
func (g *Game) Start(ctx context.Context) error {
	g = g.owner()
	var stopped bool
	err := g.run(func() { stopped = g.runByClock(ctx) })
	if err != nil || stopped {
		return err
	}
	return ctx.Err()
}

// runByClock is Start's loop. It reports whether Stop ended it.
func (g *Game) runByClock(ctx context.Context) (stopped bool) {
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
	if g.state.Settings.Flush() != nil {
		g.runCalls() // the report of that failure
	}
	return g.stopped.Load()
}

// run calls the loop of Step, Frame or Start unless the game is busy, and returns the game's failure.
func (g *Game) run(loop func()) error {
	if g.running || !g.runtime.BetweenTicks() || g.local != nil && !g.local.runtime.BetweenTicks() {
		return fmt.Errorf("%w: it cannot be run from a handler, a loop over a cache or Do", ErrBusy)
	}
	g.setRunning(true)
	defer g.setRunning(false) // which also cleans up after a panic or a runtime.Goexit in the middle of a tick or a frame
	loop()
	return g.Err()
}

// setRunning marks the start and the end of Step, Frame or Start, in the game and its local game.
func (g *Game) setRunning(on bool) {
	r, d := g.runtime, g.runtime.Dispatcher
	if g.running = on; on {
		d.EpochStep = ecs.EpochStep // each outermost handler now gets an epoch of its own, for change tracking
	} else {
		r.InTick = false
		_ = r.World.Freeze(nil)
		d.EndRun()
		d.Epoch += ecs.EpochStep
		d.EpochStep = 0
	}
	if g.local != nil {
		g.local.setRunning(on)
	}
}

// frame runs the ticks that are due, and publishes Render. With obeyStop, a call of Stop skips the remaining ticks.
func (g *Game) frame(elapsed time.Duration, obeyStop bool) {
	g.runCalls()
	if g.Err() != nil {
		return
	}
	g.state.Clock.Frame = g.engine.frames + 1
	for g.engine.advance(elapsed); g.Err() == nil && g.engine.takeDueTick(); {
		if g.tick(); obeyStop && g.stopped.Load() {
			g.engine.dropDueTicks()
		}
	}
	if g.syncLocal() != nil {
		return
	}
	alpha := g.engine.alpha()
	simulated := alpha
	if g.stalled { // the latest tick's motion has been shown already
		simulated = 1
	}
	if g.render(simulated); g.local != nil && g.Err() == nil {
		g.localTurn(func() { g.local.render(alpha) })
	}
}

// render publishes Render.
func (g *Game) render(alpha float32) {
	r := g.runtime
	r.Propagate()
	_ = r.World.Freeze(ecs.ErrRendering)
	m := r.Meter()
	m.Begin(meter.Frame)
	r.Dispatcher.BeginRender()
	g.engine.publishRender(alpha)
	r.Dispatcher.EndRun()
	m.End()
	_ = r.World.Freeze(nil)
}

// tick handles one tick of the clock: it advances the simulation and any local game, and then runs the functions given to Do.
func (g *Game) tick() {
	if g.local == nil && !g.runtime.HasLocalHalves {
		g.advance()
	} else if g.syncLocal() == nil {
		g.tickWithLocal()
	}
	g.runCalls()
}

// advance runs the simulation's next tick or, in a match, whichever ticks the match decides on.
func (g *Game) advance() {
	if d := g.state.Driver; d != nil {
		before := g.engine.Tick()
		d.Advance()
		g.stalled = g.engine.Tick() <= before
	} else {
		g.stalled = false
		g.runTick()
	}
}

// runTick publishes Began, the posted events and Computation, and applies the scene changes that their handlers asked for.
func (g *Game) runTick() {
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
	r.Dispatcher.Journal.BeginTick(r.Global.Ticks)
	g.engine.began.Publish(system.Began{Tick: r.Global.Ticks})
	if w := g.state.Watcher; w != nil {
		w.Delivering()
	}
	if g.Err() == nil && g.EventBus().Deliver() == nil {
		g.engine.computation.Publish(system.Computation{Tick: r.Global.Ticks, Delta: 1 / float32(g.engine.rate)})
	}
	r.InTick = false
	r.Changes.Drain()
	r.Dispatcher.Journal.EndTick()
	r.Dispatcher.EndRun()
	r.Propagate()
	m.End()
	if w := g.state.Watcher; w != nil {
		w.After()
	}
}

// MaxCalls is how many functions may wait in [Game.Do].
const MaxCalls = 1 << 20

// wakeUp ends Start's sleep, or its next one.
func (g *Game) wakeUp() {
	select {
	case g.wake <- struct{}{}:
	default:
	}
}

// Stop makes Start return after the tick in progress, or at once if it is yet to be called. Any goroutine may call it.
func (g *Game) Stop() {
	g.owner().stopped.Store(true)
	g.owner().wakeUp()
}

// TakeStop reports whether a Stop is waiting, and uses it up as Start would. A loop around Frame asks before each frame.
func (g *Game) TakeStop() bool { return g.owner().stopped.Swap(false) }

// Do has the game's goroutine call f between ticks, also while the engine is
// paused or the game has failed. It returns at once. Any goroutine may call it,
// and so may a handler that needs to take or restore a snapshot.
//
// If [MaxCalls] are waiting already, f is refused: once those have run, the game fails with eventbus.ErrFull.
//
// A handler's call is not repeated when its tick is rolled back and run again, as in an online match.
func (g *Game) Do(f func()) {
	g = g.owner()
	switch d := g.runtime.Dispatcher; {
	case f == nil:
	case d.InSimulation() && d.Journal.On():
		g.doOnce(doCall{reflect.ValueOf(f).Pointer(), f})
	default:
		g.queueCall(doCall{f: f})
	}
}

// doCall is a call of Do, as an event for the journal, which tells calls apart by the address of the function's code.
type doCall struct {
	code uintptr
	f    func()
}

func (g *Game) queueCall(c doCall) {
	g.state.Calls.Add(c.f, MaxCalls)
	g.wakeUp()
}

// runCalls runs the functions that have been given to Do.
func (g *Game) runCalls() {
	if !g.state.Calls.Pending() {
		return
	}
	calls, refused := g.state.Calls.Take()
	for _, f := range calls {
		g.runtime.Dispatcher.Guard(f)
	}
	if refused > 0 {
		g.runtime.Dispatcher.Report(&Failure{Err: fmt.Errorf("%w: Do holds at most %d functions, and refused %d more", eventbus.ErrFull, MaxCalls, refused)})
	}
}
