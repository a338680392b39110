package dispatch

import "github.com/diorama/diorama/internal/base/goroutine"

// A game's hub knows which goroutine, if any, is running the simulation: a whole tick or, between
// ticks, one outermost handler. What that goroutine posts is state, and what others post is input.

// BeginTick marks the caller as running the simulation, until EndRun.
func (h *Dispatcher) BeginTick() { h.simulator = goroutine.Current() }

// BeginRender says that the handlers which run until EndRun are not part of the simulation.
func (h *Dispatcher) BeginRender() { h.simulator = goroutine.Nobody }

// EndRun undoes BeginTick or BeginRender.
func (h *Dispatcher) EndRun() { h.simulator = goroutine.Unset }

// InSimulation reports whether the caller is running the simulation. Any goroutine may call it.
//
// The read races with the game's writes on purpose, because atomic writes would triple the cost of
// a publication between ticks. A racing read of one word yields some value that was written, and
// only the caller itself writes, and later clears, its own ID. So the answer is always right.
//
//go:norace
//go:noinline
func (h *Dispatcher) InSimulation() bool {
	simulator := h.simulator
	return simulator != goroutine.Unset && simulator == goroutine.Current()
}
