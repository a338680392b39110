package game

import (
	"fmt"

	"github.com/diorama/diorama/internal/schedule"
)

// Snapshot is a copy, in memory, of all the state of one game: entities and
// their registrations, resources, scenes with their systems and state, the
// waiting events that handlers posted, the tick and the random generator. Events
// posted from outside, key bindings, the engine's pause and speed, and
// subscribers that belong to no scene are not part of it.
type Snapshot schedule.Snapshot

// Tick returns the number of ticks that the game had run.
func (s *Snapshot) Tick() uint64 { return s.internal().Tick() }

func (s *Snapshot) internal() *schedule.Snapshot { return (*schedule.Snapshot)(s) }

// Snapshot copies the game's state, between ticks.
func (g *Game) Snapshot() (*Snapshot, error) {
	s := new(Snapshot)
	if err := g.SnapshotInto(s); err != nil {
		return nil, err
	}
	return s, nil
}

// SnapshotInto is Snapshot that overwrites an earlier or a zero one, and reuses its memory.
// A game that has failed may be halfway through a tick, so it overwrites no earlier one, and returns its failure.
func (g *Game) SnapshotInto(s *Snapshot) error {
	switch err := g.state.CheckIdle("taking a snapshot"); {
	case err != nil:
		return err
	case s == nil:
		return fmt.Errorf("%w: the snapshot is nil", ErrArgument)
	case g.Err() != nil && s.internal().Source() != nil:
		return fmt.Errorf("a game that has failed cannot overwrite a snapshot: %w", g.Err())
	}
	return g.runtime.SnapshotInto(s.internal())
}

// Restore returns the game, between ticks, to one of its own snapshots, which
// can be used again. With the same input it then has the same future. It clears
// any failure, and publishes system.Restored and nothing else. Events that were
// posted from outside the game are input, and go on waiting; see [eventbus.Post].
//
// Every cache's Changed then yields everything, unless its system calls DiffRestore. The simulation must therefore
// not depend on how much Changed yields, as by drawing a number for each batch.
func (g *Game) Restore(s *Snapshot) error {
	if err := g.state.CheckReplaceable("restoring"); err != nil {
		return err
	}
	if s == nil || s.internal().Source() != g.runtime {
		return fmt.Errorf("%w: the snapshot is not a complete one of this game", ErrArgument)
	}
	g.runtime.Restore(s.internal())
	return g.state.AnnounceLoad()
}

// Hash returns a digest of all that a snapshot holds, apart from subscriptions and fields tagged
// `entity:"shared"` or `entity:"unhashed"`. The second tag is for a field that is copied and saved
// like any other, but shows in the hash through its effects; on a blank field it covers a whole resource. Between ticks, games in the same state
// have the same hash in every process and on every platform.
func (g *Game) Hash() uint64 { return g.runtime.Hash() }
