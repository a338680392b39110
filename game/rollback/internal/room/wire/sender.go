package wire

import (
	"time"

	"github.com/diorama/diorama/internal/transport"
)

const (
	// Each input is in minCopies successive datagrams, unless it is acknowledged sooner. Each time that all of them
	// are lost, which costs a round trip, the sender adds two copies. It takes one away after each calmTime without that.
	minCopies, maxCopies = 3, 8
	calmTime             = 30 * time.Second
	// repeatBudget is the size up to which a segment repeats even older inputs. Key presses are small and rare,
	// so they are in every datagram until they are acknowledged.
	repeatBudget = 32
	// datagramRuns is the room for runs in a datagram, after the largest possible headers.
	datagramRuns = transport.MaxDatagram - 32 - 20*MaxPlayers
)

// Logs holds the inputs of every seat.
type Logs [MaxPlayers]Log

// SizeAfter returns the bytes of memory that the inputs after a tick take.
func (l *Logs) SizeAfter(tick uint64) (size int) {
	for seat := range l {
		size += l[seat].SizeAfter(tick)
	}
	return size
}

// Sender sends logs over one connection, and chooses what to repeat. A hub and a client use it alike.
type Sender struct {
	Conn  transport.Conn
	Codec *Codec
	Logs  *Logs
	// ResendAfter is the least time after which a seat with nothing new has its unacknowledged inputs sent again.
	ResendAfter time.Duration

	cursors [MaxPlayers]cursor
	runs    []byte
	// extraCopies are those beyond minCopies, since adaptedAt. NewGap is set when the other end starts to report a gap.
	extraCopies int
	adaptedAt   time.Duration
	newGap      bool
}

// cursor is how far the other end has got with one seat.
type cursor struct {
	// delivered is the tick up to which inputs were acknowledged, or sent reliably.
	delivered uint64
	gap       bool
	// sent holds the last tick of each of the latest datagrams that had something new, newest first.
	sent   [maxCopies]uint64
	sentAt time.Duration
}

// Send sends a message reliably.
func (s *Sender) Send(m Message) { s.Conn.Send(s.Codec.Encode(m)) }

// Delivered returns the tick up to which a seat's inputs need no more sending.
func (s *Sender) Delivered(seat int) uint64 { return s.cursors[seat].delivered }

// Restart records that the other end has the inputs of some seats up to a tick, and none after it.
func (s *Sender) Restart(seats Seats, tick uint64) {
	for seat := range seats.All() {
		s.cursors[seat] = cursor{delivered: tick}
	}
}

// Acknowledge takes in what a packet acknowledges.
func (s *Sender) Acknowledge(p *Packet) {
	for seat := range s.cursors {
		c := &s.cursors[seat]
		ack := Ack{Last: p.Confirmed}
		if p.Acked.Has(seat) {
			ack = p.Acks[seat]
		}
		// An older acknowledgement was overtaken, or was sent before a reliable segment arrived.
		if ack.Last >= c.delivered {
			s.newGap = s.newGap || ack.Gap && !c.gap
			c.delivered, c.gap = ack.Last, ack.Gap
		}
	}
}

// SendPacket sends p with a segment for each of some seats that has inputs to send. Inputs go reliably, and once,
// on a connection that loses nothing, and also where they do not fit in a datagram.
func (s *Sender) SendPacket(p *Packet, seats Seats, now time.Duration) {
	lossy, copies := s.Conn.Lossy(), s.copies(now)
	var tooLarge Seats
	p.Segments, s.runs = p.Segments[:0], s.runs[:0]
	for seat := range seats.All() {
		c, log := &s.cursors[seat], &s.Logs[seat]
		fresh := log.last > c.sent[0]
		if c.delivered >= log.last || lossy && !fresh && now-c.sentAt < s.ResendAfter {
			continue
		}
		after, start := c.delivered, len(s.runs)
		if lossy && !c.gap {
			repeated := min(c.sent[copies-1], log.oldestWithin(repeatBudget))
			// Large inputs get fewer copies, rather than not fit.
			fits := min(c.sent[0], log.oldestWithin((datagramRuns-start)*3/4))
			after = max(after, repeated, fits)
		}
		runs, last := log.appendRuns(s.runs, after, datagramRuns-start)
		if last < log.last || len(runs) > datagramRuns {
			tooLarge |= 1 << seat
			continue
		}
		s.runs = runs
		p.Segments = append(p.Segments, Segment{Seat: seat, After: after, Runs: runs[start:]})
		if c.sentAt = now; !lossy {
			c.delivered = last
		} else if fresh {
			copy(c.sent[1:], c.sent[:])
			c.sent[0] = last
		}
	}
	if lossy {
		s.Conn.SendDatagram(s.Codec.Encode(p))
	} else {
		s.Send(p)
	}
	s.SendReliably(tooLarge)
}

// copies adapts and returns the number of datagrams that each input is in.
func (s *Sender) copies(now time.Duration) int {
	if s.newGap {
		s.extraCopies, s.adaptedAt, s.newGap = min(s.extraCopies+2, maxCopies-minCopies), now, false
	} else if now-s.adaptedAt > calmTime {
		s.extraCopies, s.adaptedAt = max(s.extraCopies-1, 0), now
	}
	return minCopies + s.extraCopies
}

// SendReliably sends, in messages, all the inputs of some seats that have not been delivered.
func (s *Sender) SendReliably(seats Seats) {
	for seat := range seats.All() {
		for c, log := &s.cursors[seat], &s.Logs[seat]; c.delivered < log.last; {
			runs, last := log.appendRuns(nil, c.delivered, maxRuns)
			s.Send(&Packet{Segments: []Segment{{Seat: seat, After: c.delivered, Runs: runs}}})
			c.delivered = last
		}
	}
}
