package rollback

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/schedule"
)

// Desync is the error of a match in which two peers had different states after the same confirmed tick.
type Desync struct {
	// Tick is the first tick at which the peers compared their hashes and found them different; see [CheckEvery].
	Tick uint64
	// Players are those of the other peer.
	Players []int
	// Differences lists what differed after that tick. Side A is this peer.
	// It is empty if either peer no longer had that state, or the other left before sending it.
	Differences []save.Difference
}

func (d *Desync) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "desync at tick %d: the state here differs from that of player", d.Tick)
	for i, player := range d.Players {
		fmt.Fprintf(&b, "%s %d", strings.Repeat(",", min(i, 1)), player)
	}
	for _, difference := range d.Differences {
		b.WriteString("\n\t" + difference.String())
	}
	return b.String()
}

const (
	// checkpointSeconds is for how long the state of a checked tick is kept, in case another peer's hash differs.
	checkpointSeconds = 4
	// desyncSeconds is the longest that a match goes on after a desync, for the peers to exchange their states.
	desyncSeconds = 10
)

// checks reports the hashes of confirmed ticks to the room and to [Match.HashAt], and explains a desync.
type checks struct {
	match    *Match
	timeline *timeline

	requests    map[uint64][]func(uint64) // of HashAt, by tick
	checkpoints []*schedule.Snapshot      // of the latest ticks whose hashes were reported, oldest first

	desync   *Desync
	ownState []byte // a save of the desync's tick, or nil
	compared bool   // the other peer's state has arrived, or will not
	waited   int    // ticks of the clock since the desync was found
	quiet    int    // ticks of the clock since this peer last had a state to wait for or to send
}

func (c *checks) isChecked(tick uint64) bool { return tick%uint64(c.match.config.checkEvery) == 0 }
func (c *checks) needsHash(tick uint64) bool { return c.isChecked(tick) || c.requests[tick] != nil }

// request has report called with the hash of a tick. If that tick has run already, it runs again to be hashed.
func (c *checks) request(tick uint64, report func(uint64)) {
	if c.requests == nil {
		c.requests = map[uint64][]func(uint64){}
	}
	c.requests[tick] = append(c.requests[tick], report)
	c.timeline.invalidate(tick)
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
		c.timeline.recycle(s)
		return
	}
	c.checkpoints = append(c.checkpoints, s)
	if len(c.checkpoints) > max(checkpointSeconds*c.match.state.TickRate/c.match.config.checkEvery, 2) {
		c.timeline.recycle(c.checkpoints[0])
		c.checkpoints = slices.Delete(c.checkpoints, 0, 1)
	}
}

// saveAt returns a save of a tick whose hash was reported, or nil if its state is gone or cannot be saved.
func (c *checks) saveAt(tick uint64) (file []byte) {
	if c.desync != nil && c.desync.Tick == tick {
		return c.ownState
	}
	if !c.timeline.started() {
		return nil
	}
	for _, s := range append([]*schedule.Snapshot{c.timeline.ticks[0].snapshot}, c.checkpoints...) {
		if s.Tick() == tick {
			c.timeline.visit(s, func() { file, _ = saveGame(c.match.game, []save.Option{save.SkipLate()}) })
			break
		}
	}
	return file
}

// sendState gives another peer the state at the tick of its desync. Sending none declines.
func (c *checks) sendState(w room.StateWanted) {
	c.match.client.SendState(w.Request, w.Tick, c.saveAt(w.Tick))
}

// found notes a desync. The match plays on for now, or the other peers would stall before they hear of it.
func (c *checks) found(e room.Desync) {
	if c.desync == nil {
		c.ownState = c.saveAt(e.Tick)
		c.desync = &Desync{Tick: e.Tick, Players: slices.Clone(e.OtherPlayers)}
	}
}

// compare fills in the desync's differences from the other peer's save, which may be missing or damaged.
func (c *checks) compare(other []byte) {
	if c.desync != nil && !c.compared {
		c.compared = true
		c.desync.Differences, _ = save.DiffSaves(bytes.NewReader(c.ownState), bytes.NewReader(other))
	}
}

// outcome is called for each tick of the clock. It returns the desync once the match should end with it, and otherwise nil.
// A host waits a second longer than its own exchange, since its hub carries those of the other peers.
func (c *checks) outcome() error {
	if c.desync == nil {
		return nil
	}
	m, linger := c.match, 0
	if m.server != nil {
		linger = m.state.TickRate
	}
	c.waited++
	if c.quiet++; !c.compared || m.client.Sending() {
		c.quiet = 0
	}
	if c.quiet > linger || c.waited > desyncSeconds*m.state.TickRate || m.client.Err() != nil {
		return c.desync
	}
	return nil
}
