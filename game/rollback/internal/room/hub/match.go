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

// match orders a room's inputs. This file takes them in and forwards them, and seating.go starts and ends the streams.
//
// Every join and leave is at a tick after confirmed, and a client confirms no tick beyond the hub's,
// so nothing that a peer has confirmed can change.
type match struct {
	members  *[]*member
	tickRate int
	waitFor  int
	timeout  time.Duration

	started bool
	logs    wire.Logs
	rosters [wire.MaxPlayers]wire.Roster
	// active holds the seats whose newest span is open.
	active wire.Seats
	// confirmed is the newest tick that every active seat has input for. The logs and rosters hold everything after oldest.
	confirmed, oldest uint64
	checkedAt         time.Duration
	packet            wire.Packet // reused for each one that is sent
}

// receive takes in a member's packet, and forwards any new input.
func (m *match) receive(from *member, p *wire.Packet, now time.Duration) *wire.Refusal {
	if p.Confirmed > m.confirmed {
		return wire.Refuse(wire.Violation, "tick %d is not confirmed", p.Confirmed)
	}
	for i := range p.Segments {
		if s := &p.Segments[i]; !from.seats.Has(s.Seat) {
			return wire.Refuse(wire.Violation, "input for player %d, who is not on this peer", s.Seat+1)
		} else if s.Last > m.confirmed+wire.MaxAhead {
			return wire.Refuse(wire.OverLimit, "input for tick %d, more than %d past the confirmed tick %d", s.Last, wire.MaxAhead, m.confirmed)
		}
	}
	l := from.link
	from.confirmed = max(from.confirmed, p.Confirmed)
	l.Acknowledge(p)
	if p.HasStamp {
		l.stampOffset, l.hasStamp = time.Duration(p.Stamp)*time.Millisecond-now, true
	}
	fresh := false
	if m.playing(from) { // Otherwise any input was on its way when the streams ended.
		for i := range p.Segments {
			log := &m.logs[p.Segments[i].Seat]
			before := log.Last()
			log.Merge(&p.Segments[i])
			fresh = fresh || log.Last() > before
		}
		from.seating.supplied = from.seating.supplied || fresh
		// A joiner's clock counts only once it has caught up, which it shows by supplying input.
		if p.HasClock && from.seating.supplied {
			confirmed := float64(m.confirmed)
			l.clock.Report(min(max(p.ClockTick(), confirmed-wire.MaxAhead), confirmed+wire.MaxAhead), now, m.tickRate)
		}
	}
	if fresh {
		m.confirm()
		m.forward(from, now)
	}
	if now-l.sentAt >= replyAfter {
		m.sendPacket(from, now)
	}
	return nil
}

func (m *match) playing(who *member) bool { return who.seats&m.active != 0 }

// lastInputs returns the least and the greatest of the last ticks of some seats' logs.
func (m *match) lastInputs(seats wire.Seats) (least, greatest uint64) {
	least = wire.Open
	for seat := range seats.All() {
		last := m.logs[seat].Last()
		least, greatest = min(least, last), max(greatest, last)
	}
	return least, greatest
}

// confirm advances the confirmed tick. With nobody playing, it goes as far as the last leave.
func (m *match) confirm() {
	if m.active == 0 {
		for _, roster := range m.rosters {
			m.confirmed = max(m.confirmed, roster.Newest().End)
		}
		return
	}
	m.confirmed, _ = m.lastInputs(m.active)
}

// forward sends a packet to everybody but the member whose input has arrived.
func (m *match) forward(from *member, now time.Duration) {
	for _, to := range *m.members {
		if to != from && to.link != nil && (m.playing(to) || now-to.link.sentAt >= spectatorInterval) {
			m.sendPacket(to, now)
		}
	}
}

func (m *match) sendPacket(to *member, now time.Duration) {
	l, p := to.link, &m.packet
	*p = wire.Packet{
		Confirmed: m.confirmed, Changes: l.changes, Acked: to.seats & m.active, Segments: p.Segments,
		HasStamp: l.hasStamp, Stamp: wire.StampOf(now + l.stampOffset),
	}
	for seat := range p.Acked.All() {
		p.Acks[seat] = m.logs[seat].Ack()
	}
	sum, count := 0.0, 0
	for _, other := range *m.members {
		if other == to || !m.playing(other) {
			continue
		}
		if tick, ok := other.link.clock.At(now, m.tickRate); ok {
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
func (m *match) canResumeFrom(tick uint64) bool { return tick >= m.oldest && tick <= m.confirmed }

// sendHistory sends a new connection the joins, leaves and inputs after a tick.
func (m *match) sendHistory(l *link, after uint64) {
	for seat, roster := range m.rosters {
		var change wire.RosterChange
		for _, span := range roster.From(after + 1) {
			change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: span})
		}
		l.sendChange(&change)
	}
	l.Restart(wire.AllSeats, after)
	l.SendReliably(wire.AllSeats)
}

func (l *link) sendChange(change *wire.RosterChange) {
	if len(change.Spans) > 0 {
		l.Send(change)
		l.changes++
	}
}

// trim forgets the history that every member has confirmed, and any that is over the limits.
func (m *match) trim() {
	needed := m.confirmed
	for _, member := range *m.members {
		needed = min(needed, member.confirmed)
	}
	m.oldest = max(m.oldest, needed, m.confirmed-min(m.confirmed, maxHistory))
	if m.logs.SizeAfter(m.oldest)-m.logs.SizeAfter(m.confirmed) > maxHistoryBytes {
		m.oldest = m.confirmed
	}
	// A slow reader's inputs move to its connection's queue, which has a limit of its own.
	for _, member := range *m.members {
		for seat := range (wire.AllSeats &^ (member.seats & m.active)).All() {
			if member.link != nil && member.link.Delivered(seat) < m.oldest {
				member.link.SendReliably(1 << seat)
			}
		}
	}
	for seat := range m.logs {
		m.logs[seat].Trim(m.oldest)
		m.rosters[seat].Trim(m.oldest)
	}
}
