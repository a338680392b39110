package wire

import "time"

// Version is the version of the protocol. Change it with any change to a message or to its meaning.
const Version = 1

// The limits that a hub and its clients both know.
const (
	// MaxPlayers is the most players in a room. They are numbered from 1.
	MaxPlayers = 8
	// MaxInput is the size of one player's input for one tick, in bytes.
	MaxInput = 512
	// MaxAhead is how many ticks past the confirmed tick a peer may send input for.
	MaxAhead = 512
	// MaxTickRate is the highest tick rate of a room, in ticks a second.
	MaxTickRate = 1000
	// MaxTick is the highest tick. It leaves room for sums of ticks, and for fractions of a tick.
	MaxTick = 1 << 48
	// MaxFirstTick is the highest tick at which a room may be created.
	MaxFirstTick = MaxTick / 2
	// MinTimeout and MaxTimeout bound a hub's configurable times.
	MinTimeout = 250 * time.Millisecond
	MaxTimeout = time.Hour
	// MaxBuild is the length of a build string, in bytes.
	MaxBuild = 256
	// MaxState is the size of a game's state, in bytes.
	MaxState = 256 << 20
	// ChunkSize is the most bytes of a state in one message.
	ChunkSize = 16 << 10
	// MaxWindow is how many bytes of a state may have been sent and not yet acknowledged by its receiver.
	MaxWindow = 512 << 10
	// MaxMessageRate and MaxByteRate are what a hub accepts from one connection each second, datagrams included.
	MaxMessageRate = 2000
	MaxByteRate    = 8 << 20
	// RateBurst is for how long an unused part of those rates is saved up.
	RateBurst = 2 * time.Second
)
