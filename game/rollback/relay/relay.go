// Package relay is a server that holds many matches, so that no player has to accept connections. It forwards
// inputs and states between the peers of each room. It runs no game, so one relay serves any number of different games.
//
//	r, err := relay.Listen(relay.Config{Address: "0.0.0.0:7777"})
//	defer r.Close()
//	// One player passes r.URL() to rollback.HostOnRelay, and shares the match's URL with the others.
//
// Anybody who can reach a relay may create rooms on it, up to its limits. Only those who have a room's URL can join it.
// A relay logs nothing, and keeps nothing on disk. The command "diorama relay" runs one.
package relay

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// ErrConfig is wrapped by the error for a [Config] that is out of range.
var ErrConfig = errors.New("invalid settings for a relay")

// Network is a network or host of package simnet, or a network of package lag.
type Network = transport.Network

// Config says where a relay listens, and what it allows. A zero field has its default.
type Config struct {
	// Address is the host and port, for both TCP and UDP. The default host is loopback, which only this machine can reach,
	// and the default port is a free one. "0.0.0.0:7777" listens on every interface.
	Address string
	// Certificate makes the relay serve wss://. Without one, a room's code can be read on its way, and a page that came by HTTPS cannot connect.
	Certificate *tls.Certificate
	// Network replaces the real sockets, in tests. It cannot be used with a Certificate.
	Network Network

	// MaxRooms is the most rooms at once. The default is 1,024.
	MaxRooms int
	// MaxConnections is the most connections at once. The default is 8,192.
	MaxConnections int
	// MaxQUIC is the most connections that use QUIC, which costs a relay up to four times the CPU time of a WebSocket.
	// Later peers use WebSocket. The default is 64 for each core, and a negative number allows none.
	MaxQUIC int
	// MaxSpectators is the most spectators in one room. The default is 16, and a negative number allows none.
	MaxSpectators int
	// MaxState is the size, in bytes, of the largest game state that a joiner can be sent. The default is 64 MiB, and the most 256 MiB.
	MaxState int
	// Timeout is how long a silent or stalled peer may hold up a match before its players leave.
	// The default is 5 seconds, and the range is from 250 ms to an hour.
	Timeout time.Duration
	// RejoinTime is how long the place of a disconnected peer is kept for it, unless a newcomer finds no other.
	// The default is a minute, and the most an hour.
	RejoinTime time.Duration
}

// Relay is a running relay. Any goroutine may use it.
type Relay struct{ hub *hub.Hub }

// spareSockets is how many more connections the listener takes than the hub. The hub can tell a peer why it is refused.
const spareSockets = 256

// Listen starts a relay, which serves in the background until it is closed.
func Listen(c Config) (*Relay, error) {
	network := c.Network
	if network == nil {
		limit := min(cmp.Or(c.MaxConnections, transport.DefaultMaxConnections), 1<<30)
		network = sockets.New(sockets.Config{Certificate: c.Certificate, MaxConnections: limit + spareSockets, MaxQUIC: c.MaxQUIC})
	} else if c.Certificate != nil {
		return nil, fmt.Errorf("%w: a Certificate cannot be used with a Network", ErrConfig)
	}
	h, err := hub.New(network, hub.Config{
		MaxRooms: c.MaxRooms, MaxConnections: c.MaxConnections, MaxSpectators: c.MaxSpectators,
		MaxState: c.MaxState, Timeout: c.Timeout, RejoinTime: c.RejoinTime,
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	if err := h.Listen(c.Address); err != nil {
		return nil, err
	}
	return &Relay{hub: h}, nil
}

// URL returns the relay's address, at which a player creates a room. It holds no secret.
func (r *Relay) URL() string { return r.hub.URL() }

// Stats counts what a relay holds. A room lasts until all its peers have left, or have been away for the RejoinTime.
type Stats struct{ Rooms, Connections int }

// Stats returns the present counts.
func (r *Relay) Stats() Stats { return Stats(r.hub.Stats()) }

// Close ends every match, tells the peers why, and frees the port. It waits at most two seconds for slow peers.
func (r *Relay) Close() error { return r.hub.Close() }
