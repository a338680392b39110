package hub

import (
	"slices"
	"sync"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// checkInterval is how often a room looks at its timeouts.
const checkInterval = 100 * time.Millisecond

// room is one match. This file keeps its members; the parts that it holds do the rest.
// The methods that peers and timers call take the lock, and all others need it.
type room struct {
	hub      *Hub
	key      roomKey
	build    string
	capacity int

	mu        sync.Mutex
	members   []*member
	match     match
	transfers transfers
	codec     wire.Codec
	checkFunc func() // r.check, which would allocate each time
	stopTimer func()
	stopped   bool
}

// member is a peer that the room has admitted. It outlives its connections by the time to rejoin.
type member struct {
	token wire.Secret
	seats wire.Seats // none for a spectator
	// link is nil while the member is disconnected, which it has been since leftAt.
	link   *link
	leftAt time.Duration
	// hasState is whether the member has the game's state. Confirmed is the newest tick that it is known to have confirmed.
	hasState  bool
	confirmed uint64

	seating seating
	donor   donorRecord
	hashes  hashHistory
}

// link is a member's connection.
type link struct {
	wire.Sender
	member          *member
	heardAt, sentAt time.Duration
	// changes counts the roster changes that were sent.
	changes uint64
	// stampOffset, added to the hub's time, gives the stamp to return.
	stampOffset time.Duration
	hasStamp    bool
	clock       wire.RemoteClock
}

// newRoom returns a room whose only member is its creator, who is not yet connected.
func newRoom(h *Hub, key roomKey, hello *wire.Hello) *room {
	now := h.network.Now()
	r := &room{hub: h, key: key, build: string(hello.Build), capacity: hello.Players}
	r.members = []*member{{token: hello.Token, seats: 1<<hello.LocalPlayers - 1, leftAt: now, hasState: true, confirmed: hello.Confirmed}}
	r.match = match{
		members: &r.members, tickRate: hello.TickRate, waitFor: hello.WaitFor, timeout: h.config.Timeout,
		confirmed: hello.Confirmed, oldest: hello.Confirmed, checkedAt: now,
	}
	r.transfers = transfers{members: &r.members, config: &h.config}
	r.checkFunc = r.check
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopTimer = h.network.AfterFunc(checkInterval, r.checkFunc)
	return r
}

// admit connects a new or returning member.
func (r *room) admit(conn transport.Conn, hello *wire.Hello, now time.Duration) (*link, *wire.Refusal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m, refusal := r.memberFor(hello)
	if refusal != nil {
		return nil, refusal
	}
	r.unlink(m, now)
	m.hasState = m.hasState && hello.HasState && r.match.canResumeFrom(hello.Confirmed)
	if m.confirmed = hello.Confirmed; !m.hasState {
		m.confirmed, m.hashes = r.match.confirmed, hashHistory{}
	}
	m.link = &link{Sender: wire.Sender{Conn: conn, Codec: &r.codec, Logs: &r.match.logs, ResendAfter: resendAfter}, member: m, heardAt: now}
	config := &r.hub.config
	m.link.Send(&wire.Welcome{
		Seats: m.seats, Capacity: r.capacity, Resumed: m.hasState, Started: r.match.started, Base: m.confirmed,
		MaxState: config.MaxState, Timeout: config.Timeout, RejoinTime: config.RejoinTime,
	})
	r.match.sendHistory(m.link, m.confirmed)
	if !m.hasState {
		r.transfers.startJoin(m, now)
	}
	return m.link, nil
}

func (r *room) memberFor(hello *wire.Hello) (*member, *wire.Refusal) {
	switch {
	case r.stopped:
		return nil, unknownRoom()
	case string(hello.Build) != r.build:
		return nil, wire.Refuse(wire.WrongBuild, "the room runs %q, and this game is %q", r.build, hello.Build)
	case hello.TickRate != r.match.tickRate:
		return nil, wire.Refuse(wire.WrongBuild, "the room runs %d ticks a second, and this game %d", r.match.tickRate, hello.TickRate)
	}
	free, spectators := wire.AllSeats>>(wire.MaxPlayers-r.capacity), 0
	for _, m := range r.members {
		if m.token.Equal(hello.Token) {
			return m, nil
		}
		if free &^= m.seats; m.seats == 0 {
			spectators++
		}
	}
	switch {
	case hello.Rejoin:
		return nil, wire.Refuse(wire.Expired, "the room keeps a peer's place for %v", r.hub.config.RejoinTime)
	case hello.LocalPlayers > free.Count():
		return nil, wire.Refuse(wire.RoomFull, "%d of its %d players' places are free, and this peer needs %d", free.Count(), r.capacity, hello.LocalPlayers)
	case hello.LocalPlayers == 0 && spectators >= r.hub.config.MaxSpectators:
		return nil, wire.Refuse(wire.RoomFull, "it allows %d spectators", r.hub.config.MaxSpectators)
	}
	m := &member{token: hello.Token}
	for seat := range free.All() {
		if m.seats.Count() < hello.LocalPlayers {
			m.seats |= 1 << seat
		}
	}
	r.members = append(r.members, m)
	return m, nil
}

// receive handles a message from a member. A refusal ends the membership.
func (r *room) receive(l *link, message wire.Message, now time.Duration) *wire.Refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := l.member
	if m.link != l || r.stopped {
		return nil
	}
	l.heardAt = now
	switch message := message.(type) {
	case *wire.Packet:
		return r.match.receive(m, message, now)
	case *wire.Ready:
		return r.match.ready(m, message, now)
	case *wire.Hash:
		if !m.hasState || message.Tick > r.match.confirmed {
			return wire.Refuse(wire.Violation, "a hash of tick %d, which is not confirmed", message.Tick)
		}
		compareHashes(m, *message, &r.transfers, now)
	case *wire.Offer:
		r.transfers.offer(m, message, r.match.confirmed, now)
	case *wire.Chunk:
		return r.transfers.chunk(m, message, now)
	case *wire.ChunkAck:
		return r.transfers.acknowledge(m, message, now)
	case *wire.Goodbye:
		r.remove(m, now)
	default:
		return wire.Refuse(wire.Violation, "a peer in a room may not send a %T", message)
	}
	return nil
}

// disconnect handles the end of a connection. Unless it is for good, the member may rejoin.
func (r *room) disconnect(l *link, forGood bool) {
	now := r.hub.network.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case l.member.link != l || r.stopped:
	case forGood:
		r.remove(l.member, now)
	default:
		r.unlink(l.member, now)
	}
}

// unlink closes a member's connection, if it has one, and ends its streams and transfers.
func (r *room) unlink(m *member, now time.Duration) {
	if m.link == nil {
		return
	}
	m.link.Conn.Close()
	m.link, m.leftAt = nil, now
	r.match.unseat(m, now)
	r.transfers.abandon(m)
}

func (r *room) remove(m *member, now time.Duration) {
	r.unlink(m, now)
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
}

// check runs every checkInterval, until the room has no members.
func (r *room) check() {
	now := r.hub.network.Now()
	r.mu.Lock()
	if !r.stopped {
		r.expire(now)
		r.match.check(now)
		r.stopped = len(r.members) == 0
	}
	stopped := r.stopped
	if !stopped {
		r.stopTimer = r.hub.network.AfterFunc(checkInterval, r.checkFunc)
	}
	r.mu.Unlock()
	if stopped {
		r.hub.forgetRoom(r)
	}
}

// expire closes idle connections, and removes the members that did not rejoin in time or cannot get a state.
func (r *room) expire(now time.Duration) {
	config := &r.hub.config
	for _, m := range slices.Backward(r.members) {
		if m.link != nil && now-m.link.heardAt > config.idleTimeout() {
			r.unlink(m, now)
		} else if m.link == nil && now-m.leftAt > config.RejoinTime {
			r.remove(m, now)
		}
	}
	for {
		m, refusal := r.transfers.check(now)
		switch {
		case m == nil:
			return
		case refusal == nil:
			r.unlink(m, now)
		default:
			m.link.Send(refusal)
			r.remove(m, now)
		}
	}
}

func (r *room) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	r.stopTimer()
}
