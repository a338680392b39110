package hub

import (
	"cmp"
	"slices"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

const (
	// maxAttempts is how many donors, or how many times the same one, may fail before a joiner is refused.
	maxAttempts = 8
	// requestInterval is the least time between asking one member for states for joiners. Encoding a state takes a game
	// some time, so a spectator that joined again and again could otherwise slow it down.
	requestInterval = 250 * time.Millisecond
)

// transfers passes states from donors to receivers. It keeps none of the bytes: a donor may send only
// [wire.MaxWindow] more than the receiver has acknowledged, and those wait in the receiver's connection.
type transfers struct {
	members *[]*member
	config  *Config
	list    []*transfer // at most one for each receiver, and all receivers are connected
	lastID  uint64
}

// transfer is one state on its way. Each attempt has a new request ID, so what a failed donor sends later is ignored.
type transfer struct {
	request           wire.Request
	donor, receiver   *member // donor is nil between attempts
	size, sent, acked int     // size is 0 until the donor's offer
	progressAt        time.Duration
	attempts          int
}

// donorRecord is how a member has done as a donor.
type donorRecord struct {
	failures  int
	notBefore time.Duration
}

// startJoin gets a joiner a state from which the inputs that it is being sent go on.
func (ts *transfers) startJoin(receiver *member, now time.Duration) {
	t := &transfer{request: wire.Request{Tick: receiver.confirmed}, receiver: receiver}
	ts.list = append(ts.list, t)
	ts.askBestDonor(t, now)
}

// startExact gets a member another's state at the tick of a desync.
func (ts *transfers) startExact(donor, receiver *member, tick uint64, now time.Duration) {
	t := &transfer{request: wire.Request{Tick: tick, Exact: true}, receiver: receiver}
	ts.list = append(ts.list, t)
	if donor.link == nil {
		ts.fail(t)
	} else {
		ts.ask(t, donor, now)
	}
}

// askBestDonor prefers the member that has failed least, and then the one that was asked longest ago.
// If that member was asked too recently, or none is connected, a later check tries again.
//
// A spectator is asked only when no player has the state. A false state would give the joiner
// a desync with the other players, and a spectator must not be able to end their match.
func (ts *transfers) askBestDonor(t *transfer, now time.Duration) {
	playersOnly := slices.ContainsFunc(*ts.members, func(m *member) bool { return m.seats != 0 && m.hasValidState() })
	var best *member
	for _, m := range *ts.members {
		if m.link == nil || !m.hasValidState() || playersOnly && m.seats == 0 {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(m.donor.failures, best.donor.failures), cmp.Compare(m.donor.notBefore, best.donor.notBefore)) < 0 {
			best = m
		}
	}
	if best != nil && now >= best.donor.notBefore {
		best.donor.notBefore = now + requestInterval
		ts.ask(t, best, now)
	}
}

func (ts *transfers) ask(t *transfer, donor *member, now time.Duration) {
	ts.lastID++
	t.request.ID, t.donor, t.progressAt = ts.lastID, donor, now
	t.size, t.sent, t.acked = 0, 0, 0
	t.attempts++
	donor.link.Send(&t.request)
}

func (ts *transfers) find(id uint64) *transfer {
	for _, t := range ts.list {
		if t.donor != nil && t.request.ID == id {
			return t
		}
	}
	return nil
}

func (ts *transfers) offer(from *member, offer *wire.Offer, confirmed uint64, now time.Duration) {
	t := ts.find(offer.ID)
	switch {
	case t == nil || t.donor != from || t.size != 0:
	case offer.Size == 0 || offer.Size > ts.config.MaxState || !t.request.Allows(offer.Tick, confirmed):
		ts.fail(t)
	default:
		t.size, t.progressAt = offer.Size, now
		t.receiver.link.Send(offer)
	}
}

func (ts *transfers) chunk(from *member, chunk *wire.Chunk, now time.Duration) *wire.Refusal {
	t, n := ts.find(chunk.ID), len(chunk.Data)
	switch {
	case t == nil || t.donor != from:
	case n == 0 || n != min(wire.ChunkSize, t.size-t.sent) || t.sent+n-t.acked > wire.MaxWindow:
		return wire.Refuse(wire.Violation, "a chunk of the wrong size, or one beyond the window")
	default:
		t.sent, t.progressAt = t.sent+n, now
		t.receiver.link.Send(chunk)
	}
	return nil
}

func (ts *transfers) acknowledge(from *member, ack *wire.ChunkAck, now time.Duration) *wire.Refusal {
	t := ts.find(ack.ID)
	switch {
	case t == nil || t.receiver != from:
	case ack.Received > t.sent || ack.Received < min(t.acked+wire.ChunkSize, max(t.size, 1)):
		return wire.Refuse(wire.Violation, "an acknowledgement of %d bytes, of which %d were sent and %d acknowledged", ack.Received, t.sent, t.acked)
	default:
		t.acked, t.progressAt = ack.Received, now
		if t.donor.link != nil {
			t.donor.link.Send(ack)
		}
		if t.acked == t.size {
			from.hasState = true
			ts.remove(t)
		}
	}
	return nil
}

// fail ends an attempt that the donor did not complete. A joiner's transfer waits for another attempt.
func (ts *transfers) fail(t *transfer) {
	// The state at a desync's tick may have expired, which says nothing about the member as a donor for joiners.
	if t.donor != nil && !t.request.Exact {
		t.donor.donor.failures++
	}
	t.cancel()
	if t.request.Exact {
		t.receiver.link.Send(&wire.Offer{Tick: t.request.Tick})
		ts.remove(t)
	}
}

func (t *transfer) cancel() {
	if t.donor != nil && t.donor.link != nil {
		t.donor.link.Send(&wire.Cancel{ID: t.request.ID})
	}
	t.donor = nil
}

func (ts *transfers) remove(t *transfer) {
	ts.list = slices.DeleteFunc(ts.list, func(other *transfer) bool { return other == t })
}

// abandon ends the transfers to a member that has lost its connection, and those that it had not finished sending.
func (ts *transfers) abandon(m *member) {
	for _, t := range slices.Backward(ts.list) {
		if t.receiver == m {
			t.cancel()
			ts.remove(t)
		} else if t.donor == m && (t.size == 0 || t.sent < t.size) {
			ts.fail(t)
		}
	}
}

// check ends attempts that have stalled, and starts new ones. It stops at the first receiver that the room must disconnect:
// with a refusal if there is no state for it, and without one if it is idle, since it may yet come back.
func (ts *transfers) check(now time.Duration) (*member, *wire.Refusal) {
	for _, t := range slices.Backward(ts.list) {
		stalled := now - t.progressAt
		switch {
		case t.donor != nil && t.sent > t.acked:
			if stalled > ts.config.idleTimeout() {
				return t.receiver, nil
			}
		case t.donor != nil:
			if stalled > ts.config.Timeout {
				ts.fail(t)
			}
		case t.attempts >= maxAttempts:
			return t.receiver, wire.Refuse(wire.NoState, "%d attempts failed; a state may have at most %d bytes", maxAttempts, ts.config.MaxState)
		case !slices.ContainsFunc(*ts.members, (*member).hasValidState):
			return t.receiver, wire.Refuse(wire.NoState, "everybody who had it has left or desynced")
		default:
			ts.askBestDonor(t, now)
		}
	}
	return nil, nil
}
