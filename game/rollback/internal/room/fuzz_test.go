package room_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
)

// script turns a fuzzer's bytes into choices. Most of the messages that it makes are nearly right, to get past the first checks.
type script []byte

func (s *script) below(n int) int {
	if len(*s) == 0 {
		return 0
	}
	choice := int((*s)[0]) % n
	*s = (*s)[1:]
	return choice
}

func (s *script) oneIn(n int) bool { return s.below(n) == n-1 }

// near returns a value, or now and then one that is a little or far off.
func (s *script) near(v uint64) uint64 {
	switch s.below(32) {
	case 29:
		return v - min(v, uint64(s.below(20)))
	case 30:
		return v + uint64(s.below(20))
	case 31:
		return v + 1<<s.below(64)
	}
	return v
}

// packet returns a packet with an input and some empty ones for a seat.
func (s *script) packet(confirmed uint64, seat int, after uint64) *wire.Packet {
	p := &wire.Packet{
		Confirmed: s.near(confirmed), HasStamp: s.oneIn(2), Stamp: wire.Stamp(s.below(256) << 8),
		HasClock: s.oneIn(2), Clock: s.near(confirmed) * wire.ClockUnits, Acked: wire.Seats(s.below(256)),
		Segments: []wire.Segment{{Seat: int(s.near(uint64(seat)) % 8), After: s.near(after), Runs: []byte{2, byte(s.below(256)), byte(3 + 2*s.below(60))}}},
	}
	for seat := range p.Acked.All() {
		p.Acks[seat] = wire.Ack{Last: s.near(confirmed), Gap: s.oneIn(4)}
	}
	return p
}

// send sends a message, now and then damaged, or as a datagram.
func (s *script) send(r *rawEnd, m wire.Message) {
	data := new(wire.Codec).Encode(m)
	if s.oneIn(40) {
		data[s.below(len(data))] = byte(s.below(256))
	}
	if len(data) <= transport.MaxDatagram && (wire.IsPacket(data) && s.oneIn(2) || s.oneIn(60)) {
		r.SendDatagram(data)
	} else {
		r.Send(data)
	}
}

func addScripts(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 3))
	for i := 0; i < 20 || i < 200 && !testing.Short(); i++ {
		f.Add(randomBytes(r, 1500))
	}
}

// Whatever other peers of their room send, two honest players keep their seats, confirm the same stream, and go on.
func FuzzHub(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		f := newFixture(t, 1, simulated.Conditions{Delay: 5 * ms}, hub.Config{Timeout: 500 * ms, RejoinTime: time.Second})
		honest := f.playing(5, 2)
		f.scriptedFrom = 3
		hellos := []*wire.Hello{f.hello(2), f.hello(1), f.hello(0)}
		ends := []*rawEnd{{closed: true}, {closed: true}, {closed: true}}
		for s := script(data[:min(len(data), 4000)]); len(s) > 0; {
			i := s.below(len(ends))
			if ends[i].closed || s.oneIn(50) {
				hello := *hellos[i]
				hello.Rejoin, hello.HasState, hello.Confirmed = s.oneIn(4), s.oneIn(2), s.near(honest[0].confirmed)
				ends[i] = f.dialRaw()
				s.send(ends[i], &hello)
			} else if m := s.fromClient(ends[i]); m != nil {
				s.send(ends[i], m)
			}
			f.run(time.Duration(s.below(80)) * ms)
		}
		goal := honest[0].confirmed + 2*tickRate
		f.until("the honest peers go on", 10*time.Second, func() bool { return min(honest[0].confirmed, honest[1].confirmed) > goal })
		for _, p := range honest {
			if seated := len(eventsOf[room.Seated](p)); seated != 1 || p.Phase() != room.Playing {
				t.Errorf("an honest peer was seated %d times, and is in phase %d", seated, p.Phase())
			}
		}
	})
}

// fromClient returns a message that follows on from what the hub has sent, or nil.
func (s *script) fromClient(r *rawEnd) wire.Message {
	packet, request, offer := newest[wire.Packet](r), newest[wire.Request](r), newest[wire.Offer](r)
	if offer.Size > 0 && newest[wire.Chunk](r).ID == offer.ID && r.acknowledged != offer.ID {
		r.acknowledged = offer.ID
		return &wire.ChunkAck{ID: s.near(offer.ID), Received: int(s.near(uint64(offer.Size)))}
	}
	switch choice := s.below(32); {
	case choice < 8 && (packet.Acked == 0 && offer.Size > 0 && newest[wire.Welcome](r).Seats != 0 || s.oneIn(20)):
		return &wire.Ready{From: s.near(packet.Confirmed), Lead: s.near(0)}
	case choice < 24:
		for seat := range packet.Acked.All() {
			if !s.oneIn(3) {
				return s.packet(packet.Confirmed, seat, packet.Acks[seat].Last)
			}
		}
		return &wire.Packet{Confirmed: s.near(packet.Confirmed)}
	case choice < 26:
		return &wire.Hash{Tick: s.near(packet.Confirmed / tickRate * tickRate)}
	case choice < 28:
		return &wire.Offer{ID: s.near(request.ID), Tick: s.near(request.Tick), Size: int(s.near(8))}
	case choice < 30:
		return &wire.Chunk{ID: s.near(request.ID), Data: make([]byte, s.near(8)%100)}
	case s.oneIn(2):
		return &wire.Goodbye{}
	}
	r.Close()
	return nil
}

// Whatever a hub sends, a client's confirmed tick never goes back, and what it has confirmed is known and never changes.
func FuzzClient(f *testing.F) {
	addScripts(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		network, err := simulated.New(1, simulated.Conditions{})
		must(t, err)
		var h scriptedHub
		listener, err := network.Host("hub").Listen("", func(conn transport.Conn) transport.Handler {
			h.end, h.changes, h.welcomed = &rawEnd{Conn: conn}, 0, false
			return h.end
		})
		must(t, err)
		for s := script(data); len(s) > 0; {
			c, err := room.Dial(room.Config{Network: network.Host("peer"), URL: room.URL(listener.URL(), room.Code{}), TickRate: tickRate, LocalPlayers: 1})
			must(t, err)
			h = scriptedHub{confirmed: 100}
			confirmed, answers := uint64(0), map[playerTick]string{}
			for network.Advance(0); len(s) > 0 && c.Phase() != room.Closed; network.Advance(tickTime) {
				if m := h.next(&s, c); m != nil {
					s.send(h.end, m)
				}
				network.Advance(0)
				use(&s, c)
				if c.Confirmed() < confirmed {
					t.Fatalf("the confirmed tick went back from %d to %d", confirmed, c.Confirmed())
				}
				if confirmed = c.Confirmed(); c.Phase() == room.Loading {
					clear(answers)
					continue
				}
				for i := range min(confirmed, 30) * 4 {
					at := playerTick{int(1 + i%4), confirmed - i/4}
					in := c.InputDetail(at.tick, at.player)
					if earlier, ok := answers[at]; in.Missing || ok && earlier != describe(in) {
						t.Fatalf("%v was confirmed as %q, and is now %+v", at, earlier, in)
					}
					answers[at] = describe(in)
				}
			}
		}
	})
}

// use polls a client, and makes the calls that a match would.
func use(s *script, c *room.Client) {
	for _, e := range c.Poll(c.Confirmed()) {
		if e, ok := e.(room.StateWanted); ok {
			c.SendState(e.Request, s.near(e.Tick), make([]byte, s.below(3)*wire.ChunkSize))
		}
	}
	c.Ready()
	for range s.below(8) {
		c.Submit([][]byte{make([]byte, s.below(3)*200)})
	}
	c.ReportHash(c.Confirmed(), 0)
	c.Flush()
}

// scriptedHub remembers just enough to send mostly plausible messages to a client with the first seat.
type scriptedHub struct {
	end                *rawEnd
	confirmed, changes uint64
	spans              [4]wire.Span
	welcomed, offered  bool
}

func (h *scriptedHub) next(s *script, c *room.Client) wire.Message {
	choice, seat := s.below(32), s.below(4)
	switch {
	case h.end == nil || h.end.closed:
		return nil
	case !h.welcomed && choice < 30:
		hello := newest[wire.Hello](h.end)
		resumed := hello.HasState && !s.oneIn(3)
		if h.confirmed = max(h.confirmed, hello.Confirmed); resumed {
			h.confirmed = hello.Confirmed
		}
		h.spans, h.offered, h.welcomed = [4]wire.Span{}, false, true
		return &wire.Welcome{Seats: 1, Capacity: 4, Resumed: resumed, Base: s.near(h.confirmed), MaxState: 1 << 20, Timeout: time.Second, RejoinTime: time.Minute}
	case c.Phase() == room.Loading && choice < 16:
		if h.offered = !h.offered; h.offered {
			return &wire.Offer{ID: 1, Tick: s.near(c.Confirmed()), Size: int(s.near(4))}
		}
		return &wire.Chunk{ID: s.near(1), Data: make([]byte, 4)}
	case choice < 20:
		p := s.packet(h.confirmed+uint64(s.below(10)), seat, c.Confirmed())
		p.Changes, h.confirmed = s.near(h.changes), max(h.confirmed, min(p.Confirmed, h.confirmed+30))
		return p
	case choice < 26:
		span := &h.spans[seat]
		if tick := s.near(h.confirmed + 1 + uint64(s.below(5))); span.End == wire.Open {
			span.End = max(tick, span.Start)
		} else {
			*span = wire.Span{Start: max(tick, span.End+1), End: wire.Open}
		}
		h.changes++
		return &wire.SpanChange{Spans: []wire.SeatSpan{{Seat: seat, Span: *span}}}
	case choice == 31:
		h.end.Close()
		return nil
	}
	id := uint64(s.below(3))
	return []wire.Message{
		&wire.Request{ID: id, Tick: s.near(h.confirmed), Exact: s.oneIn(2)}, &wire.Request{ID: id},
		&wire.ChunkAck{ID: id, Received: int(s.near(wire.ChunkSize))}, &wire.ChunkAck{ID: id, Received: 2 * wire.ChunkSize},
		&wire.Cancel{ID: id}, &wire.Desync{Tick: 1}, &wire.Offer{Tick: 1, Size: s.below(2)}, &wire.Chunk{Data: []byte{1}},
	}[s.below(8)]
}
