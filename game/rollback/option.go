package rollback

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/transport"
)

// The limits of the options.
const (
	// MaxPlayers is the most players in a match.
	MaxPlayers = room.MaxPlayers
	// MaxTicks is the most ticks that [InputDelay] and [MaxPrediction] each take.
	MaxTicks = 240
	// maxVersion is the length of the longest [Version], in bytes.
	maxVersion = 128
)

// Option configures a match. A bad one makes the call fail with [game.ErrArgument].
// [Join] ignores those that are the host's to choose, so a game can keep one list for hosting and joining.
type Option func(*config)

type config struct {
	players, waitFor, localPlayers        int
	inputDelay, maxPrediction, checkEvery int
	address, version                      string
	certificate                           *tls.Certificate
	roots                                 *x509.CertPool
	network                               transport.Network // nil for real sockets
	saving                                []save.Option
	keepRunning                           bool
	err                                   error // from an option with a bad argument
}

// configFor applies a call's options to the defaults for a tick rate.
func configFor(tickRate int, opts []Option) (config, error) {
	halfSecond := min(max(tickRate/2, 2), MaxTicks)
	c := option.Apply(config{players: 2, localPlayers: 1, inputDelay: 2, maxPrediction: halfSecond, checkEvery: halfSecond}, opts)
	if c.waitFor == 0 {
		c.waitFor = c.players
	}
	if (c.certificate != nil || c.roots != nil) && c.network != nil {
		return c, fmt.Errorf("%w: Certificate and Trust cannot be used with Over", game.ErrArgument)
	}
	return c, c.err
}

// inRange returns n, and fails the call if n is outside an option's range.
func (c *config) inRange(name string, n, least, most int) int {
	if err := room.CheckRange(name, n, least, most); err != nil {
		c.err = fmt.Errorf("%w: %w", game.ErrArgument, err)
	}
	return n
}

// Players sets how many players the match holds, from 2, which is the default, to [MaxPlayers]. The host chooses.
func Players(n int) Option {
	return func(c *config) { c.players = c.inRange("Players", n, 2, MaxPlayers) }
}

// WaitFor sets how many players must be there before the first tick runs. Others can join later.
// The default is all the [Players]. The host chooses.
func WaitFor(players int) Option {
	return func(c *config) { c.waitFor = c.inRange("WaitFor", players, 1, MaxPlayers) }
}

// LocalPlayers sets how many play on this machine. The default is 1. The machine's nth player uses
// the controls that player n would use offline, whichever number [Match.Players] gives that player in the match.
func LocalPlayers(n int) Option {
	return func(c *config) { c.localPlayers = c.inRange("LocalPlayers", n, 1, MaxPlayers) }
}

// Spectate watches the match with no player. A spectator holds up nobody, and runs only confirmed ticks,
// so it sees no corrections and is a little behind the players.
func Spectate() Option { return func(c *config) { c.localPlayers = 0 } }

// InputDelay sets how many ticks pass before this machine's input takes effect. A longer delay
// makes the other peers' rollbacks shorter. The default is 2, and 0 is no delay.
func InputDelay(ticks int) Option {
	return func(c *config) { c.inputDelay = c.inRange("InputDelay", ticks, 0, MaxTicks) }
}

// MaxPrediction sets how many ticks this peer may run past its confirmed tick before it stalls, which is also its
// longest rollback. The default is half a second's worth. With 0 the peer never predicts, as in lockstep.
//
// To play without stalls, it and the [InputDelay] must together cover the round trip to the host or relay.
func MaxPrediction(ticks int) Option {
	return func(c *config) { c.maxPrediction = c.inRange("MaxPrediction", ticks, 0, MaxTicks) }
}

// CheckEvery sets the interval, in ticks, at which the peers compare their hashes. The default is half a second's worth.
// With 1, a [Desync] names the very tick that went wrong, at the cost of a hash and a packet for each tick.
// Give every peer the same interval.
func CheckEvery(ticks int) Option {
	return func(c *config) { c.checkEvery = c.inRange("CheckEvery", ticks, 1, MaxTicks) }
}

// Version names the version of the game's rules and assets, in at most 128 bytes. A peer with another is refused with [ErrBuild].
// Set it in any game that you share: a program from "go run" has no revision to compare, and uncommitted edits do not change one.
func Version(version string) Option {
	return func(c *config) {
		c.inRange("the length of Version", len(version), 0, maxVersion)
		c.version = version
	}
}

// Address sets the host and port at which [Host] listens, such as "0.0.0.0:7777" for every interface.
// With no host, as in ":7777", it listens on loopback, which only this machine can reach. The default is a free port there.
func Address(address string) Option { return func(c *config) { c.address = address } }

// Certificate has [Host] serve TLS, and so gives a wss:// URL. A page that came by HTTPS can join no other kind.
func Certificate(certificate tls.Certificate) Option {
	return func(c *config) { c.certificate = &certificate }
}

// Trust replaces the system's certificate authorities for a wss:// URL, as for a private relay. A browser ignores it.
func Trust(roots *x509.CertPool) Option { return func(c *config) { c.roots = roots } }

// Network is what [Over] takes: a network or host of package simnet, or a network of package lag.
type Network = transport.Network

// Over plays on a simulated network, or on real sockets with added delay and loss.
func Over(network Network) Option {
	return func(c *config) {
		if c.network = network; network == nil {
			c.err = fmt.Errorf("%w: the network given to Over is nil", game.ErrArgument)
		}
	}
}

// SaveOptions sets the options for the saves that peers send each other, for a game that needs [save.SkipLate].
func SaveOptions(opts ...save.Option) Option {
	return func(c *config) { c.saving = append(c.saving, opts...) }
}

// KeepRunning is for a game that handles the end of a match itself, as by showing a menu. A refusal, a lost connection
// or a desync then does not fail the game, which plays on alone. [StatusChanged] and [Match.Err] give the reason.
func KeepRunning() Option { return func(c *config) { c.keepRunning = true } }
