// Package rewind keeps a ring of a game's latest snapshots, called moments, so that a player can go back in time.
//
//	history, err := rewind.New(g, 300) // five seconds, at a mark for each tick
//
// After each tick, call [History.Mark], or [History.Back] while the player holds the key.
// Both work between ticks, so a system calls them through the game's Do.
//
// # Cost
//
// Each moment is a snapshot of the whole game, so in a large world mark every second or third tick.
package rewind

import (
	"fmt"
	"weak"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// MaxMoments is the most moments that a history can be asked to hold.
const MaxMoments = 1_000_000

// History holds the most recently marked moments of one game. Use it on the game's goroutine. It is not game state.
// A load, or a restore other than its own [History.Back], empties it, since its moments are no longer that game's past.
// A rollback, as in a sync test, does not.
type History struct {
	game      *game.Game
	ring      []*game.Snapshot // has a spare slot, so that a Mark that fails overwrites no moment
	next      int              // the slot for the next Mark
	count     int              // how many slots before next hold moments
	restoring bool             // Back is running, so the Restored event is the history's own
}

// New returns an empty history that holds at most the given number of moments.
func New(g *game.Game, moments int) (*History, error) {
	if g == nil {
		return nil, fmt.Errorf("rewind: %w: the game is nil", game.ErrArgument)
	}
	if moments < 1 || moments > MaxMoments {
		return nil, fmt.Errorf("rewind: %w: a history of %d moments, and it must hold from 1 to %d", game.ErrArgument, moments, MaxMoments)
	}
	h := &History{game: g, ring: make([]*game.Snapshot, moments+1)}
	clearOnRestore(g.EventBus(), weak.Make(h))
	return h, nil
}

// clearOnRestore empties the history whenever something else restores the game. The pointer is
// weak so that the subscription does not keep a dropped history's snapshots alive.
func clearOnRestore(bus *eventbus.Bus, history weak.Pointer[History]) {
	var sub eventbus.Subscription
	sub = eventbus.Subscribe(bus, func(e system.Restored) {
		if h := history.Value(); h == nil {
			sub.Cancel()
		} else if !h.restoring && !e.Rollback {
			h.Clear()
		}
	})
}

// Len returns the number of moments in the history.
func (h *History) Len() int { return h.count }

// Clear forgets every moment.
func (h *History) Clear() { h.count = 0 }

// Mark adds a snapshot of the game as it is now, and forgets the oldest moment if there is no room.
// A game that has failed may be halfway through a tick, so Mark returns its failure and adds nothing.
func (h *History) Mark() error {
	if err := h.game.Err(); err != nil {
		return fmt.Errorf("rewind: cannot mark a game that has failed: %w", err)
	}
	if h.ring[h.next] == nil {
		h.ring[h.next] = new(game.Snapshot)
	}
	if err := h.game.SnapshotInto(h.ring[h.next]); err != nil {
		return err
	}
	h.next, h.count = (h.next+1)%len(h.ring), min(h.count+1, len(h.ring)-1)
	return nil
}

// Back forgets the latest n moments, but never the oldest, and restores the game to the latest that is left.
// Controls that the players are holding stay held, as with [input.Keep]. An empty history does nothing.
func (h *History) Back(n int) error {
	if n < 0 {
		return fmt.Errorf("rewind: %w: cannot go back %d moments", game.ErrArgument, n)
	}
	if h.count == 0 {
		return nil
	}
	n = min(n, h.count-1)
	latest := (h.next - 1 - n + len(h.ring)) % len(h.ring)
	h.restoring = true
	defer func() { h.restoring = false }()
	if err := input.Keep(h.game.World(), func() error { return h.game.Restore(h.ring[latest]) }); err != nil {
		return err
	}
	h.next, h.count = (latest+1)%len(h.ring), h.count-n
	return nil
}
