package rollback

import (
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/schedule"
)

// checkpointSeconds is for how long the state of a checked tick is kept, in case another peer's hash differs.
const checkpointSeconds = 4

// checks reports the hashes of confirmed ticks to the room and to [Match.HashAt].
// It keeps the states of the reported ticks, with which [desyncExchange] explains a desync.
type checks struct {
	match   *Match
	history *snapshotHistory

	requests    map[uint64][]func(uint64) // of HashAt, by tick
	checkpoints []*schedule.Snapshot      // of the latest ticks whose hashes were reported, oldest first
}

func (c *checks) isChecked(tick uint64) bool { return tick%uint64(c.match.config.checkEvery) == 0 }
func (c *checks) needsHash(tick uint64) bool { return c.isChecked(tick) || c.requests[tick] != nil }

// request has report called with the hash of a tick. If that tick has run already, it runs again to be hashed.
func (c *checks) request(tick uint64, report func(uint64)) {
	if c.requests == nil {
		c.requests = map[uint64][]func(uint64){}
	}
	c.requests[tick] = append(c.requests[tick], report)
	c.history.invalidate(tick)
}

// confirm passes on the hash of a tick that has been confirmed, if anybody wants it.
func (c *checks) confirm(tick, hash uint64) {
	if c.isChecked(tick) {
		c.match.client.ReportHash(tick, hash)
	}
	for _, report := range c.requests[tick] {
		c.match.state.Calls.Add(func() { report(hash) }, game.MaxCalls)
	}
	delete(c.requests, tick)
}

// retire takes a snapshot that no rollback needs any more, or nil. It keeps those of checked ticks for a while.
func (c *checks) retire(s *schedule.Snapshot) {
	if s == nil || !c.isChecked(s.Tick()) {
		c.history.recycle(s)
		return
	}
	c.checkpoints = append(c.checkpoints, s)
	if len(c.checkpoints) > max(checkpointSeconds*c.match.state.TickRate/c.match.config.checkEvery, 2) {
		c.history.recycle(c.checkpoints[0])
		c.checkpoints = slices.Delete(c.checkpoints, 0, 1)
	}
}

// saveAt returns a save of a tick whose hash was reported, or nil if its state is gone or cannot be saved.
func (c *checks) saveAt(tick uint64) (file []byte) {
	if !c.history.started() {
		return nil
	}
	for _, s := range append([]*schedule.Snapshot{c.history.ticks[0].snapshot}, c.checkpoints...) {
		if s.Tick() == tick {
			c.history.withSnapshot(s, func() { file, _ = saveGame(c.match.game, []save.Option{save.SkipLate()}) })
			break
		}
	}
	return file
}
