package game

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Snapshot is a copy, in memory, of all the state of one game: entities and
// their registrations, resources, scenes with their systems and state, the
// waiting events that handlers posted, the tick and the random generator. Events
// posted from outside, key bindings, the engine's pause and speed, and
// subscribers that belong to no scene are not part of it.
type Snapshot struct {
	game   *Game
	tick   uint64
	world  ecs.Snapshot
	scenes schedule.Snapshot
	posted named.Posted
}

// Tick returns the number of ticks that the game had run.
func (s *Snapshot) Tick() uint64 { return s.tick }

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
func (g *Game) SnapshotInto(s *Snapshot) (err error) {
	if err := g.idle("taking a snapshot"); err != nil {
		return err
	}
	if s == nil {
		return fmt.Errorf("%w: the snapshot is nil", ErrArgument)
	}
	if failure := g.Err(); failure != nil && s.game != nil {
		return fmt.Errorf("a game that has failed cannot overwrite a snapshot: %w", failure)
	}
	defer func() { // a value may have been written so that it contains itself
		if r := recover(); r != nil {
			if err, _ = r.(error); !errors.Is(err, schema.ErrTooDeep) {
				panic(r)
			}
		}
	}()
	if err := cmp.Or(g.host.Copyable(), g.world.Copyable()); err != nil {
		return err
	}
	s.game = nil // a panic below leaves one that Restore refuses
	g.world.Save(&s.world)
	g.host.Save(&s.scenes)
	s.game, s.tick, s.posted = g, g.engine.ticks, g.host.Bus.Posted()
	return nil
}

// Restore returns the game, between ticks, to one of its own snapshots, which
// can be used again. With the same input it then has the same future. It clears
// any failure, and publishes system.Restored and nothing else. Events that were
// posted from outside the game are input, and go on waiting; see [eventbus.Post].
//
// Every cache's Changed then yields everything. The simulation must therefore
// not depend on how much Changed yields, as by drawing a number for each batch.
func (g *Game) Restore(s *Snapshot) error {
	if err := g.idle("restoring"); err != nil {
		return err
	}
	if g.config.err != nil {
		return g.Err()
	}
	if s == nil || s.game != g {
		return fmt.Errorf("%w: the snapshot is not a complete one of this game", ErrArgument)
	}
	g.become(s)
	eventbus.Publish(g.bus, system.Restored{})
	return g.hub.Err()
}

// become replaces the game's state, and tells nobody.
func (g *Game) become(s *Snapshot) {
	g.host.Restore(&s.scenes)
	g.world.Restore(&s.world)
	g.host.Bus.SetPosted(s.posted)
	g.engine.ticks, g.host.Builtin.Ticks = s.tick, s.tick
	g.hub.ClearFailure()
	g.propagate()
}

func (g *Game) idle(doing string) error {
	if g.betweenTicks() {
		return nil
	}
	return fmt.Errorf("%s: %w: from a handler, ask for it with Do", doing, ErrBusy)
}

// Hash returns a digest of all that a snapshot holds, apart from subscriptions and fields tagged
// `entity:"shared"` or `entity:"unhashed"`. The second tag is for a field that is copied and saved
// like any other, but shows in the hash through its effects; on a blank field it covers a whole resource. Between ticks, games in the same state
// have the same hash in every process and on every platform.
func (g *Game) Hash() uint64 {
	var h schema.Hasher
	g.hashInto(&h)
	g.host.Bus.HashPosted(&h)
	return h.Sum()
}

// hashInto feeds all the state except the posted events.
func (g *Game) hashInto(h *schema.Hasher) {
	h.Uint64(g.engine.ticks)
	h.Uint64(uint64(g.engine.rate))
	g.world.Hash(h)
	g.host.HashInto(h)
}
