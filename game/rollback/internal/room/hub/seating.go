package hub

import (
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// maxPenalty is the most timeouts that a member who keeps holding up the room waits before it plays again.
const maxPenalty = 6

// seating is what decides when a member's streams start and end.
type seating struct {
	// request is the member's Ready, until it is granted, which is not before notBefore.
	request   *wire.Ready
	notBefore time.Duration
	// supplied is whether any input has arrived since the streams started.
	supplied bool
	// heldUp is for how long the room has waited for this member alone, or for it and others, on the way to the tick due.
	due    uint64
	heldUp time.Duration
	// timeouts counts the times that the member lost its seats by holding up the room.
	timeouts int
}

func (m *match) ready(from *member, request *wire.Ready, now time.Duration) *wire.Refusal {
	if from.seats == 0 || !from.hasState || m.playing(from) {
		return wire.Refuse(wire.Violation, "ready, from a peer that has no players, has no state, or is playing")
	}
	from.seating.request = request
	m.seatReady(now)
	return nil
}

// seatReady starts the streams of the members that are ready, once enough players are.
func (m *match) seatReady(now time.Duration) {
	players := 0
	for _, member := range *m.members {
		if member.seating.request != nil {
			players += member.seats.Count()
		}
	}
	if players == 0 || !m.started && players < m.waitFor {
		return
	}
	var change wire.RosterChange
	for _, member := range *m.members {
		if member.seating.request != nil && now >= member.seating.notBefore {
			m.seat(member, &change)
		}
	}
	if len(change.Spans) > 0 {
		m.started = true
		m.announce(&change, now)
	}
}

func (m *match) seat(who *member, change *wire.RosterChange) {
	start := m.confirmed + 1
	if m.started {
		request := who.seating.request
		if m.active != 0 {
			_, newest := m.lastInputs(m.active)
			start = min(newest+1+request.Lead, m.confirmed+wire.MaxAhead)
		}
		start = max(start, min(request.From, m.confirmed+wire.MaxAhead+1))
		for seat := range who.seats.All() {
			start = max(start, m.logs[seat].Last()+1, m.rosters[seat].Newest().End+1)
		}
	}
	for seat := range who.seats.All() {
		m.logs[seat].Pad(start - 1)
		change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: wire.Span{Start: start, End: wire.Open}})
	}
	// From now on the member writes these seats' logs itself, so it needs any inputs of their previous holders first.
	who.link.SendReliably(who.seats)
	m.active |= who.seats
	who.seating = seating{timeouts: who.seating.timeouts}
}

// unseat withdraws a member's Ready, and ends each of its streams after the last input that has arrived.
func (m *match) unseat(who *member, now time.Duration) {
	if who.seating.request = nil; !m.playing(who) {
		return
	}
	var change wire.RosterChange
	for seat := range who.seats.All() {
		last := m.logs[seat].Last()
		m.logs[seat].Truncate(last) // This forgets any gap.
		change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: wire.Span{Start: m.rosters[seat].Newest().Start, End: last + 1}})
		if who.link != nil {
			who.link.Restart(1<<seat, last)
			who.link.clock = wire.RemoteClock{}
		}
	}
	m.active &^= who.seats
	m.announce(&change, now)
}

// announce applies a change to the rosters, and tells everybody.
func (m *match) announce(change *wire.RosterChange, now time.Duration) {
	for _, s := range change.Spans {
		m.rosters[s.Seat].Apply(s.Span, m.confirmed)
	}
	m.confirm()
	for _, member := range *m.members {
		if member.link != nil {
			member.link.sendChange(change)
			m.sendPacket(member, now)
		}
	}
}

// check ends the streams of members that are silent or hold up the room, and does the match's other periodic work.
func (m *match) check(now time.Duration) {
	// A long interval means that the hub itself was not running, which is no peer's fault.
	elapsed := min(now-m.checkedAt, 2*checkInterval)
	m.checkedAt = now
	for _, member := range *m.members {
		if m.playing(member) && (m.holdsUp(member, elapsed) || now-member.link.heardAt > m.timeout) {
			s := &member.seating
			s.notBefore = now + time.Duration(min(s.timeouts, maxPenalty))*m.timeout
			s.timeouts++
			m.unseat(member, now)
			elapsed = 0 // Whoever is last now was waiting too.
		}
	}
	m.seatReady(now)
	m.trim()
}

// holdsUp reports whether the room has waited for a member for longer than the timeout.
//
// The member must reach the newest input of any other peer within the timeout, or else advance at a quarter of the tick rate.
// The second rule keeps a peer that sends far ahead from having the honest ones dropped. Time counts only while
// the member is last, so the peers that have stalled behind it are not blamed.
func (m *match) holdsUp(who *member, elapsed time.Duration) bool {
	s := &who.seating
	last, _ := m.lastInputs(who.seats)
	if last >= s.due {
		_, newest := m.lastInputs(m.active)
		s.due, s.heldUp = min(newest, last+1+uint64(wire.Ticks(m.timeout, m.tickRate)/4)), 0
	}
	if last == m.confirmed && last < s.due {
		s.heldUp += elapsed
	}
	return s.heldUp > m.timeout
}
