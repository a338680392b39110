package room_test

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
)

// rawEnd is one end of a connection that a test drives message by message.
type rawEnd struct {
	transport.Conn
	received []wire.Message
	closed   bool
	// acknowledged is the last transfer that a script has acknowledged.
	acknowledged uint64
}

func (r *rawEnd) Message(data []byte) {
	m, err := new(wire.Codec).Decode(slices.Clone(data))
	if err != nil {
		panic(err) // Neither a hub nor a client may send a malformed message, whatever it was sent.
	}
	r.received = append(r.received, m)
}

func (r *rawEnd) Datagram(data []byte) { r.Message(data) }

func (r *rawEnd) Closed(error) { r.closed = true }

func (r *rawEnd) send(messages ...wire.Message) {
	for _, m := range messages {
		r.Send(new(wire.Codec).Encode(m))
	}
}

// newest returns the last message of a type that has arrived, or the zero message.
func newest[M any](r *rawEnd) (m M) {
	for _, received := range slices.Backward(r.received) {
		if found, ok := any(received).(*M); ok {
			return *found
		}
	}
	return m
}

func (f *fixture) dialRaw() *rawEnd {
	r := new(rawEnd)
	r.Conn = f.network.Host("raw").Dial(f.hubURL, r)
	return r
}

// hello returns a hello that joins the fixture's room.
func (f *fixture) hello(localPlayers int) *wire.Hello {
	code, err := hex.DecodeString(f.url[len(f.url)-32:])
	must(f.t, err)
	return &wire.Hello{Version: wire.Version, Code: wire.Secret(code), Token: wire.NewSecret(), Build: []byte("v1"), TickRate: tickRate, LocalPlayers: localPlayers}
}

// joinRaw joins the room, and acknowledges a small state.
func (f *fixture) joinRaw(hello *wire.Hello) *rawEnd {
	f.t.Helper()
	r := f.dialRaw()
	r.send(hello)
	f.until("the state arrives", 5*time.Second, func() bool { return newest[wire.Chunk](r).Data != nil })
	r.send(&wire.ChunkAck{ID: newest[wire.Offer](r).ID, Received: newest[wire.Offer](r).Size})
	return r
}
