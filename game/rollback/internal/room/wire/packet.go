package wire

import "time"

// ClockUnits is how many units of [Packet.Clock] make a tick.
const ClockUnits = 8

// Packet carries inputs, acknowledgements and clocks, in either direction. Everything in it stays true,
// so it may be lost, repeated or overtaken.
type Packet struct {
	// Confirmed is the sender's confirmed tick. It acknowledges every input up to that tick.
	Confirmed uint64
	// Changes is how many [SpanChange] messages the hub had sent on this connection.
	// A client that has received fewer must not rely on Confirmed: a join at or before that tick may be on its way.
	Changes uint64

	HasStamp, HasClock bool
	// Stamp is a client's time. The hub returns the last one that it received, plus the time since.
	Stamp Stamp
	// Clock is, from a client, the tick that it will be at when the packet arrives.
	// From the hub it is the mean present tick of the other playing peers. It is in [ClockUnits].
	Clock uint64

	// Acks holds an acknowledgement for each seat in Acked.
	Acked    Seats
	Acks     [MaxPlayers]Ack
	Segments []Segment
}

// Stamp is a time in milliseconds, which wraps around.
type Stamp uint16

// StampOf returns the stamp of a time or of a duration.
func StampOf(t time.Duration) Stamp { return Stamp(t / time.Millisecond) }

// Ack says that the sender has a seat's inputs up to Last. Gap says that it had to drop later ones, for lack of those between.
type Ack struct {
	Last uint64
	Gap  bool
}

// Segment is one seat's inputs for the ticks from After+1 to Last.
type Segment struct {
	Seat        int
	After, Last uint64 // Last is not sent, since it follows from Runs
	Runs        []byte
}

func (m *Packet) fields(c *coder) {
	c.kind(kindPacket)
	c.tick(&m.Confirmed)
	c.uint64(&m.Changes)
	c.flags(&m.HasStamp, &m.HasClock)
	if m.HasStamp {
		stamp := [2]byte{byte(m.Stamp), byte(m.Stamp >> 8)}
		c.fixed(stamp[:])
		m.Stamp = Stamp(stamp[0]) | Stamp(stamp[1])<<8
	}
	if m.HasClock {
		c.offset(&m.Clock, m.Confirmed*ClockUnits, MaxTick*ClockUnits)
	}
	c.seats(&m.Acked)
	for seat := range m.Acked.All() {
		ack := &m.Acks[seat]
		packed := ack.Last * 2
		if ack.Gap {
			packed++
		}
		c.offset(&packed, m.Confirmed*2, MaxTick*2)
		*ack = Ack{Last: packed / 2, Gap: packed%2 == 1}
	}
	list(c, &m.Segments, MaxPlayers, func(s *Segment) {
		number(c, &s.Seat, 0, MaxPlayers-1)
		c.offset(&s.After, m.Confirmed, MaxTick)
		if c.bytes(&s.Runs, maxRuns); c.reading {
			s.Last = s.After
			for runs := s.Runs; len(runs) > 0 && !c.failed; {
				var ticks uint64
				ticks, _, runs = nextRun(runs)
				c.require(ticks > 0 && ticks <= MaxTick-s.Last)
				s.Last += ticks
			}
		}
	})
}
