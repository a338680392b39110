package sockets

import "time"

// NewHurried returns a network whose timeouts are a fifth of the real ones.
func NewHurried(config Config) *Network {
	n := New(config)
	n.second /= 5
	return n
}

// Scaled returns how long a timeout really takes on the network.
func (n *Network) Scaled(timeout time.Duration) time.Duration { return n.scaled(timeout) }
