package hub

import (
	"cmp"
	"fmt"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// Config holds a hub's limits. A zero field has its default.
type Config struct {
	// Only, unless it is nil, is the code of the only room that may be created. A player who hosts sets it.
	Only *wire.Secret
	// MaxRooms is the most rooms at once. The default is 1,024.
	MaxRooms int
	// MaxConnections is the most connections at once, in a room or not. The default is 8,192.
	MaxConnections int
	// MaxSpectators is the most spectators in a room. The default is 16, and a negative number allows none.
	MaxSpectators int
	// MaxState is the size of the largest state that the hub passes on, in bytes. The default is 64 MiB, and the most 256 MiB.
	MaxState int
	// Timeout is how long a peer may hold up a room before its players leave, how long a peer may take over the next
	// chunk of a state, and how long a client waits for a silent hub before it reconnects. The default is 5 seconds.
	Timeout time.Duration
	// RejoinTime is how long the player numbers of a disconnected peer are kept for it. The default is 60 seconds.
	RejoinTime time.Duration
}

// withDefaults fills in the zero fields, and checks the others.
func (c Config) withDefaults() (Config, error) {
	c.MaxRooms = cmp.Or(c.MaxRooms, 1024)
	c.MaxConnections = cmp.Or(c.MaxConnections, transport.DefaultMaxConnections)
	c.MaxSpectators = max(cmp.Or(c.MaxSpectators, 16), 0)
	c.MaxState = cmp.Or(c.MaxState, 64<<20)
	c.Timeout = cmp.Or(c.Timeout, 5*time.Second)
	c.RejoinTime = cmp.Or(c.RejoinTime, time.Minute)
	switch {
	case c.MaxRooms < 0:
		return c, fmt.Errorf("MaxRooms is %d, and must not be negative", c.MaxRooms)
	case c.MaxConnections < 0:
		return c, fmt.Errorf("MaxConnections is %d, and must not be negative", c.MaxConnections)
	case c.MaxState < 0 || c.MaxState > wire.MaxState:
		return c, fmt.Errorf("MaxState is %d, and must be from 0 to %d", c.MaxState, wire.MaxState)
	case c.Timeout < wire.MinTimeout || c.Timeout > wire.MaxTimeout:
		return c, fmt.Errorf("Timeout is %v, and must be from %v to %v", c.Timeout, wire.MinTimeout, wire.MaxTimeout) //nolint:staticcheck // It is a field's name.
	case c.RejoinTime < 0 || c.RejoinTime > wire.MaxTimeout:
		return c, fmt.Errorf("RejoinTime is %v, and must be from 0 to %v", c.RejoinTime, wire.MaxTimeout)
	}
	return c, nil
}

func (c *Config) idleTimeout() time.Duration { return max(IdleTimeout, c.Timeout) }
