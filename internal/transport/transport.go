// Package transport is the interface between the multiplayer packages and a network. It links no network library:
// its subpackages implement it over real sockets, and over a simulated network with a clock of its own.
//
// A [Conn] carries reliable, ordered messages and unreliable datagrams. No call on it blocks, so a slow peer
// holds up nobody. What arrives is pushed to a [Handler], so a protocol is a state machine that runs
// the same on goroutines and, deterministically, under a simulated clock.
package transport

import (
	"errors"
	"time"
)

// The limits on what a [Conn] carries, in bytes.
const (
	MaxMessage  = 64 << 10
	MaxDatagram = 1100
	// MaxQueued is how much may wait to be sent on one connection. More closes the connection.
	MaxQueued = 1 << 20
	// MaxDatagramBacklog is how much may wait before a connection without datagrams of its own drops them.
	MaxDatagramBacklog = 128 << 10
)

// DefaultMaxConnections is how many connections a server holds unless it is configured otherwise.
const DefaultMaxConnections = 8192

// KeepAlivePeriod is how often a connection checks whether it has heard from the other end.
const KeepAlivePeriod = time.Second

// The times after which a connection gives up.
const (
	// IdleTimeout is how long the other end may be unreachable. Keep-alives hold a quiet connection open.
	IdleTimeout = 10 * time.Second
	// CloseTimeout is how long [Conn.Close] goes on sending the queued messages.
	CloseTimeout = 2 * time.Second
)

// The errors that [Handler.Closed] gets on every network, possibly wrapped.
var (
	ErrTooLarge = errors.New("a message or datagram is over the size limit")
	ErrBacklog  = errors.New("the other end is too slow: more than 1 MiB waits to be sent")
	ErrTimeout  = errors.New("the other end does not answer")
)

// Network opens connections, and keeps the time.
type Network interface {
	// Listen accepts connections at a host and port. It calls accept for each one before any of its messages arrive.
	Listen(address string, accept func(Conn) Handler) (Listener, error)
	// Dial starts to connect to a listener's URL, and returns at once. Messages that are sent meanwhile wait.
	// A failure to connect goes to the handler's Closed.
	Dial(url string, h Handler) Conn
	// Now returns the time since the network was made.
	Now() time.Duration
	// AfterFunc calls f once d has passed, unless stop is called first.
	AfterFunc(d time.Duration, f func()) (stop func())
}

// Listener is an address that accepts connections.
type Listener interface {
	// URL returns what to pass to [Network.Dial].
	URL() string
	// Close stops accepting, and closes the accepted connections. On real sockets it waits up to
	// CloseTimeout for their last messages, so call it outside any lock that a Handler takes.
	Close() error
}

// Conn is one end of a connection. Any goroutine may use it. Its methods copy their arguments, never block, and
// never call a Handler themselves, so they may be called under a lock that the Handler takes.
type Conn interface {
	// Send queues a message, which arrives once and in order unless the connection closes.
	Send(message []byte)
	// SendDatagram sends a datagram, which may be lost, repeated or overtaken. Where the connection
	// has no datagrams it travels as a message does, and is dropped if much is waiting.
	SendDatagram(datagram []byte)
	// Lossy reports whether the network may lose datagrams, which makes it worth sending their content more than once.
	// It can change while a dialled connection opens, so ask each time.
	Lossy() bool
	// Queued returns how many bytes wait to be sent.
	Queued() int
	// Close closes the connection once the queued messages have been sent, or a short time has passed.
	Close()
}

// CloseWaiter is a [Conn] that sends in the background, and so loses its last messages if the program exits right after Close.
type CloseWaiter interface {
	// WaitClosed returns once the connection has ended, or the limit has passed.
	WaitClosed(limit time.Duration)
}

// Handler receives what arrives on one connection. Its methods are called one at a time, and must not block or keep the slices.
type Handler interface {
	Message(message []byte)
	Datagram(datagram []byte)
	// Closed is the last call, whichever end closed the connection. The error is nil after an orderly close.
	Closed(err error)
}
