package hub

import (
	"cmp"
	"slices"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// maxHashes is how many of a member's reports the room remembers.
const maxHashes = 256

// hashHistory is the hashes that a member has reported since it got its state.
type hashHistory struct {
	reports []wire.Hash // by rising tick
	// desynced is set once the member has been told of a desync. Its hashes stay wrong, so it is not told again.
	desynced bool
}

// compareHashes records a report, and tells each member whose hash differs from that of a member with players.
func compareHashes(from *member, report wire.Hash, t *transfers, now time.Duration) {
	h := &from.hashes
	if n := len(h.reports); n > 0 && report.Tick <= h.reports[n-1].Tick {
		return
	} else if n == maxHashes {
		h.reports = slices.Delete(h.reports, 0, 1)
	}
	h.reports = append(h.reports, report)

	tell := func(who, other *member) {
		if who.link != nil && who.hasState && !who.hashes.desynced && other.seats != 0 {
			who.hashes.desynced = true
			who.link.Send(&wire.Desync{Tick: report.Tick, Other: other.seats})
			t.startExact(other, who, report.Tick, now)
		}
	}
	for _, other := range *t.members {
		i, found := slices.BinarySearchFunc(other.hashes.reports, report.Tick, func(h wire.Hash, tick uint64) int { return cmp.Compare(h.Tick, tick) })
		if found && other.hashes.reports[i].Hash != report.Hash {
			tell(from, other)
			tell(other, from)
		}
	}
}
