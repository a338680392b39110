package rollback

import (
	"sync"

	"github.com/diorama/diorama/internal/transport"
)

// pipeNetwork connects a host to its own hub in memory. The host's URL may not work from the host itself,
// as when it names a router's address, and added lag is meant only for the other peers.
type pipeNetwork struct {
	transport.Network // for its clock
	accept            func(transport.Conn) transport.Handler
}

// Dial connects to the hub, whatever the URL.
func (n pipeNetwork) Dial(_ string, h transport.Handler) transport.Conn {
	p := &pipe{network: n.Network}
	p.deliver = p.deliverAll
	near, far := &pipeEnd{pipe: p, handler: h}, &pipeEnd{pipe: p}
	near.peer, far.peer = far, near
	far.handler = n.accept(far)
	return near
}

// pipe carries packets in both directions. A timer delivers them, since a transport.Conn must not call a handler itself.
type pipe struct {
	network transport.Network
	deliver func() // deliverAll, bound once

	mu         sync.Mutex
	queue      []pipePacket
	data       []byte // holds the bytes of the queue's packets
	delivering bool   // a call of deliverAll is due or running
	closed     bool
}

type pipePacket struct {
	to   *pipeEnd
	kind packetKind
	data []byte
}

type packetKind uint8

const (
	messagePacket packetKind = iota
	datagramPacket
	closePacket
)

func (p *pipe) send(to *pipeEnd, kind packetKind, data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	p.data = append(p.data, data...)
	p.queue, p.closed = append(p.queue, pipePacket{to, kind, p.data[len(p.data)-len(data):]}), kind == closePacket
	if !p.delivering {
		p.delivering = true
		p.network.AfterFunc(0, p.deliver)
	}
}

func (p *pipe) deliverAll() {
	for i := 0; ; i++ {
		packet, ok := p.packet(i)
		switch {
		case !ok:
			return
		case packet.kind == messagePacket:
			packet.to.handler.Message(packet.data)
		case packet.kind == datagramPacket:
			packet.to.handler.Datagram(packet.data)
		default:
			packet.to.handler.Closed(nil)
			packet.to.peer.handler.Closed(nil)
		}
	}
}

// packet returns the ith packet of the queue or, if there is none, empties the queue and ends the delivery.
func (p *pipe) packet(i int) (pipePacket, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i < len(p.queue) {
		return p.queue[i], true
	}
	clear(p.queue)
	p.queue, p.data, p.delivering = p.queue[:0], p.data[:0], false
	return pipePacket{}, false
}

// pipeEnd is a transport.Conn that loses nothing.
type pipeEnd struct {
	pipe    *pipe
	peer    *pipeEnd
	handler transport.Handler
}

func (e *pipeEnd) Send(message []byte)          { e.pipe.send(e.peer, messagePacket, message) }
func (e *pipeEnd) SendDatagram(datagram []byte) { e.pipe.send(e.peer, datagramPacket, datagram) }
func (e *pipeEnd) Close()                       { e.pipe.send(e.peer, closePacket, nil) }
func (*pipeEnd) Lossy() bool                    { return false }
func (*pipeEnd) Queued() int                    { return 0 }
