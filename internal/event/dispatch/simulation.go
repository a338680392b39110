package dispatch

import "github.com/diorama/diorama/internal/base/goroutine"

// A game's dispatcher knows which goroutine, if any, is running the simulation: a whole tick or, between
// ticks, one outermost handler. An event that this goroutine posts is part of the game's state, and goes
// into snapshots and the hash. An event that any other code posts is input.

// BeginTick marks the calling goroutine as running the simulation, until EndRun.
func (d *Dispatcher) BeginTick() { d.simulator = goroutine.Current() }

// BeginRender marks the handlers that run until EndRun as not part of the simulation.
func (d *Dispatcher) BeginRender() { d.simulator = goroutine.Nobody }

// EndRun undoes BeginTick or BeginRender.
func (d *Dispatcher) EndRun() { d.simulator = goroutine.Unset }

// InSimulation reports whether the calling goroutine is running the simulation. Any goroutine may call it.
//
// The read races with the game's writes on purpose, because atomic writes would triple the cost of
// a Publish between ticks. A racing read of one word yields some value that was written, and only the
// caller itself writes, and later clears, its own ID. So the answer is always right.
//
//go:norace
//go:noinline
func (d *Dispatcher) InSimulation() bool {
	simulator := d.simulator
	return simulator != goroutine.Unset && simulator == goroutine.Current()
}
