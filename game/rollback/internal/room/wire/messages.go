package wire

import "time"

const magic = "diorama"

// Hello is a client's first message. It creates a room, joins one, or rejoins one.
type Hello struct {
	// Version is all that is decoded if it is not this package's [Version].
	Version uint64
	// Code names the room. Token is chosen by the client, and proves who it is when it rejoins.
	Code, Token  Secret
	Build        []byte
	TickRate     int
	LocalPlayers int
	// HasState is set by a creator, and by a rejoining peer that has the game's state and every input up to Confirmed.
	Create, Rejoin, HasState bool
	Confirmed                uint64
	// Players and WaitFor are sent only with Create.
	Players, WaitFor int
}

func (m *Hello) fields(c *coder) {
	c.kind(kindHello)
	prefix := []byte(magic)
	c.fixed(prefix)
	c.require(string(prefix) == magic)
	if c.uint64(&m.Version); m.Version != Version {
		c.rest(new([]byte))
		return
	}
	c.fixed(m.Code[:])
	c.fixed(m.Token[:])
	c.bytes(&m.Build, MaxBuild)
	number(c, &m.TickRate, 1, MaxTickRate)
	number(c, &m.LocalPlayers, 0, MaxPlayers)
	c.flags(&m.Create, &m.Rejoin, &m.HasState)
	c.tick(&m.Confirmed)
	if m.Create {
		number(c, &m.Players, 2, MaxPlayers)
		number(c, &m.WaitFor, 1, m.Players)
		c.require(m.HasState && !m.Rejoin && m.LocalPlayers <= m.Players && m.Confirmed <= MaxFirstTick)
	}
}

// Welcome admits a client. The seats' spans and every input after the tick Base follow it.
type Welcome struct {
	Seats    Seats
	Capacity int
	// Resumed means that the client goes on from its own state, and Base is its Hello's Confirmed. Otherwise an [Offer] follows.
	Resumed, Started    bool
	Base                uint64
	MaxState            int
	Timeout, RejoinTime time.Duration
}

func (m *Welcome) fields(c *coder) {
	c.kind(kindWelcome)
	c.seats(&m.Seats)
	number(c, &m.Capacity, 2, MaxPlayers)
	c.flags(&m.Resumed, &m.Started)
	c.tick(&m.Base)
	number(c, &m.MaxState, 1, MaxState)
	number(c, &m.Timeout, MinTimeout, MaxTimeout)
	number(c, &m.RejoinTime, 0, MaxTimeout)
}

// Ready asks the hub to start the streams of the client's seats.
type Ready struct {
	// From is the earliest first tick. It is past all input that the client has sent, so no late datagram can pass for new input.
	From uint64
	// Lead is how many ticks past the other players' newest input the streams should start.
	Lead uint64
}

func (m *Ready) fields(c *coder) {
	c.kind(kindReady)
	c.tick(&m.From)
	number(c, &m.Lead, 0, MaxAhead)
}

// SpanChange starts and ends streams. A client applies its spans together.
type SpanChange struct{ Spans []SeatSpan }

// SeatSpan is a span with its seat.
type SeatSpan struct {
	Seat int
	Span
}

func (m *SpanChange) fields(c *coder) {
	c.kind(kindSpanChange)
	list(c, &m.Spans, 4096, func(s *SeatSpan) {
		number(c, &s.Seat, 0, MaxPlayers-1)
		number(c, &s.Start, 1, MaxTick)
		number(c, &s.End, s.Start, Open)
	})
}

// list codes up to most elements, which take the rest of the message.
func list[T any](c *coder, elements *[]T, most int, fields func(*T)) {
	for i := 0; i < len(*elements) || c.reading && len(c.buf) > 0; i++ {
		if c.require(i < most); c.reading {
			var zero T
			*elements = append(*elements, zero)
		}
		fields(&(*elements)[i])
	}
}

// Goodbye says that the client will not rejoin.
type Goodbye struct{}

func (*Goodbye) fields(c *coder) { c.kind(kindGoodbye) }

// Hash reports the hash of a client's state at a confirmed tick.
type Hash struct{ Tick, Hash uint64 }

func (m *Hash) fields(c *coder) {
	c.kind(kindHash)
	c.tick(&m.Tick)
	c.uint64(&m.Hash)
}

// Desync tells a client that its hash differs from that of the peer with the seats Other. An [Offer] of that peer's state follows.
type Desync struct {
	Tick  uint64
	Other Seats
}

func (m *Desync) fields(c *coder) {
	c.kind(kindDesync)
	c.tick(&m.Tick)
	c.seats(&m.Other)
}

// Request asks a client for its state at a confirmed tick from Tick on, or at just that tick if Exact. ID names the transfer.
type Request struct {
	ID, Tick uint64
	Exact    bool
}

// Allows reports whether the state at a tick answers the request, for a peer that has confirmed up to confirmed.
func (m *Request) Allows(tick, confirmed uint64) bool {
	return tick <= confirmed && (tick == m.Tick || tick > m.Tick && !m.Exact)
}

func (m *Request) fields(c *coder) {
	c.kind(kindRequest)
	c.uint64(&m.ID)
	c.tick(&m.Tick)
	c.flags(&m.Exact)
}

// Offer answers a [Request], and the hub passes it on. It replaces any earlier offer. A Size of 0 declines.
type Offer struct {
	ID, Tick uint64
	Size     int
}

func (m *Offer) fields(c *coder) {
	c.kind(kindOffer)
	c.uint64(&m.ID)
	c.tick(&m.Tick)
	number(c, &m.Size, 0, MaxState)
}

// Chunk is the next [ChunkSize] bytes of an offered state, or all that is left.
type Chunk struct {
	ID   uint64
	Data []byte
}

func (m *Chunk) fields(c *coder) {
	c.kind(kindChunk)
	c.uint64(&m.ID)
	c.bytes(&m.Data, ChunkSize)
}

// ChunkAck says how many bytes of a state its receiver has. The hub passes it on to the donor.
type ChunkAck struct {
	ID       uint64
	Received int
}

func (m *ChunkAck) fields(c *coder) {
	c.kind(kindChunkAck)
	c.uint64(&m.ID)
	number(c, &m.Received, 0, MaxState)
}

// Cancel withdraws a [Request].
type Cancel struct{ ID uint64 }

func (m *Cancel) fields(c *coder) {
	c.kind(kindCancel)
	c.uint64(&m.ID)
}
