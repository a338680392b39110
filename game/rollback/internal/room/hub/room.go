package hub

import (
	"slices"
	"sync"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// checkInterval is how often a room looks at its timeouts.
const checkInterval = 100 * time.Millisecond

// room is one match. This file keeps its members, admission.go lets them in, and the parts that it holds do the rest.
// The methods that peers and timers call take the lock, and all others need it.
type room struct {
	hub      *Hub
	key      roomKey
	build    string
	capacity int

	mu        sync.Mutex
	members   []*member
	inputs    inputSequencer
	transfers transfers
	codec     wire.Codec
	checkFunc func() // r.check, which would allocate each time
	checkedAt time.Duration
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

// hasValidState reports whether the member has a state that has not been found to differ from a player's.
func (m *member) hasValidState() bool { return m.hasState && !m.hashes.desynced }

// link is a member's connection.
type link struct {
	wire.Sender
	member          *member
	heardAt, sentAt time.Duration
	// changes counts the SpanChange messages (joins and leaves) that were sent.
	changes uint64
	// stampOffset, added to the hub's time, gives the stamp to return.
	stampOffset time.Duration
	hasStamp    bool
	clock       wire.RemoteClock
}

// newRoom returns a room whose only member is its creator, who is not yet connected.
func newRoom(h *Hub, key roomKey, hello *wire.Hello) *room {
	now := h.network.Now()
	r := &room{hub: h, key: key, build: string(hello.Build), capacity: hello.Players, checkedAt: now}
	r.members = []*member{{token: hello.Token, seats: 1<<hello.LocalPlayers - 1, leftAt: now, hasState: true, confirmed: hello.Confirmed}}
	r.inputs = inputSequencer{
		members: &r.members, tickRate: hello.TickRate, waitFor: hello.WaitFor, timeout: h.config.Timeout,
		confirmed: hello.Confirmed, oldest: hello.Confirmed,
	}
	r.transfers = transfers{members: &r.members, config: &h.config}
	r.checkFunc = r.check
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopTimer = h.network.AfterFunc(checkInterval, r.checkFunc)
	return r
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
		return r.inputs.receive(m, message, now)
	case *wire.Ready:
		return r.inputs.ready(m, message, now)
	case *wire.Hash:
		if !m.hasState || message.Tick > r.inputs.confirmed {
			return wire.Refuse(wire.Violation, "a hash of tick %d, which is not confirmed", message.Tick)
		}
		compareHashes(m, *message, &r.transfers, now)
	case *wire.Offer:
		r.transfers.offer(m, message, r.inputs.confirmed, now)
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
	r.inputs.unseat(m, now)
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
		// A long interval means that the hub itself was not running, which is no peer's fault.
		elapsed := min(now-r.checkedAt, 2*checkInterval)
		r.extendDeadlines(now-r.checkedAt-elapsed, now)
		r.checkedAt = now
		r.expire(now)
		r.inputs.check(now, elapsed)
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

// extendDeadlines gives every member back the time for which the hub was suspended.
func (r *room) extendDeadlines(suspended, now time.Duration) {
	extend := func(since *time.Duration) { *since = min(*since+suspended, now) }
	for _, m := range r.members {
		if extend(&m.leftAt); m.link != nil {
			extend(&m.link.heardAt)
		}
	}
	for _, t := range r.transfers.list {
		extend(&t.progressAt)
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
