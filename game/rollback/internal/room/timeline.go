package room

import (
	"fmt"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// timeline is what a client knows of every seat's joins, inputs and leaves. Every log reaches at least the confirmed tick.
type timeline struct {
	logs    wire.Logs
	rosters [MaxPlayers]wire.Roster
	// hubConfirmed is the hub's confirmed tick, from a packet whose roster changes have all arrived.
	confirmed, hubConfirmed uint64
	// changes counts the roster changes on this connection.
	changes uint64
	// mispredicted is the oldest tick whose answer has changed since the user asked, or 0.
	mispredicted uint64
}

// restart forgets everything after a tick, which becomes the confirmed one. The hub sends the rest again.
func (t *timeline) restart(tick uint64) {
	for seat := range t.logs {
		t.logs[seat].Truncate(tick)
		t.logs[seat].Pad(tick)
		t.rosters[seat].Truncate(tick)
	}
	t.confirmed, t.hubConfirmed, t.changes = tick, tick, 0
}

func (t *timeline) markChanged(tick uint64) {
	if tick != 0 && tick != wire.Open && (t.mispredicted == 0 || tick < t.mispredicted) {
		t.mispredicted = tick
	}
}

// applySpan records a join or a leave. Only a joiner, who is being told who is present, accepts one at a confirmed tick.
func (t *timeline) applySpan(s wire.SeatSpan, joining bool) error {
	final := t.confirmed
	if joining {
		final = 0
	}
	changed, ok := t.rosters[s.Seat].Apply(s.Span, final)
	if !ok {
		return fmt.Errorf("%w: player %d cannot stay from tick %d to %d", ErrProtocol, s.Seat+1, s.Start, s.End)
	}
	t.markChanged(changed)
	return nil
}

// receive takes in a packet's inputs, except for the seats that this client is writing, and its confirmed tick.
func (t *timeline) receive(p *wire.Packet, own wire.Seats) {
	for i := range p.Segments {
		if s := &p.Segments[i]; !own.Has(s.Seat) {
			t.markChanged(t.logs[s.Seat].Merge(s))
		}
	}
	if p.Changes <= t.changes {
		t.hubConfirmed = max(t.hubConfirmed, p.Confirmed)
	}
}

// confirm advances the confirmed tick towards the hub's, as far as the inputs of all present players have arrived.
func (t *timeline) confirm() {
	tick := t.hubConfirmed
	for seat := range t.logs {
		missing := t.logs[seat].Last() + 1
		if spans := t.rosters[seat].From(missing + 1); len(spans) > 0 {
			tick = min(tick, max(missing, spans[0].Start)-1)
		}
	}
	t.confirmed = max(t.confirmed, tick)
	for seat := range t.logs {
		t.logs[seat].Pad(t.confirmed)
	}
}

// acknowledge fills in a packet's confirmed tick, and the acknowledgements that go beyond it.
func (t *timeline) acknowledge(p *wire.Packet, own wire.Seats) {
	p.Confirmed = t.confirmed
	for seat := range (wire.AllSeats &^ own).All() {
		if p.Acks[seat] = t.logs[seat].Ack(); p.Acks[seat] != (wire.Ack{Last: t.confirmed}) {
			p.Acked |= 1 << seat
		}
	}
}

func (t *timeline) input(tick uint64, seat int) Input {
	spans := t.rosters[seat].From(tick)
	if len(spans) == 0 || spans[0].Start > tick {
		return Input{Known: true}
	} else if spans[0].End == tick {
		return Input{Left: true, Known: true}
	}
	log := &t.logs[seat]
	return Input{Joined: spans[0].Start == tick, Present: true, Known: tick <= log.Last(), Data: log.At(tick)}
}

func (t *timeline) release(tick uint64) {
	tick = min(tick, t.confirmed)
	for seat := range t.logs {
		t.logs[seat].Trim(tick)
		t.rosters[seat].Trim(tick)
	}
}

// size returns the bytes of memory that the unreleased ticks take.
func (t *timeline) size() int {
	const spanSize = 16
	size := t.logs.SizeAfter(0)
	for _, roster := range t.rosters {
		size += spanSize * len(roster)
	}
	return size
}
