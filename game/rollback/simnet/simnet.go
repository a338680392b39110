// Package simnet is a simulated network for tests of online games. It opens no socket.
//
// Make a network, give each player a host on it, and advance its clock beside the games:
//
//	net, err := simnet.New(1, simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1})
//	ana, ben := net.Host("ana"), net.Host("ben")
//	// Pass rollback.Over(ana) to one match, and rollback.Over(ben) to the other.
//	net.Advance(time.Second / 60)
//
// Nothing is delivered, and no timeout passes, except inside [Network.Advance]. The same seed and the same calls
// give the same run on every platform.
//
// A packet between two hosts meets the conditions of the network and of both hosts: delays add up, and each
// probability applies by itself. A host's connection to itself, such as that of a player who hosts a match,
// crosses no network: it is perfect, survives cuts and drops, and counts as no traffic.
package simnet

import (
	"time"

	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
)

// ErrConditions is wrapped by the error for conditions that are out of range.
var ErrConditions = simulated.ErrConditions

// Conditions says what happens to each packet, in each direction. The zero value is a perfect network.
type Conditions struct {
	// Delay is the time that a packet takes one way. A round trip takes twice as long. It and Jitter may be at most an hour.
	Delay time.Duration
	// Jitter is the most that is added to a packet's delay, at random.
	Jitter time.Duration
	// Loss is the probability, from 0 to 1, that a packet is lost. A reliable message that is lost is sent again
	// after a round trip, and holds up the messages behind it.
	Loss float64
	// Reorder is the probability that a packet is held back by 25 to 50 ms, so that later datagrams overtake it.
	Reorder float64
	// Duplicate is the probability that a datagram arrives twice.
	Duplicate float64
	// NoDatagrams makes everything travel reliably and in order, as on a browser's WebSocket. Loss then shows as delay.
	NoDatagrams bool
}

// Traffic counts what a host has sent and received, including retransmissions and duplicates.
// The bytes are payloads, without the headers that a real network adds to each packet.
type Traffic struct {
	SentBytes, SentPackets         int64
	ReceivedBytes, ReceivedPackets int64
}

// endpoint is what a match needs of a network.
type endpoint = transport.Network

// Network is a simulated network with a clock of its own.
// It can be given to matches in place of a [Host]; their connections to each other then all meet its conditions.
type Network struct {
	endpoint
	network *simulated.Network
}

// New returns a network whose random choices follow from a seed.
func New(seed uint64, c Conditions) (*Network, error) {
	n, err := simulated.New(seed, simulated.Conditions(c))
	if err != nil {
		return nil, err
	}
	return &Network{n.Host(""), n}, nil
}

// Advance moves the clock forward, delivering packets and firing timers in order of time, on the calling goroutine.
// It panics if d is negative, or if another Advance is running.
func (n *Network) Advance(d time.Duration) { n.network.Advance(d) }

// Set changes the conditions of the whole network. Packets in flight keep their fate.
func (n *Network) Set(c Conditions) error { return n.network.Set(simulated.Conditions(c)) }

// Host returns the machine of a name, which it creates on first use.
func (n *Network) Host(name string) *Host {
	h := n.network.Host(name)
	return &Host{h, h}
}

// Host is one machine on a [Network].
type Host struct {
	endpoint
	host *simulated.Host
}

// Set changes the conditions of this host's own link, in both directions. They add to the network's.
func (h *Host) Set(c Conditions) error { return h.host.Set(simulated.Conditions(c)) }

// Cut loses every packet to and from the host until [Host.Restore], as a pulled cable does.
// A connection survives a short cut, and times out after ten seconds.
func (h *Host) Cut() { h.host.SetCut(true) }

// Restore ends a cut.
func (h *Host) Restore() { h.host.SetCut(false) }

// Drop breaks the host's connections, and both ends notice at the next Advance. The host can connect again.
func (h *Host) Drop() { h.host.Drop() }

// Traffic returns what the host has sent and received so far.
func (h *Host) Traffic() Traffic { return Traffic(h.host.Traffic()) }
