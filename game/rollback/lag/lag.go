// Package lag is the real network with delay and loss added, to feel a bad connection while playing on one machine.
//
//	net, err := lag.New(simnet.Conditions{Delay: 100 * time.Millisecond, Loss: 0.1})
//	// Pass rollback.Over(net) to a match.
//
// The conditions apply to both directions of every connection that is made through the network. Give it to one end
// of a connection: at both ends, the delays add up. It runs on the real clock, so runs differ; tests use [simnet].
package lag

import (
	"math/rand/v2"

	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// endpoint is what a match needs of a network.
type endpoint = transport.Network

// Network is the real network under added conditions. Several matches may share one.
type Network struct {
	endpoint
	degraded *simulated.Degraded
}

// New returns the real network under added conditions. Conditions that are out of range give [simnet.ErrConditions].
func New(c simnet.Conditions) (*Network, error) {
	degraded, err := simulated.Degrade(sockets.New(sockets.Config{}), rand.Uint64(), simulated.Conditions(c))
	if err != nil {
		return nil, err
	}
	return &Network{degraded, degraded}, nil
}

// Set changes the conditions, from any goroutine.
func (n *Network) Set(c simnet.Conditions) error { return n.degraded.Set(simulated.Conditions(c)) }
