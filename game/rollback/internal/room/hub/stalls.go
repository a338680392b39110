package hub

import (
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

const (
	// maxSlowdown is how many times slower than the tick rate a member may advance while the others wait for it.
	maxSlowdown = 4
	// maxPenalty is the longest that a dropped player waits before it plays again, in timeouts.
	maxPenalty = 6
	// forgiveAfter is how many timeouts must pass for one of a seat's drops to be forgotten.
	forgiveAfter = 2 * maxPenalty
)

// stall measures for how long the other players have waited for a member's input.
//
// The member is given a target: the newest tick that any player has sent. When it gets there, it is given the next.
type stall struct {
	// from is the member's last tick when its target was set.
	from, target uint64
	// waited is for how long the room has waited for the member to reach the present target.
	waited time.Duration
	// debt is the wait for earlier targets, less what their ticks would have taken at the slowest allowed speed.
	debt time.Duration
}

func (s *stall) total() time.Duration { return s.debt + s.waited }

// roundTripAllowance is the longest wait for one target that adds no debt: two seconds by default. In lockstep on
// a slow link, an honest peer advances only a few ticks in each round trip, which can be far below the allowed speed.
func (q *inputSequencer) roundTripAllowance() time.Duration { return q.timeout * 2 / 5 }

// stalls reports whether a member has fallen more than the timeout behind the slowest allowed speed.
// Time counts only while the member is last and another is ahead, so nobody is blamed when all are equally slow.
func (q *inputSequencer) stalls(who *member, elapsed time.Duration) bool {
	s := &who.seating.stall
	last, _ := q.lastInputs(who.seats)
	if last >= s.target {
		if s.waited > q.roundTripAllowance() {
			s.debt += s.waited
		}
		earned := time.Duration(last-s.from) * maxSlowdown * time.Second / time.Duration(q.tickRate)
		// The cap on the target keeps a peer that sends far ahead from having the honest ones dropped.
		_, newest := q.lastInputs(q.active)
		target := min(newest, last+1+uint64(wire.Ticks(q.timeout, q.tickRate)/maxSlowdown))
		*s = stall{from: last, target: target, debt: max(s.debt-earned, 0)}
	}
	if last == q.confirmed && last < s.target {
		s.waited += elapsed
	}
	return s.total() > q.timeout
}

// penalty delays the next start of a seat whose players have stalled the room. It belongs to the seat,
// because a peer can leave and join again as a new member.
type penalty struct {
	// drops counts the recent times that the seat's player left after stalling the room.
	drops            int
	droppedAt, until time.Duration
}

// penalise makes some seats wait one timeout for each of their earlier drops.
func (q *inputSequencer) penalise(seats wire.Seats, now time.Duration) {
	for seat := range seats.All() {
		p := &q.penalties[seat]
		earlier := max(p.drops-int((now-p.droppedAt)/(forgiveAfter*q.timeout)), 0)
		*p = penalty{drops: min(earlier+1, maxPenalty), droppedAt: now, until: now + time.Duration(earlier)*q.timeout}
	}
}

// penalised reports whether any of some seats must still wait.
func (q *inputSequencer) penalised(seats wire.Seats, now time.Duration) bool {
	for seat := range seats.All() {
		if now < q.penalties[seat].until {
			return true
		}
	}
	return false
}
