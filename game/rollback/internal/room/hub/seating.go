package hub

import (
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// seating is what decides when a member's input streams start and end.
type seating struct {
	// request is the member's Ready message, until the member is given a start tick.
	request *wire.Ready
	// supplied is whether any input has arrived since the streams started.
	supplied bool
	stall    stall
}

func (q *inputSequencer) ready(from *member, request *wire.Ready, now time.Duration) *wire.Refusal {
	if from.seats == 0 || !from.hasState || q.playing(from) {
		return wire.Refuse(wire.Violation, "ready, from a peer that has no players, has no state, or is playing")
	}
	from.seating.request = request
	q.seatReady(now)
	return nil
}

// seatReady starts the streams of the members that are ready, once enough players are.
func (q *inputSequencer) seatReady(now time.Duration) {
	players := 0
	for _, member := range *q.members {
		if member.seating.request != nil {
			players += member.seats.Count()
		}
	}
	if players == 0 || !q.started && players < q.waitFor {
		return
	}
	var change wire.SpanChange
	for _, member := range *q.members {
		if member.seating.request != nil && !q.penalised(member.seats, now) {
			q.seat(member, &change)
		}
	}
	if len(change.Spans) > 0 {
		q.started = true
		q.announce(&change, now)
	}
}

func (q *inputSequencer) seat(who *member, change *wire.SpanChange) {
	start := q.confirmed + 1
	if q.started {
		request := who.seating.request
		if q.active != 0 {
			_, newest := q.lastInputs(q.active)
			start = min(newest+1+request.Lead, q.confirmed+wire.MaxAhead)
		}
		start = max(start, min(request.From, q.confirmed+wire.MaxAhead+1))
		for seat := range who.seats.All() {
			start = max(start, q.logs[seat].Last()+1, q.spans[seat].Newest().End+1)
		}
	}
	for seat := range who.seats.All() {
		q.logs[seat].Pad(start - 1)
		change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: wire.Span{Start: start, End: wire.Open}})
	}
	// From now on the member writes these seats' logs itself, so it needs any inputs of their previous holders first.
	who.link.SendReliably(who.seats)
	q.active |= who.seats
	who.seating = seating{stall: stall{from: start - 1}}
}

// unseat withdraws a member's Ready, and ends each of its streams after the last input that has arrived.
func (q *inputSequencer) unseat(who *member, now time.Duration) {
	if who.seating.request = nil; !q.playing(who) {
		return
	}
	// This also covers a member that disconnects or leaves just before it would have been dropped.
	if who.seating.stall.total() > q.roundTripAllowance() {
		q.penalise(who.seats, now)
	}
	var change wire.SpanChange
	for seat := range who.seats.All() {
		last := q.logs[seat].Last()
		q.logs[seat].Truncate(last) // This forgets any gap.
		change.Spans = append(change.Spans, wire.SeatSpan{Seat: seat, Span: wire.Span{Start: q.spans[seat].Newest().Start, End: last + 1}})
		if who.link != nil {
			who.link.Restart(1<<seat, last)
			who.link.clock = wire.RemoteClock{}
		}
	}
	q.active &^= who.seats
	q.announce(&change, now)
}

// announce applies a change to the seats' spans, and tells everybody.
func (q *inputSequencer) announce(change *wire.SpanChange, now time.Duration) {
	for _, s := range change.Spans {
		q.spans[s.Seat].Apply(s.Span, q.confirmed)
	}
	q.confirm()
	for _, member := range *q.members {
		if member.link != nil {
			member.link.sendChange(change)
			q.sendPacket(member, now)
		}
	}
}

// check ends the streams of members that are silent or stall the room, and does the other periodic work.
// Elapsed is for how long the hub has run since the previous check.
func (q *inputSequencer) check(now, elapsed time.Duration) {
	for _, member := range *q.members {
		if q.playing(member) && (q.stalls(member, elapsed) || now-member.link.heardAt > q.timeout) {
			q.unseat(member, now)
			elapsed = 0 // Whoever is last now was waiting too.
		}
	}
	q.seatReady(now)
	q.trim()
}
