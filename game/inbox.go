package game

import (
	"sync"
	"sync/atomic"
)

// inbox is the part of a game that other goroutines reach.
type inbox struct {
	stopped atomic.Bool
	waiting atomic.Bool // calls is not empty
	wake    chan struct{}
	mu      sync.Mutex
	calls   []func()
}

func (b *inbox) ring() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Stop makes Start return after the tick in progress, or at once if it is yet to be called. Any goroutine may call it.
func (g *Game) Stop() {
	g.inbox.stopped.Store(true)
	g.inbox.ring()
}

// TakeStop reports whether a Stop is waiting, and uses it up as Start would. A loop around Frame asks before each frame.
func (g *Game) TakeStop() bool { return g.inbox.stopped.Swap(false) }

// Do has the game's goroutine call f between ticks, also while the engine is
// paused or the game has failed. It returns at once. Any goroutine may call it,
// and so may a handler that needs to take or restore a snapshot.
func (g *Game) Do(f func()) {
	if f == nil {
		return
	}
	b := &g.inbox
	b.mu.Lock()
	b.calls = append(b.calls, f)
	b.waiting.Store(true)
	b.mu.Unlock()
	b.ring()
}

func (g *Game) runInbox() {
	if !g.inbox.waiting.Load() {
		return
	}
	for _, f := range g.inbox.take() {
		g.hub.Guard(f)
	}
}

func (b *inbox) take() []func() {
	b.mu.Lock()
	defer b.mu.Unlock()
	calls := b.calls
	b.calls = nil
	b.waiting.Store(false)
	return calls
}
