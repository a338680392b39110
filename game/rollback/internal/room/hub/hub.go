// Package hub is the centre of a star of peers. It holds rooms, gives out player numbers, forwards inputs,
// and alone decides the ticks at which players join and leave. It runs no game.
//
//	h, err := hub.New(network, hub.Config{Only: &code})
//	listener, err := network.Listen(address, h.Accept)
//	url := room.URL(listener.URL(), code)
package hub

import "github.com/diorama/diorama/internal/transport"

// Hub serves rooms. Any goroutine may use it. It has no goroutine of its own: it runs in the network's calls and timers.
type Hub struct{}

// New returns a hub that keeps time by a network's clock. It fails only for a Config that is out of range.
func New(network transport.Network, config Config) (*Hub, error) { panic("New") }

// Accept takes a new connection. Pass it to [transport.Network.Listen], for any number of listeners.
func (h *Hub) Accept(conn transport.Conn) transport.Handler { panic("Accept") }

// Stats counts what a hub holds.
type Stats struct{ Rooms, Connections int }

// Stats returns the present counts.
func (h *Hub) Stats() Stats { panic("Stats") }

// Close tells every peer that the hub has stopped, so that none tries to rejoin, and closes their connections.
// Close the listeners after it.
func (h *Hub) Close() { panic("Close") }
