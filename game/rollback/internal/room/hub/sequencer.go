package hub

import (
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

const (
	// maxHistory and maxHistoryBytes bound the confirmed inputs that a room keeps, in ticks and in bytes, for a peer that rejoins.
	// A peer that missed more gets a state.
	maxHistory, maxHistoryBytes = 2048, 256 << 10
	// replyAfter is how long a peer must have been sent nothing for its packet to get a reply of its own.
	// In steady play the acknowledgement rides on the other peers' inputs.
	replyAfter = 75 * time.Millisecond
	// spectatorInterval is the least time between packets to a peer that is not playing, whose delay holds up nobody.
	spectatorInterval = 30 * time.Millisecond
	// resendAfter is longer than a client's time between packets, so that forwarding one seat does not repeat all the others.
	resendAfter = 60 * time.Millisecond
)

// inputSequencer orders a room's inputs. This file takes them in and forwards them,
// seating.go starts and ends the players' input streams, and stalls.go drops the players who stall the others.
//
// Every join and leave is at a tick after confirmed, and a client confirms no tick beyond the hub's,
// so nothing that a peer has confirmed can change.
type inputSequencer struct {
	members  *[]*member
	tickRate int
	waitFor  int
	timeout  time.Duration

	started bool
	logs    wire.Logs
	spans   [wire.MaxPlayers]wire.SpanList
	// active holds the seats whose newest span is open.
	active wire.Seats
	// confirmed is the newest tick that every active seat has input for. The logs and spans hold everything after oldest.
	confirmed, oldest uint64
	penalties         [wire.MaxPlayers]penalty
	packet            wire.Packet // reused for each one that is sent
}

// receive takes in a member's packet, and forwards any new input.
func (q *inputSequencer) receive(from *member, p *wire.Packet, now time.Duration) *wire.Refusal {
	if p.Confirmed > q.confirmed {
		return wire.Refuse(wire.Violation, "tick %d is not confirmed", p.Confirmed)
	}
	for i := range p.Segments {
		if s := &p.Segments[i]; !from.seats.Has(s.Seat) {
			return wire.Refuse(wire.Violation, "input for player %d, who is not on this peer", s.Seat+1)
		} else if s.Last > q.confirmed+wire.MaxAhead {
			return wire.Refuse(wire.OverLimit, "input for tick %d, more than %d past the confirmed tick %d", s.Last, wire.MaxAhead, q.confirmed)
		}
	}
	l := from.link
	from.confirmed = max(from.confirmed, p.Confirmed)
	l.Acknowledge(p)
	if p.HasStamp {
		l.stampOffset, l.hasStamp = time.Duration(p.Stamp)*time.Millisecond-now, true
	}
	fresh := false
	if q.playing(from) { // Otherwise any input was on its way when the streams ended.
		for i := range p.Segments {
			log := &q.logs[p.Segments[i].Seat]
			before := log.Last()
			log.Merge(&p.Segments[i])
			fresh = fresh || log.Last() > before
		}
		from.seating.supplied = from.seating.supplied || fresh
		// A joiner's clock counts only once it has caught up, which it shows by supplying input.
		if p.HasClock && from.seating.supplied {
			confirmed := float64(q.confirmed)
			l.clock.Report(min(max(p.ClockTick(), confirmed-wire.MaxAhead), confirmed+wire.MaxAhead), now, q.tickRate)
		}
	}
	if fresh {
		q.confirm()
		q.forward(from, now)
	}
	if now-l.sentAt >= replyAfter {
		q.sendPacket(from, now)
	}
	return nil
}

func (q *inputSequencer) playing(who *member) bool { return who.seats&q.active != 0 }

// lastInputs returns the least and the greatest of the last ticks of some seats' logs.
func (q *inputSequencer) lastInputs(seats wire.Seats) (least, greatest uint64) {
	least = wire.Open
	for seat := range seats.All() {
		last := q.logs[seat].Last()
		least, greatest = min(least, last), max(greatest, last)
	}
	return least, greatest
}

// confirm advances the confirmed tick. With nobody playing, it goes as far as the last leave.
func (q *inputSequencer) confirm() {
	if q.active == 0 {
		for _, spans := range q.spans {
			q.confirmed = max(q.confirmed, spans.Newest().End)
		}
		return
	}
	q.confirmed, _ = q.lastInputs(q.active)
}

// forward sends a packet to everybody but the member whose input has arrived.
func (q *inputSequencer) forward(from *member, now time.Duration) {
	for _, to := range *q.members {
		if to != from && to.link != nil && (q.playing(to) || now-to.link.sentAt >= spectatorInterval) {
			q.sendPacket(to, now)
		}
	}
}

func (q *inputSequencer) sendPacket(to *member, now time.Duration) {
	l, p := to.link, &q.packet
	*p = wire.Packet{
		Confirmed: q.confirmed, Changes: l.changes, Acked: to.seats & q.active, Segments: p.Segments,
		HasStamp: l.hasStamp, Stamp: wire.StampOf(now + l.stampOffset),
	}
	for seat := range p.Acked.All() {
		p.Acks[seat] = q.logs[seat].Ack()
	}
	sum, count := 0.0, 0
	for _, other := range *q.members {
		if other == to || !q.playing(other) {
			continue
		}
		if tick, ok := other.link.clock.At(now, q.tickRate); ok {
			sum, count = sum+tick, count+1
		}
	}
	if count > 0 {
		p.SetClock(sum / float64(count))
	}
	l.SendPacket(p, wire.AllSeats&^p.Acked, now)
	l.sentAt = now
}

// canResumeFrom reports whether the room still has everything after a tick.
func (q *inputSequencer) canResumeFrom(tick uint64) bool {
	return tick >= q.oldest && tick <= q.confirmed
}

// sendHistory sends a new connection the joins, leaves and inputs after a tick.
func (q *inputSequencer) sendHistory(l *link, after uint64) {
	for seat, spans := range q.spans {
		var change wire.SpanChange
		for _, span := range spans.From(after + 1) {
			change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: span})
		}
		l.sendChange(&change)
	}
	l.Restart(wire.AllSeats, after)
	l.SendReliably(wire.AllSeats)
}

func (l *link) sendChange(change *wire.SpanChange) {
	if len(change.Spans) > 0 {
		l.Send(change)
		l.changes++
	}
}

// trim forgets the history that every member has confirmed, and any that is over the limits.
func (q *inputSequencer) trim() {
	needed := q.confirmed
	for _, member := range *q.members {
		needed = min(needed, member.confirmed)
	}
	q.oldest = max(q.oldest, needed, q.confirmed-min(q.confirmed, maxHistory))
	if q.logs.SizeAfter(q.oldest)-q.logs.SizeAfter(q.confirmed) > maxHistoryBytes {
		q.oldest = q.confirmed
	}
	// A slow reader's inputs move to its connection's queue, which has a limit of its own.
	for _, member := range *q.members {
		for seat := range (wire.AllSeats &^ (member.seats & q.active)).All() {
			if member.link != nil && member.link.Delivered(seat) < q.oldest {
				member.link.SendReliably(1 << seat)
			}
		}
	}
	for seat := range q.logs {
		q.logs[seat].Trim(q.oldest)
		q.spans[seat].Trim(q.oldest)
	}
}
