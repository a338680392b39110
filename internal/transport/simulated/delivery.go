package simulated

import "github.com/diorama/diorama/internal/transport"

// sendReliably appends a packet to the connection's ordered stream.
func (c *conn) sendReliably(packet *event) {
	packet.reliable = true
	if c.first == nil {
		c.first = packet
	} else {
		c.last.next = packet
	}
	c.last = packet
	c.queued += len(packet.data)
	c.transmit(packet)
}

// transmit makes one attempt to send a reliable packet, and schedules either its arrival or the next attempt.
func (c *conn) transmit(packet *event) {
	n, path := c.network, c.path()
	c.countSent(packet.data)
	if packet.lost = chance(n.random, path.Loss); packet.lost {
		n.schedule(packet, path.retransmitAfter())
	} else {
		n.schedule(packet, path.latency(n.random))
	}
}

func (c *conn) countSent(payload []byte) {
	if !c.loopback() {
		c.host.traffic.SentPackets++
		c.host.traffic.SentBytes += int64(len(payload))
	}
}

// packetDue handles the arrival or the retransmission of a packet that this end sent.
func (c *conn) packetDue(packet *event) {
	if c.state == connClosed {
		return
	}
	if packet.lost {
		c.transmit(packet)
		return
	}
	if !c.loopback() {
		c.peer.host.traffic.ReceivedPackets++
		c.peer.host.traffic.ReceivedBytes += int64(len(packet.data))
	}
	if !packet.reliable {
		c.peer.receive(packet)
		return
	}
	// A reliable packet waits for all earlier ones: head-of-line blocking.
	packet.arrived = true
	for c.first != nil && c.first.arrived {
		head := c.first
		c.first = head.next
		c.queued -= len(head.data)
		c.peer.receive(head)
	}
}

// receive gives a packet to this end's handler, and recycles the packet.
func (c *conn) receive(packet *event) {
	n, handler := c.network, c.handler
	switch {
	case packet.kind == closePacket:
		c.peer.abort(nil, packet.err)
	case c.state != connOpen:
	case packet.kind == openPacket && c.listener.closed:
		c.abort(nil, errRefused)
	case packet.kind == openPacket:
		c.acceptWith(c.listener.accept)
		if c.listener.closed {
			c.close(nil)
		}
	case handler == nil: // a datagram overtook the handshake
	case packet.kind == messagePacket && c.forwards():
		// The lock stays held, so that a degraded listener's Close cannot forward later messages before this one.
		handler.Message(packet.data)
	case packet.kind == messagePacket:
		n.unlocked(func() { handler.Message(packet.data) })
	default:
		n.unlocked(func() { handler.Datagram(packet.data) })
	}
	n.queue.recycle(packet)
}

func (c *conn) acceptWith(accept func(transport.Conn) transport.Handler) {
	var handler transport.Handler
	c.network.unlocked(func() { handler = accept(c) })
	c.handler = handler
}
