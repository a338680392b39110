package simnet_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
)

const ms = time.Millisecond

var bad = simnet.Conditions{Delay: 100 * ms, Jitter: 30 * ms, Loss: 0.2, Reorder: 0.05, Duplicate: 0.05}

func value[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// arrival says when a packet was sent, and how long it took.
type arrival struct{ sent, took time.Duration }

// end is one end of a connection whose packets hold the time at which they were sent.
type end struct {
	transport.Conn
	clock               transport.Network
	messages, datagrams []arrival
	closed              bool
	err                 error
}

func (e *end) stamp() []byte { return binary.LittleEndian.AppendUint64(nil, uint64(e.clock.Now())) }

func (e *end) arrival(packet []byte) arrival {
	sent := time.Duration(binary.LittleEndian.Uint64(packet))
	return arrival{sent, e.clock.Now() - sent}
}

func (e *end) Message(m []byte)  { e.messages = append(e.messages, e.arrival(m)) }
func (e *end) Datagram(d []byte) { e.datagrams = append(e.datagrams, e.arrival(d)) }
func (e *end) Closed(err error)  { e.closed, e.err = true, err }

func connect(net *simnet.Network, from, to transport.Network) (near, far *end) {
	near, far = &end{clock: net}, &end{clock: net}
	l := value(to.Listen("", func(c transport.Conn) transport.Handler {
		far.Conn = c
		return far
	}))
	near.Conn = from.Dial(l.URL()+"/room", near)
	net.Advance(5 * time.Second)
	return near, far
}

// stream sends a message and a datagram each millisecond, and waits for the last ones.
func stream(net *simnet.Network, from *end, count int) {
	for range count {
		from.Send(from.stamp())
		from.SendDatagram(from.stamp())
		net.Advance(ms)
	}
	net.Advance(5 * time.Second)
}

func share(arrivals []arrival, of int, counts func(i int, a arrival) bool) float64 {
	count := 0
	for i, a := range arrivals {
		if counts(i, a) {
			count++
		}
	}
	return float64(count) / float64(of)
}

func TestEachConditionHasItsEffect(t *testing.T) {
	const count = 10_000
	for _, c := range []struct {
		name              string
		network, ana, ben simnet.Conditions
		datagrams, late   float64       // the shares that arrive, and that take longer than least
		least, most       time.Duration // that a datagram takes
	}{
		{name: "none", datagrams: 1},
		{name: "delay", network: simnet.Conditions{Delay: 40 * ms}, datagrams: 1, least: 40 * ms, most: 40 * ms},
		{name: "jitter", network: simnet.Conditions{Delay: 40 * ms, Jitter: 9 * ms}, datagrams: 1, late: 1, least: 40 * ms, most: 49 * ms},
		{name: "loss", network: simnet.Conditions{Loss: 0.2}, datagrams: 0.8},
		{name: "duplicates", network: simnet.Conditions{Duplicate: 0.3}, datagrams: 1.3},
		{name: "reordering", network: simnet.Conditions{Reorder: 0.1}, datagrams: 1, late: 0.1, most: 50 * ms},
		{name: "no datagrams", network: simnet.Conditions{Duplicate: 1}, ben: simnet.Conditions{NoDatagrams: true}, datagrams: 1},
		{
			name: "those of the hosts add", network: simnet.Conditions{Delay: ms},
			ana: simnet.Conditions{Delay: 2 * ms, Loss: 0.2}, ben: simnet.Conditions{Delay: 4 * ms, Loss: 0.25},
			datagrams: 0.6, least: 7 * ms, most: 7 * ms,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			net := value(simnet.New(1, simnet.Conditions{}))
			near, far := connect(net, net.Host("ana"), net.Host("ben"))
			if err := errors.Join(net.Set(c.network), net.Host("ana").Set(c.ana), net.Host("ben").Set(c.ben)); err != nil {
				t.Fatal(err)
			}
			stream(net, near, count)
			stream(net, far, count)
			for _, e := range []*end{near, far} {
				arrived := share(e.datagrams, count, func(int, arrival) bool { return true })
				outside := share(e.datagrams, count, func(_ int, a arrival) bool { return a.took < c.least || a.took > c.most })
				late := share(e.datagrams, count, func(_ int, a arrival) bool { return a.took > c.least })
				if math.Abs(arrived-c.datagrams) > 0.02 || math.Abs(late-c.late) > 0.02 || outside > 0 {
					t.Errorf("of the datagrams, %v arrived, %v late, and %v outside the range", arrived, late, outside)
				}
				disorder := share(e.messages, count, func(i int, a arrival) bool { return a.sent != e.messages[0].sent+time.Duration(i)*ms })
				if len(e.messages) != count || disorder > 0 {
					t.Errorf("%d messages arrived, %v of them out of order", len(e.messages), disorder)
				}
			}
		})
	}
}

func TestALostMessageCostsARoundTripAndHoldsUpTheNext(t *testing.T) {
	net := value(simnet.New(1, simnet.Conditions{Delay: 50 * ms}))
	ana, ben := net.Host("ana"), net.Host("ben")
	near, far := connect(net, ana, ben)
	ana.Cut()
	near.Send(near.stamp())
	ana.Restore()
	stream(net, near, 1)
	if len(far.messages) != 2 || far.messages[0].took != 180*ms || far.messages[1].took != 180*ms || far.datagrams[0].took != 50*ms {
		t.Errorf("the messages are %v, and the datagrams %v", far.messages, far.datagrams)
	}
	// The handshake is one empty packet.
	if sent, got := ana.Traffic(), ben.Traffic(); sent != (simnet.Traffic{SentBytes: 32, SentPackets: 5}) || got != (simnet.Traffic{ReceivedBytes: 24, ReceivedPackets: 4}) {
		t.Errorf("the traffic is %+v and %+v", sent, got)
	}
}

func TestOneHostCanBeCutOffAndBroughtBack(t *testing.T) {
	for _, c := range []struct {
		name    string
		disturb func(*simnet.Host)
		lasts   time.Duration
		closes  bool
	}{
		{"a short cut", (*simnet.Host).Cut, 8 * time.Second, false},
		{"a long cut", (*simnet.Host).Cut, 11 * time.Second, true},
		{"a drop", (*simnet.Host).Drop, 0, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			net := value(simnet.New(1, simnet.Conditions{Delay: ms}))
			ana, ben := net.Host("ana"), net.Host("ben")
			near, far := connect(net, ana, ben)
			bystander, _ := connect(net, net.Host("cy"), ben)
			self, selfFar := connect(net, ana, ana)
			c.disturb(ana)
			near.Send(near.stamp())
			near.SendDatagram(near.stamp())
			self.Send(self.stamp())
			net.Advance(c.lasts)
			ana.Restore()
			net.Advance(time.Second)
			if (near.err != nil) != c.closes || (far.err != nil) != c.closes || (len(far.messages) == 0) != c.closes || len(far.datagrams) > 0 {
				t.Errorf("the ends are %+v and %+v", near, far)
			}
			if bystander.closed || self.closed || len(selfFar.messages) != 1 || selfFar.messages[0].took != 0 {
				t.Errorf("the bystander is %+v, and the loopback %+v", bystander, selfFar)
			}
			if again, accepted := connect(net, ana, ben); again.closed || accepted.Conn == nil {
				t.Errorf("connecting again gave %v", again.err)
			}
		})
	}
}

func TestTheSeedDecidesTheRun(t *testing.T) {
	run := func(seed uint64) []arrival {
		net := value(simnet.New(seed, bad))
		near, far := connect(net, net, net)
		stream(net, near, 1000)
		return append(far.messages, far.datagrams...)
	}
	if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
		t.Error("one seed gave two runs, or two seeds gave one")
	}
}

func TestTimersFireInOrderAtTheirOwnTime(t *testing.T) {
	net := value(simnet.New(1, bad))
	var fired []string
	start := func(name string, d time.Duration) func() {
		return net.AfterFunc(d, func() { fired = append(fired, fmt.Sprint(name, " ", net.Now())) })
	}
	start("b", 5*ms)
	start("c", 5*ms)
	start("stopped", 2*ms)()
	start("a", -ms)
	net.AfterFunc(6*ms, func() {
		start("nested", 4*ms)
		start("never", math.MaxInt64)
	})
	start("later", 11*ms)
	net.Advance(10 * ms)
	if got := strings.Join(fired, ", "); got != "a 0s, b 5ms, c 5ms, nested 10ms" {
		t.Error(got)
	}
}

func TestBadConditionsAreRefusedByName(t *testing.T) {
	net := value(simnet.New(1, bad))
	for _, c := range []struct {
		field      string
		conditions simnet.Conditions
	}{
		{"Delay", simnet.Conditions{Delay: -1}},
		{"Jitter", simnet.Conditions{Jitter: math.MaxInt64}},
		{"Loss", simnet.Conditions{Loss: 10}},
		{"Loss", simnet.Conditions{Loss: math.NaN()}},
		{"Reorder", simnet.Conditions{Reorder: -0.1}},
		{"Duplicate", simnet.Conditions{Duplicate: math.Inf(1)}},
	} {
		_, newErr := simnet.New(1, c.conditions)
		for _, err := range []error{newErr, net.Set(c.conditions), net.Host("ana").Set(c.conditions)} {
			if !errors.Is(err, simnet.ErrConditions) || !strings.Contains(err.Error(), c.field) {
				t.Errorf("%+v gave %v", c.conditions, err)
			}
		}
	}
}

func TestAnAddressIsCheckedAndBelongsToOneHost(t *testing.T) {
	net := value(simnet.New(1, bad))
	value(net.Host("ana").Listen(":1", nil))
	for address, ok := range map[string]bool{"0.0.0.0:1": false, "7777": false, ":70000": false, "": true, ":7777": true} {
		if _, err := net.Host("ana").Listen(address, nil); (err == nil) != ok {
			t.Errorf("%q gave %v", address, err)
		}
	}
	if l, err := net.Host("ben").Listen(":1", nil); err != nil || l.URL() != "sim://ben:1" {
		t.Error(l, err)
	}
}

func TestDegradingANetworkAddsTheConditionsOnceEachWay(t *testing.T) {
	net := value(simnet.New(1, simnet.Conditions{Delay: 3 * ms}))
	degraded := value(simulated.Degrade(net, 1, simulated.Conditions{Delay: 100 * ms, Loss: 0.2}))
	for _, sides := range [][2]transport.Network{{degraded, net}, {net, degraded}} {
		near, far := connect(net, sides[0], sides[1])
		stream(net, near, 5000)
		stream(net, far, 5000)
		for _, e := range []*end{near, far} {
			onTime := share(e.datagrams, 5000, func(_ int, a arrival) bool { return a.took == 103*ms })
			if math.Abs(onTime-0.8) > 0.02 || len(e.messages) != 5000 {
				t.Errorf("%v of the datagrams came on time, and %d messages came", onTime, len(e.messages))
			}
		}
	}
}

// echo sends back what it gets, or does nothing if it has no connection.
type echo struct{ to transport.Conn }

func (e echo) Message([]byte) {}
func (e echo) Closed(error)   {}
func (e echo) Datagram(d []byte) {
	if e.to != nil {
		e.to.SendDatagram(d)
	}
}

// eightPeers returns one tick of a warmed-up match, in which each peer sends a message, and a datagram that comes back.
func eightPeers() (tick func()) {
	net := value(simnet.New(1, bad))
	l := value(net.Host("relay").Listen("", func(c transport.Conn) transport.Handler { return echo{c} }))
	var peers [8]transport.Conn
	for i := range peers {
		peers[i] = net.Host(fmt.Sprint(i)).Dial(l.URL(), echo{})
	}
	packet := make([]byte, 32)
	tick = func() {
		for _, c := range peers {
			c.Send(packet)
			c.SendDatagram(packet)
		}
		net.Advance(time.Second / 60)
	}
	for range 2000 {
		tick()
	}
	return tick
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	if allocs := testing.AllocsPerRun(1000, eightPeers()); allocs > 0 {
		t.Errorf("a tick allocates %v times", allocs)
	}
}

func BenchmarkTickOfEightPeers(b *testing.B) {
	tick := eightPeers()
	for b.Loop() {
		tick()
	}
}
