package hub

import (
	"sync/atomic"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// peer is the handler of one connection. It limits rates, decodes, and passes messages to the room that the hello named.
// Only its handler methods, which run one at a time, change the fields that are not atomic.
type peer struct {
	hub              *Hub
	conn             transport.Conn
	greeted, refused atomic.Bool
	messages, bytes  wire.Bucket
	decoder          wire.Codec

	room *room // nil until the room has admitted the peer
	link *link
}

// awaitHello refuses the peer unless its hello comes in time. It counts the time in
// steps of a second, so a suspension of the hub, however long, costs the peer only one step.
func (p *peer) awaitHello(left time.Duration) {
	p.hub.network.AfterFunc(min(left, time.Second), func() {
		if left > time.Second && !p.greeted.Load() {
			p.awaitHello(left - time.Second)
		} else if !p.greeted.Swap(true) {
			p.refuse(wire.Refuse(wire.OverLimit, "no hello within %v", HelloTimeout))
		}
	})
}

// refuse sends the reason and closes the connection. Any goroutine may call it.
func (p *peer) refuse(refusal *wire.Refusal) {
	if !p.refused.Swap(true) {
		p.conn.Send(new(wire.Codec).Encode(refusal))
		p.conn.Close()
	}
}

func (p *peer) Message(data []byte) { p.receive(data, true) }

func (p *peer) Datagram(data []byte) { p.receive(data, false) }

func (p *peer) receive(data []byte, reliable bool) {
	if p.refused.Load() {
		return
	}
	refusal := p.handle(data, reliable)
	if refusal == nil {
		return
	}
	p.refuse(refusal)
	if p.room != nil {
		p.room.disconnect(p.link, true)
	}
}

func (p *peer) handle(data []byte, reliable bool) *wire.Refusal {
	now := p.hub.network.Now()
	if !p.messages.Take(now, 1, wire.MaxMessageRate, wire.RateBurst) {
		return wire.Refuse(wire.OverLimit, "more than %d messages a second", wire.MaxMessageRate)
	}
	if !p.bytes.Take(now, len(data), wire.MaxByteRate, wire.RateBurst) {
		return wire.Refuse(wire.OverLimit, "more than %d bytes a second", wire.MaxByteRate)
	}
	if !reliable && (p.room == nil || !wire.IsPacket(data)) {
		return wire.Refuse(wire.Violation, "a datagram before the welcome, or one that is not a packet of inputs")
	}
	m, err := p.decoder.Decode(data)
	if err != nil {
		return wire.Refuse(wire.Violation, "%v", err)
	}
	if p.room != nil {
		return p.room.receive(p.link, m, now)
	}
	hello, ok := m.(*wire.Hello)
	if !ok {
		return wire.Refuse(wire.Violation, "the first message must be a hello")
	}
	if p.greeted.Swap(true) {
		return nil // The timer was first, and refuses the peer.
	}
	r, refusal := p.hub.roomFor(hello)
	if refusal != nil {
		return refusal
	}
	if p.link, refusal = r.admit(p.conn, hello, now); refusal == nil {
		p.room = r
	}
	return refusal
}

func (p *peer) Closed(error) {
	p.greeted.Store(true) // This ends awaitHello.
	if p.room != nil {
		p.room.disconnect(p.link, false)
	}
	p.hub.forgetPeer(p)
}
