package rollback

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/save"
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

// desyncSeconds is the longest that a match goes on after a desync, for the peers to exchange their states.
const desyncSeconds = 10

// desyncExchange swaps states with the peer whose hash differed, lists the differences, and then ends the match.
type desyncExchange struct {
	match  *Match
	checks *checks

	desync   *Desync
	ownState []byte // a save of the desync's tick, or nil
	compared bool   // the other peer's state has arrived, or will not
	waited   int    // ticks of the clock since the desync was found
	quiet    int    // ticks of the clock since this peer last had a state to wait for or to send
}

// sendState gives another peer the state at the tick of its desync. Sending none declines.
func (x *desyncExchange) sendState(w room.StateWanted) {
	state := x.ownState
	if x.desync == nil || x.desync.Tick != w.Tick {
		state = x.checks.saveAt(w.Tick)
	}
	x.match.client.SendState(w.Request, w.Tick, state)
}

// found notes a desync. The match plays on for now, or the other peers would stall before they hear of it.
func (x *desyncExchange) found(e room.Desync) {
	if x.desync == nil {
		x.ownState = x.checks.saveAt(e.Tick)
		x.desync = &Desync{Tick: e.Tick, Players: slices.Clone(e.OtherPlayers)}
	}
}

// compare fills in the desync's differences from the other peer's save, which may be missing or damaged.
func (x *desyncExchange) compare(other []byte) {
	if x.desync != nil && !x.compared {
		x.compared = true
		x.desync.Differences, _ = save.DiffSaves(bytes.NewReader(x.ownState), bytes.NewReader(other))
	}
}

// outcome is called for each tick of the clock. It returns the desync once the match should end with it, and otherwise nil.
// A host waits a second longer than its own exchange, since its hub carries those of the other peers.
func (x *desyncExchange) outcome() error {
	if x.desync == nil {
		return nil
	}
	m, linger := x.match, 0
	if m.hub != nil {
		linger = m.state.TickRate
	}
	x.waited++
	if x.quiet++; !x.compared || m.client.Sending() {
		x.quiet = 0
	}
	if x.quiet > linger || x.waited > desyncSeconds*m.state.TickRate || m.client.Err() != nil {
		return x.desync
	}
	return nil
}
