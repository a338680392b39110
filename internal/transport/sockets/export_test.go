package sockets

import "time"

// HurriedKeepAlive is the keep-alive period after [Network.HurryKeepAlive].
const HurriedKeepAlive = 200 * time.Millisecond

// NewPatient returns a network whose timeouts are too long for a slow machine to reach.
func NewPatient(config Config) *Network {
	n := New(config)
	n.times = times{handshake: time.Minute, quicPatience: time.Minute, close: 30 * time.Second, keepAlive: 6 * time.Second}
	return n
}

// HurryKeepAlive makes a silent connection time out soon. Silence is counted in checks, which a slow machine delays too.
func (n *Network) HurryKeepAlive() *Network {
	n.times.keepAlive = HurriedKeepAlive
	return n
}

// HurryHandshake is for a connection that is meant never to open.
func (n *Network) HurryHandshake() *Network {
	n.times.handshake = 500 * time.Millisecond
	return n
}

// HurryFallback is for a connection whose QUIC handshake is meant never to finish.
func (n *Network) HurryFallback() *Network {
	n.times.quicPatience = 100 * time.Millisecond
	return n
}
