// Package rewind keeps a game's latest moments, so that a player can go back through them.
//
//	history, err := rewind.New(g, 300) // five seconds, at a mark for each tick
//
// After each tick, call [History.Mark], or [History.Back] while the player holds the key.
// Both work between ticks, so a system asks for them through the game's Do.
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

// History holds the moments of one game that were marked last. It belongs to the game's goroutine, and is
// not game state. A load, or a restore that is not its own, empties it: those moments led somewhere else.
type History struct {
	game      *game.Game
	ring      []*game.Snapshot // one more than it holds, so that a mark that fails overwrites none
	next      int              // where the next mark goes
	count     int
	restoring bool
}

// New returns an empty history that holds up to so many moments.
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

// clearOnRestore holds the history weakly, so that the game does not keep the moments of one that has been dropped.
func clearOnRestore(bus *eventbus.Bus, history weak.Pointer[History]) {
	var sub eventbus.Subscription
	sub = eventbus.Subscribe(bus, func(system.Restored) {
		if h := history.Value(); h == nil {
			sub.Cancel()
		} else if !h.restoring {
			h.Clear()
		}
	})
}

// Len returns the number of moments that it holds.
func (h *History) Len() int { return h.count }

// Clear forgets them all.
func (h *History) Clear() { h.count = 0 }

// Mark adds the present, and forgets the oldest moment if there is no room.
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
// What the players hold stays held, as with [input.Keep]. An empty history does nothing.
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
