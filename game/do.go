package game

import (
	"fmt"

	"github.com/diorama/diorama/eventbus"
)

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
	g.stopped.Store(true)
	g.wakeUp()
}

// TakeStop reports whether a Stop is waiting, and uses it up as Start would. A loop around Frame asks before each frame.
func (g *Game) TakeStop() bool { return g.stopped.Swap(false) }

// Do has the game's goroutine call f between ticks, also while the engine is
// paused or the game has failed. It returns at once. Any goroutine may call it,
// and so may a handler that needs to take or restore a snapshot.
//
// If [MaxCalls] are waiting already, f is refused: once those have run, the game fails with eventbus.ErrFull.
func (g *Game) Do(f func()) {
	if f != nil {
		g.state.Calls.Add(f, MaxCalls)
		g.wakeUp()
	}
}

// runCalls runs the functions that have been given to Do.
func (g *Game) runCalls() {
	calls, refused := g.state.Calls.Take()
	for _, f := range calls {
		g.runtime.Dispatcher.Guard(f)
	}
	if refused > 0 {
		g.runtime.Dispatcher.Report(&Failure{Err: fmt.Errorf("%w: Do holds at most %d functions, and refused %d more", eventbus.ErrFull, MaxCalls, refused)})
	}
}
