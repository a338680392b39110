package hub

import (
	"cmp"
	"slices"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// admit connects a new or returning member.
func (r *room) admit(conn transport.Conn, hello *wire.Hello, now time.Duration) (*link, *wire.Refusal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m, refusal := r.memberFor(hello, now)
	if refusal != nil {
		return nil, refusal
	}
	r.unlink(m, now)
	m.hasState = m.hasState && hello.HasState && r.inputs.canResumeFrom(hello.Confirmed)
	if m.confirmed = hello.Confirmed; !m.hasState {
		m.confirmed, m.hashes = r.inputs.confirmed, hashHistory{}
	}
	m.link = &link{Sender: wire.Sender{Conn: conn, Codec: &r.codec, Logs: &r.inputs.logs, ResendAfter: resendAfter}, member: m, heardAt: now}
	config := &r.hub.config
	m.link.Send(&wire.Welcome{
		Seats: m.seats, Capacity: r.capacity, Resumed: m.hasState, Started: r.inputs.started, Base: m.confirmed,
		MaxState: config.MaxState, Timeout: config.Timeout, RejoinTime: config.RejoinTime,
	})
	r.inputs.sendHistory(m.link, m.confirmed)
	if !m.hasState {
		r.transfers.startJoin(m, now)
	}
	return m.link, nil
}

func (r *room) memberFor(hello *wire.Hello, now time.Duration) (*member, *wire.Refusal) {
	switch {
	case r.stopped:
		return nil, unknownRoom()
	case string(hello.Build) != r.build:
		return nil, wire.Refuse(wire.WrongBuild, "the room runs %q, and this game is %q", r.build, hello.Build)
	case hello.TickRate != r.inputs.tickRate:
		return nil, wire.Refuse(wire.WrongBuild, "the room runs %d ticks a second, and this game %d", r.inputs.tickRate, hello.TickRate)
	}
	spectators := 0
	for _, m := range r.members {
		if m.token.Equal(hello.Token) {
			return m, nil
		} else if m.seats == 0 {
			spectators++
		}
	}
	switch {
	case hello.Rejoin:
		return nil, wire.Refuse(wire.Expired, "the room keeps a peer's place for %v, or until a newcomer needs it", r.hub.config.RejoinTime)
	case hello.LocalPlayers == 0 && spectators >= r.hub.config.MaxSpectators:
		return nil, wire.Refuse(wire.RoomFull, "it allows %d spectators", r.hub.config.MaxSpectators)
	}
	seats, refusal := r.allocateSeats(hello.LocalPlayers, now)
	if refusal != nil {
		return nil, refusal
	}
	m := &member{token: hello.Token, seats: seats}
	r.members = append(r.members, m)
	return m, nil
}

// allocateSeats finds seats for a newcomer. If too few are free, it removes the members that have been disconnected
// longest: a program that crashed and was restarted has lost its token, so it can only come back as a newcomer.
func (r *room) allocateSeats(count int, now time.Duration) (wire.Seats, *wire.Refusal) {
	free := wire.AllSeats >> (wire.MaxPlayers - r.capacity)
	var absent, evicted []*member
	for _, m := range r.members {
		if free &^= m.seats; m.link == nil && m.seats != 0 {
			absent = append(absent, m)
		}
	}
	// With no connected donor the newcomer could not play, and the absent members hold the only copies of the state.
	if slices.ContainsFunc(r.members, func(m *member) bool { return m.link != nil && m.hasValidState() }) {
		slices.SortStableFunc(absent, func(a, b *member) int { return cmp.Compare(a.leftAt, b.leftAt) })
		for _, m := range absent {
			if free.Count() < count {
				free, evicted = free|m.seats, append(evicted, m)
			}
		}
	}
	if free.Count() < count {
		return 0, wire.Refuse(wire.RoomFull, "%d of its %d players' places are free, and this peer needs %d; a player who crashes keeps a place for up to %v",
			free.Count(), r.capacity, count, transport.IdleTimeout)
	}
	for _, m := range evicted {
		r.remove(m, now)
	}
	var seats wire.Seats
	for seat := range free.All() {
		if seats.Count() < count {
			seats |= 1 << seat
		}
	}
	return seats, nil
}
