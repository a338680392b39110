package room

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// The limits that a client's user must keep to.
const (
	MaxPlayers  = wire.MaxPlayers
	MaxInput    = wire.MaxInput
	MaxAhead    = wire.MaxAhead
	MaxTickRate = wire.MaxTickRate
	// MaxBacklog is how many bytes of input a client keeps for ticks that its user has not released.
	MaxBacklog = 64 << 20
)

// Errors that [Client.Err] wraps; any other refusal is a [wire.Reason] too. Its text adds the details, such as both versions or both builds.
var (
	ErrVersion     error = wire.WrongVersion
	ErrBuild       error = wire.WrongBuild // also for a different tick rate
	ErrUnknownRoom error = wire.UnknownRoom
	ErrFull        error = wire.RoomFull
	ErrLimit       error = wire.OverLimit
	ErrProtocol    error = wire.Violation
	ErrNoState     error = wire.NoState
	// ErrConnection means that the first connection failed, or that no later one succeeded within the time to rejoin.
	ErrConnection = errors.New("no connection to the host or relay")
	// ErrClosed follows [Client.Close].
	ErrClosed = errors.New("left the room")
	// ErrConfig is returned by [Dial] for a value that is out of range.
	ErrConfig = errors.New("invalid settings for a match")
)

// Config says which room a client joins, and as what.
type Config struct {
	Network transport.Network
	// URL names the hub and the room. See [URL].
	URL string
	// Build identifies the game's code and assets, in at most 256 bytes. It must equal the creator's.
	Build string
	// TickRate is the ticks in a second, from 1 to [MaxTickRate]. It must equal the creator's.
	TickRate int
	// LocalPlayers is how many play on this machine, up to [MaxPlayers]. A spectator has none.
	LocalPlayers int
	// Create, unless it is nil, creates the room, with the code that is in URL.
	Create *Settings
}

// Settings are what the creator of a room decides.
type Settings struct {
	// Players is how many players the room holds, from 2 to [MaxPlayers].
	Players int
	// WaitFor is how many players must be ready before play starts, from 1 to Players. They all join at Tick+1.
	WaitFor int
	// Tick is the tick of the creator's state. It is confirmed from the start, and the first input is for Tick+1.
	Tick uint64
}

// CheckRange returns an error that names a setting whose value is out of its range, and otherwise nil.
func CheckRange(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be from %d to %d", name, value, least, most)
	}
	return nil
}

func (c *Config) validate() error {
	if c.Network == nil {
		return errors.New("there is no network")
	}
	err := cmp.Or(
		CheckRange("the length of the build string", len(c.Build), 0, wire.MaxBuild),
		CheckRange("the tick rate", c.TickRate, 1, MaxTickRate),
		CheckRange("the number of local players", c.LocalPlayers, 0, MaxPlayers))
	s := c.Create
	if err != nil || s == nil {
		return err
	}
	if s.Tick > wire.MaxFirstTick {
		return fmt.Errorf("the tick is %d, and may be at most %d", s.Tick, uint64(wire.MaxFirstTick))
	}
	return cmp.Or(
		CheckRange("the number of players", s.Players, max(2, c.LocalPlayers), MaxPlayers),
		CheckRange("the number of players to wait for", s.WaitFor, 1, s.Players))
}
