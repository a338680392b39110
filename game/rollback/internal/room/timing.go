package room

import (
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

const (
	// playingRate is the packets a second from a playing peer. It decides the bandwidth more than the size of the inputs does:
	// each packet has about 55 bytes of IP, UDP and QUIC headers, and quic-go acknowledges it in another packet of that size.
	playingRate = 20
	// watchingRate is the packets a second from any other peer. They carry only acknowledgements.
	watchingRate = 10
)

// timing measures the round trip, follows the other peers' clocks, and paces the client's packets.
type timing struct {
	tickRate int
	// tick is what the user gave the last Poll, at polledAt.
	tick     uint64
	polledAt time.Duration

	rtt             time.Duration
	samples         int
	others          wire.RemoteClock
	packets, hashes wire.Bucket
	sentAt          time.Duration
}

func (t *timing) receive(p *wire.Packet, at time.Duration) {
	if p.HasStamp {
		// The mean of the first samples, and then a moving average.
		t.samples = min(t.samples+1, 32)
		t.rtt += (time.Duration(wire.StampOf(at)-p.Stamp)*time.Millisecond - t.rtt) / time.Duration(t.samples)
	}
	if p.HasClock && t.samples > 0 {
		t.others.Report(p.ClockTick()+wire.Ticks(t.rtt/2, t.tickRate), at, t.tickRate)
	} else if p.HasStamp {
		t.others = wire.RemoteClock{}
	}
}

func (t *timing) stamp(p *wire.Packet, now time.Duration, playing bool) {
	p.HasStamp, p.Stamp = true, wire.StampOf(now)
	if playing && t.samples > 0 {
		p.SetClock(float64(t.tick) + wire.Ticks(now-t.polledAt+t.rtt/2, t.tickRate))
	}
}

func (t *timing) ahead() float64 {
	if others, ok := t.others.At(t.polledAt, t.tickRate); ok {
		return float64(t.tick) - others
	}
	return 0
}

// packetDue reports whether to send a packet now. An input with data may borrow from the next packet's time,
// so a key press goes out at once, while a stick that moves in every tick keeps to the rate.
func (t *timing) packetDue(now time.Duration, playing, hasData bool) bool {
	rate := watchingRate
	if playing {
		rate = playingRate
	}
	interval := time.Second / time.Duration(rate)
	// A packet may go up to a sixth of the interval early. Flush is called once a tick, so a call that
	// came just before the packet was due would otherwise delay it by a whole tick.
	burst := interval * 7 / 6
	// A packet may go a whole interval early if it has data. So may one after a long gap: otherwise an early
	// packet would be followed by a pause of two intervals, which would delay the others' confirmed ticks.
	if hasData || now-t.sentAt > burst {
		burst += interval
	}
	if !t.packets.Take(now, 1, rate, burst) {
		return false
	}
	t.sentAt = now
	return true
}

// hashDue reports whether another hash may be sent. It keeps a game that is catching up quickly within the hub's limit on messages.
func (t *timing) hashDue() bool {
	return t.hashes.Take(t.polledAt, 1, wire.MaxMessageRate/2, time.Second)
}

// lead returns how many ticks a joiner asks for between the others' newest input and its own first one:
// time for the hub's answer to come, for the game to go from the confirmed tick to the present, and for the input to travel.
func (t *timing) lead() uint64 {
	rtt := min(t.rtt, time.Second/2) // a longer one is usually left over from the outage that caused the rejoin
	return min(uint64(wire.Ticks(2*rtt+250*time.Millisecond, t.tickRate)), MaxAhead)
}
