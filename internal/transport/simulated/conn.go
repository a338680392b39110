package simulated

import (
	"time"

	"github.com/diorama/diorama/internal/transport"
)

type connState uint8

const (
	connOpen    connState = iota
	connClosing           // Close was called: queued messages are still sent, and nothing more is received
	connClosed            // the handler has been told Closed, or a timer is about to tell it
)

// conn is one end of a connection. Its unexported methods need the network's lock.
type conn struct {
	network  *Network
	host     *Host
	peer     *conn
	listener *listener         // set on the accepting end
	handler  transport.Handler // nil on the accepting end until the openPacket arrives
	state    connState

	// first and last are the ends of the list of reliable packets that the peer has not yet been given.
	first, last *event
	queued      int
}

// connect makes the two ends of a connection, and starts its keep-alives.
func connect(from, to *Host) (near, far *conn) {
	n := from.network
	near = &conn{network: n, host: from}
	far = &conn{network: n, host: to, peer: near}
	near.peer = far
	from.conns = append(from.conns, near)
	to.conns = append(to.conns, far)

	var unreachable time.Duration
	var keepAlive *event
	keepAlive = n.timer(transport.KeepAlivePeriod, func() {
		if unreachable += transport.KeepAlivePeriod; near.path().Loss < 1 {
			unreachable = 0
		}
		if unreachable >= transport.IdleTimeout {
			near.abort(transport.ErrTimeout, transport.ErrTimeout)
		}
		if near.state != connClosed || far.state != connClosed {
			n.schedule(keepAlive, transport.KeepAlivePeriod)
		}
	})
	return near, far
}

// loopback reports whether the connection stays within one host, and so crosses no network.
// The unnamed host stands for all the machines that a test does not name, so it has no loopback.
func (c *conn) loopback() bool { return c.host == c.peer.host && c.host.name != "" }

// path returns the conditions between the two ends.
func (c *conn) path() Conditions {
	from, to := c.host, c.peer.host
	if c.loopback() {
		return Conditions{}
	}
	path := c.network.conditions.then(from.conditions).then(to.conditions)
	if from.cut || to.cut {
		path.Loss = 1
	}
	return path
}

func (c *conn) Send(message []byte) {
	c.network.mu.Lock()
	defer c.network.mu.Unlock()
	switch {
	case c.state != connOpen:
	case len(message) > transport.MaxMessage:
		c.abort(transport.ErrTooLarge, errReset)
	case c.queued+len(message) > transport.MaxQueued:
		c.abort(transport.ErrBacklog, errReset)
	default:
		c.sendReliably(c.network.queue.newPacket(messagePacket, c, message))
	}
}

func (c *conn) SendDatagram(datagram []byte) {
	n := c.network
	n.mu.Lock()
	defer n.mu.Unlock()
	switch path := c.path(); {
	case c.state != connOpen:
	case len(datagram) > transport.MaxDatagram:
		c.abort(transport.ErrTooLarge, errReset)
	case path.NoDatagrams:
		if c.queued <= transport.MaxDatagramBacklog {
			c.sendReliably(n.queue.newPacket(datagramPacket, c, datagram))
		}
	default:
		c.countSent(datagram)
		if chance(n.random, path.Loss) {
			return
		}
		n.schedule(n.queue.newPacket(datagramPacket, c, datagram), path.latency(n.random))
		if chance(n.random, path.Duplicate) {
			n.schedule(n.queue.newPacket(datagramPacket, c, datagram), path.latency(n.random))
		}
	}
}

func (c *conn) Lossy() bool {
	c.network.mu.Lock()
	defer c.network.mu.Unlock()
	return !c.path().NoDatagrams
}

func (c *conn) Queued() int {
	c.network.mu.Lock()
	defer c.network.mu.Unlock()
	return c.queued
}

func (c *conn) Close() { c.closeWith(nil) }

// closeWith closes the connection in order, and gives the peer's handler an error.
func (c *conn) closeWith(err error) {
	c.network.mu.Lock()
	defer c.network.mu.Unlock()
	c.close(err)
}

func (c *conn) close(err error) {
	if c.state != connOpen {
		return
	}
	c.state = connClosing
	packet := c.network.queue.newPacket(closePacket, c, nil)
	packet.err = err
	c.sendReliably(packet)
	// The allowance for the path keeps a long simulated delay from turning every close into a timeout.
	c.network.timer(transport.CloseTimeout+2*c.path().retransmitAfter(), func() { c.abort(transport.ErrTimeout, errReset) })
}

// abort ends both ends at once, and discards the packets in flight.
func (c *conn) abort(here, there error) {
	c.finish(here)
	c.peer.finish(there)
}

// finish ends this end. A timer tells the handler, because a method of Conn must not call it.
func (c *conn) finish(err error) {
	if c.state == connClosed {
		return
	}
	c.state, c.first, c.last, c.queued = connClosed, nil, nil, 0
	c.network.timer(0, func() {
		c.host.forget(c)
		if handler := c.handler; handler != nil {
			c.network.unlocked(func() { handler.Closed(err) })
		}
	})
}
