// Package hub is the centre of a star of peers. It holds rooms, gives out player numbers, forwards inputs,
// and alone decides the ticks at which players join and leave. It runs no game.
//
//	h, err := hub.New(network, hub.Config{Only: &code})
//	err = h.Listen(address)
//	url := room.URL(h.URL(), code)
package hub

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

const (
	// HelloTimeout is how long a new connection has to say hello.
	HelloTimeout = 5 * time.Second
	// IdleTimeout is how long a peer may send nothing before its connection is closed, or Config.Timeout if that is longer.
	// It is long, because a game that is loading a large state does not poll its client.
	IdleTimeout = 30 * time.Second
)

// Hub serves rooms. Any goroutine may use it. It has no goroutine of its own: it runs in the network's calls and timers.
type Hub struct {
	network  transport.Network
	config   Config
	listener transport.Listener // nil unless Listen has succeeded

	// mu guards the fields below. Each room has a lock of its own, which is taken after this one if both are held.
	mu       sync.Mutex
	rooms    map[roomKey]*room
	peers    map[*peer]int // the value counts the connections that were accepted before
	accepted int
	closed   bool
}

// roomKey is the SHA-256 of a room's code. Looking up a hash reveals nothing about the codes through its timing.
type roomKey [sha256.Size]byte

// New returns a hub that keeps time by a network's clock. It fails only for a Config that is out of range.
func New(network transport.Network, config Config) (*Hub, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Hub{network: network, config: config, rooms: map[roomKey]*room{}, peers: map[*peer]int{}}, nil
}

// Listen accepts connections at an address until the hub is closed. Call it at most once, before sharing the hub.
func (h *Hub) Listen(address string) (err error) {
	h.listener, err = h.network.Listen(address, h.Accept)
	return err
}

// URL returns the URL at which the hub listens.
func (h *Hub) URL() string { return h.listener.URL() }

// Accept takes a new connection, from the hub's listener or from elsewhere.
func (h *Hub) Accept(conn transport.Conn) transport.Handler {
	p := &peer{hub: h, conn: conn}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.closed:
		p.refuse(&wire.Refusal{Reason: wire.HubClosed})
	case len(h.peers) >= h.config.MaxConnections:
		p.refuse(wire.Refuse(wire.OverLimit, "the server has its limit of %d connections", h.config.MaxConnections))
	default:
		h.peers[p] = h.accepted
		h.accepted++
		p.awaitHello(HelloTimeout)
	}
	return p
}

// roomFor finds or creates the room that a hello names.
func (h *Hub) roomFor(hello *wire.Hello) (*room, *wire.Refusal) {
	if hello.Version != wire.Version {
		return nil, wire.Refuse(wire.WrongVersion, "the server speaks version %d, and this game version %d", wire.Version, hello.Version)
	}
	key := roomKey(sha256.Sum256(hello.Code[:]))
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.rooms[key]
	switch {
	case h.closed:
		return nil, &wire.Refusal{Reason: wire.HubClosed}
	case !hello.Create && r == nil:
		return nil, unknownRoom()
	case !hello.Create:
		return r, nil
	case h.config.Only != nil && !h.config.Only.Equal(hello.Code):
		return nil, wire.Refuse(wire.UnknownRoom, "this is a player's host and not a relay, so no room can be created on it")
	case r != nil:
		return nil, wire.Refuse(wire.Violation, "the room exists already")
	case len(h.rooms) >= h.config.MaxRooms:
		return nil, wire.Refuse(wire.OverLimit, "the server has its limit of %d rooms", h.config.MaxRooms)
	}
	r = newRoom(h, key, hello)
	h.rooms[key] = r
	return r, nil
}

func unknownRoom() *wire.Refusal {
	return wire.Refuse(wire.UnknownRoom, "the code is wrong, or everybody has left")
}

func (h *Hub) forgetRoom(r *room) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.rooms, r.key)
}

func (h *Hub) forgetPeer(p *peer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.peers, p)
}

// Stats counts what a hub holds.
type Stats struct{ Rooms, Connections int }

// Stats returns the present counts.
func (h *Hub) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{Rooms: len(h.rooms), Connections: len(h.peers)}
}

// Close tells every peer that the hub has stopped, so that none tries to rejoin, and then stops listening.
// On real sockets it waits up to [transport.CloseTimeout] for the peers to hear of it.
func (h *Hub) Close() error {
	h.refuseAll()
	if h.listener == nil {
		return nil
	}
	return h.listener.Close()
}

func (h *Hub) refuseAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for _, r := range h.rooms {
		r.stop()
	}
	clear(h.rooms)
	// In order of arrival, so that a simulated network stays deterministic.
	for _, p := range slices.SortedFunc(maps.Keys(h.peers), func(a, b *peer) int { return h.peers[a] - h.peers[b] }) {
		p.refuse(&wire.Refusal{Reason: wire.HubClosed})
	}
}
