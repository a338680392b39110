package rollback

import (
	"strconv"
	"time"

	"github.com/diorama/diorama/system/input"
)

// Status is where a peer stands in its match.
type Status uint8

// The statuses. The local game ticks in all of them.
const (
	// Connecting lasts until the host or relay has answered and, for a joiner, the match's state has arrived.
	Connecting Status = iota
	// Waiting lasts until enough players are there; see [WaitFor]. The simulation stands still.
	Waiting
	// CatchingUp follows a join or a rejoin. It runs several ticks in each frame, and then waits for
	// the tick on which this machine's players join. Their input does not count yet.
	CatchingUp
	// Playing is the usual status, for a spectator too.
	Playing
	// Stalled means that the simulation has stood still for a tenth of a second, waiting for a peer's input.
	Stalled
	// Reconnecting follows a dropped connection. This machine's players leave, and join again under the same numbers.
	Reconnecting
	// Ended is final. [Match.Err] says why.
	Ended
)

func (s Status) String() string {
	names := [...]string{"connecting", "waiting", "catching up", "playing", "stalled", "reconnecting", "ended"}
	if int(s) < len(names) {
		return names[s]
	}
	return "status " + strconv.Itoa(int(s))
}

// StatusChanged is published on the local game's bus for each new [Status] of a match.
type StatusChanged struct {
	Status Status
	Err    error // with Ended, what [Match.Err] returns
}

// Confirmed is published on the local game's bus for each tick that is confirmed, in order.
// The ticks before a state that this peer received, at a join or a rejoin, are left out.
type Confirmed struct {
	Tick uint64
	// Input is what the tick got, which is the same on every peer. Its Data is valid only until the handler returns.
	Input input.Frame
}

// Stats describes how well a match is going. The counts are totals since it began.
type Stats struct {
	// Confirmed is the latest tick that has run with every player's real input.
	Confirmed uint64
	// Ping is the round-trip time to the host or relay. It is about zero for the host.
	Ping time.Duration
	// Ahead is by how many ticks this peer's clock leads the other players'. The match keeps it near zero.
	Ahead float64
	// Rollbacks counts the restores, and Resimulated the ticks that they ran again.
	Rollbacks, Resimulated uint64
	// Stalls counts the ticks of the clock in which the simulation waited for a peer's input.
	Stalls uint64
}
