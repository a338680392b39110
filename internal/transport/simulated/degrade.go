package simulated

import (
	"time"

	"github.com/diorama/diorama/internal/transport"
)

// Degraded is a network with conditions added to both directions of every connection that it dials or accepts.
//
// Each connection of the inner network is joined, end to end, to a simulated connection that runs on the inner
// network's clock. The caller holds the free end of the simulated one.
type Degraded struct {
	inner     transport.Network
	simulated *Network
}

// Degrade adds conditions to a network.
func Degrade(inner transport.Network, seed uint64, c Conditions) (*Degraded, error) {
	n, err := New(seed, c)
	if err != nil {
		return nil, err
	}
	n.realTime = &realTime{clock: inner, stop: func() {}}
	return &Degraded{inner, n}, nil
}

// Set changes the conditions.
func (d *Degraded) Set(c Conditions) error { return d.simulated.Set(c) }

// Now returns the inner network's time.
func (d *Degraded) Now() time.Duration { return d.inner.Now() }

// AfterFunc starts a timer of the inner network.
func (d *Degraded) AfterFunc(after time.Duration, f func()) (stop func()) {
	return d.inner.AfterFunc(after, f)
}

// Dial connects through the inner network.
func (d *Degraded) Dial(url string, h transport.Handler) transport.Conn {
	n, caller, wire := d.simulated, d.simulated.Host("caller"), d.simulated.Host("wire")
	n.mu.Lock()
	defer n.mu.Unlock()
	near, far := connect(caller, wire)
	outer := d.inner.Dial(url, inbound{far})
	near.handler, far.handler = h, outbound{outer}
	return degradedConn{near, outer}
}

// Listen accepts connections through the inner network.
func (d *Degraded) Listen(address string, accept func(transport.Conn) transport.Handler) (transport.Listener, error) {
	n, caller, wire := d.simulated, d.simulated.Host("caller"), d.simulated.Host("wire")
	accepted := &listener{host: caller}
	inner, err := d.inner.Listen(address, func(outer transport.Conn) transport.Handler {
		n.mu.Lock()
		defer n.mu.Unlock()
		near, far := connect(caller, wire)
		near.listener, far.handler = accepted, outbound{outer}
		// A timer calls accept, so that the call cannot overlap one to the handler that it returns.
		n.timer(0, func() {
			near.acceptWith(func(transport.Conn) transport.Handler { return accept(degradedConn{near, outer}) })
		})
		return inbound{far}
	})
	if err != nil {
		return nil, err
	}
	return &degradedListener{Listener: inner, accepted: accepted}, nil
}

type degradedListener struct {
	transport.Listener
	accepted *listener
}

// Close first hands the delayed messages to the inner connections, which the inner listener would otherwise close without them.
func (l *degradedListener) Close() error {
	host := l.accepted.host
	host.network.mu.Lock()
	for _, c := range host.conns {
		if c.listener != l.accepted {
			continue
		}
		for packet := c.first; packet != nil; packet = packet.next {
			if packet.kind == messagePacket {
				c.peer.handler.Message(packet.data)
			}
		}
		c.abort(nil, nil)
	}
	host.network.mu.Unlock()
	return l.Listener.Close()
}

// degradedConn is the caller's end of the simulated connection.
type degradedConn struct {
	*conn
	outer transport.Conn
}

func (c degradedConn) Queued() int { return c.conn.Queued() + c.outer.Queued() }

// WaitClosed allows extra time, since the last messages meet the added delay before they reach the inner connection.
func (c degradedConn) WaitClosed(limit time.Duration) {
	if outer, ok := c.outer.(transport.CloseWaiter); ok {
		outer.WaitClosed(limit + transport.CloseTimeout)
	}
}

// outbound passes what has crossed the simulated connection on to the inner network.
type outbound struct{ to transport.Conn }

func (o outbound) Message(message []byte)   { o.to.Send(message) }
func (o outbound) Datagram(datagram []byte) { o.to.SendDatagram(datagram) }
func (o outbound) Closed(error)             { o.to.Close() }

// inbound passes what the inner network received into the simulated connection.
type inbound struct{ to *conn }

func (i inbound) Message(message []byte)   { i.to.Send(message) }
func (i inbound) Datagram(datagram []byte) { i.to.SendDatagram(datagram) }
func (i inbound) Closed(err error)         { i.to.closeWith(err) }

// realTime advances a network by another network's clock. The network's lock guards it.
type realTime struct {
	clock transport.Network
	stop  func()
}

// wakeForNext sets the one timer for the network's earliest event.
func (r *realTime) wakeForNext(n *Network) {
	if n.advancing || len(n.queue.events) == 0 {
		return
	}
	r.stop()
	r.stop = r.clock.AfterFunc(n.queue.events[0].due-r.clock.Now(), func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if !n.advancing {
			n.runUntil(r.clock.Now())
			r.wakeForNext(n)
		}
	})
}

// forwards reports whether this end is the one that is joined to a connection of the inner network.
func (c *conn) forwards() bool {
	_, ok := c.handler.(outbound)
	return ok
}
