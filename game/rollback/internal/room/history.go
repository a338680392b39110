package room

import (
	"fmt"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// inputHistory is what a client knows of every seat's joins, inputs and leaves. Every log reaches at least the confirmed tick.
type inputHistory struct {
	logs  wire.Logs
	spans [MaxPlayers]wire.SpanList
	// hubConfirmed is the hub's confirmed tick, from a packet whose SpanChange messages (joins and leaves) have all arrived.
	confirmed, hubConfirmed uint64
	// changes counts the SpanChange messages (joins and leaves) on this connection.
	changes uint64
	// mispredicted is the oldest tick whose answer has changed since the user asked, or 0.
	mispredicted uint64
}

// restart forgets everything after a tick, which becomes the confirmed one. The hub sends the rest again.
func (h *inputHistory) restart(tick uint64) {
	for seat := range h.logs {
		h.logs[seat].Truncate(tick)
		h.logs[seat].Pad(tick)
		h.spans[seat].Truncate(tick)
	}
	h.confirmed, h.hubConfirmed, h.changes = tick, tick, 0
}

func (h *inputHistory) markChanged(tick uint64) {
	if tick != 0 && tick != wire.Open && (h.mispredicted == 0 || tick < h.mispredicted) {
		h.mispredicted = tick
	}
}

// applySpan records a join or a leave. Only a joiner, who is being told who is present, accepts one at a confirmed tick.
func (h *inputHistory) applySpan(s wire.SeatSpan, joining bool) error {
	unchangeable := h.confirmed
	if joining {
		unchangeable = 0
	}
	changed, ok := h.spans[s.Seat].Apply(s.Span, unchangeable)
	if !ok {
		return fmt.Errorf("%w: player %d cannot stay from tick %d to %d", ErrProtocol, s.Seat+1, s.Start, s.End)
	}
	h.markChanged(changed)
	return nil
}

// receive takes in a packet's inputs, except for the seats that this client is writing, and its confirmed tick.
func (h *inputHistory) receive(p *wire.Packet, own wire.Seats) {
	for i := range p.Segments {
		if s := &p.Segments[i]; !own.Has(s.Seat) {
			h.markChanged(h.logs[s.Seat].Merge(s))
		}
	}
	if p.Changes <= h.changes {
		h.hubConfirmed = max(h.hubConfirmed, p.Confirmed)
	}
}

// confirm advances the confirmed tick towards the hub's, as far as the inputs of all present players have arrived.
func (h *inputHistory) confirm() {
	tick := h.hubConfirmed
	for seat := range h.logs {
		missing := h.logs[seat].Last() + 1
		if spans := h.spans[seat].From(missing + 1); len(spans) > 0 {
			tick = min(tick, max(missing, spans[0].Start)-1)
		}
	}
	h.confirmed = max(h.confirmed, tick)
	for seat := range h.logs {
		h.logs[seat].Pad(h.confirmed)
	}
}

// acknowledge fills in a packet's confirmed tick, and the acknowledgements that go beyond it.
func (h *inputHistory) acknowledge(p *wire.Packet, own wire.Seats) {
	p.Confirmed = h.confirmed
	for seat := range (wire.AllSeats &^ own).All() {
		if p.Acks[seat] = h.logs[seat].Ack(); p.Acks[seat] != (wire.Ack{Last: h.confirmed}) {
			p.Acked |= 1 << seat
		}
	}
}

func (h *inputHistory) input(tick uint64, seat int) Input {
	spans := h.spans[seat].From(tick)
	if len(spans) == 0 || spans[0].Start > tick {
		return Input{}
	} else if spans[0].End == tick {
		return Input{Left: true}
	}
	return Input{Joined: spans[0].Start == tick, Data: h.logs[seat].At(tick)}
}

func (h *inputHistory) release(tick uint64) {
	tick = min(tick, h.confirmed)
	for seat := range h.logs {
		h.logs[seat].Trim(tick)
		h.spans[seat].Trim(tick)
	}
}

// size returns the bytes of memory that the unreleased ticks take.
func (h *inputHistory) size() int {
	const spanSize = 16
	size := h.logs.SizeAfter(0)
	for _, spans := range h.spans {
		size += spanSize * len(spans)
	}
	return size
}
