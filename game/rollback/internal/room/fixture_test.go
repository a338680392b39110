package room_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/transport"
	"github.com/diorama/diorama/internal/transport/simulated"
)

const (
	tickRate = 60
	tickTime = time.Second / tickRate
	ms       = time.Millisecond
)

// fixture is a hub and some peers on a simulated network.
type fixture struct {
	t       testing.TB
	network *simulated.Network
	server  *simulated.Host
	hub     *hub.Hub
	clock   *suspendableClock
	hubURL  string
	url     string
	peers   []*peer
	// hashes holds the hash of each tick that any peer has confirmed, and submitted each input that any has submitted.
	hashes    map[uint64]uint64
	submitted map[playerTick][]byte
	// scriptedFrom, unless it is 0, is the first player whose inputs do not come from the fixture's peers.
	scriptedFrom int
}

type playerTick struct {
	player int
	tick   uint64
}

func newFixture(t testing.TB, seed uint64, conditions simulated.Conditions, config hub.Config) *fixture {
	t.Helper()
	network, err := simulated.New(seed, conditions)
	must(t, err)
	f := &fixture{t: t, network: network, server: network.Host("hub"), hashes: map[uint64]uint64{}, submitted: map[playerTick][]byte{}}
	f.clock = &suspendableClock{Network: f.server}
	f.hub, err = hub.New(f.clock, config)
	must(t, err)
	listener, err := f.server.Listen("", f.hub.Accept)
	must(t, err)
	f.hubURL = listener.URL()
	f.url = room.URL(f.hubURL, room.NewCode())
	return f
}

// suspendableClock is the hub's network. Its clock can jump, as that of a machine that has slept does.
type suspendableClock struct {
	transport.Network
	// jump is added to the clock just before the next timer fires.
	jump, offset time.Duration
}

func (c *suspendableClock) Now() time.Duration { return c.Network.Now() + c.offset }

func (c *suspendableClock) AfterFunc(d time.Duration, f func()) (stop func()) {
	if c.jump == 0 {
		return c.Network.AfterFunc(d, f)
	}
	return c.Network.AfterFunc(d, func() {
		c.offset, c.jump = c.offset+c.jump, 0
		f()
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// create adds the room's creator, and waits until the room exists.
func (f *fixture) create(localPlayers int, settings room.Settings) *peer {
	f.t.Helper()
	p := f.dial(room.Config{URL: f.url, Build: "v1", TickRate: tickRate, LocalPlayers: localPlayers, Create: &settings})
	p.tick, p.confirmed = settings.Tick, settings.Tick
	f.until("the room exists", 20*time.Second, func() bool { return p.Phase() != room.Connecting })
	return p
}

func (f *fixture) join(localPlayers int) *peer {
	return f.dial(room.Config{URL: f.url, Build: "v1", TickRate: tickRate, LocalPlayers: localPlayers})
}

func (f *fixture) dial(config room.Config) *peer {
	f.t.Helper()
	n := len(f.peers)
	p := &peer{
		f: f, host: f.network.Host(fmt.Sprint("peer", n)), random: rand.New(rand.NewPCG(uint64(n), 1)),
		speed: 1, window: 90, input: keyboard, predicted: map[playerTick]string{}, states: map[uint64][]byte{},
		pollAt: f.server.Now() + time.Duration(n)*5*ms%tickTime,
	}
	config.Network = p.host
	var err error
	p.Client, err = room.Dial(config)
	must(f.t, err)
	f.peers = append(f.peers, p)
	return p
}

// playing returns a room of peers with one player each, once all are playing.
func (f *fixture) playing(capacity, peers int) []*peer {
	f.t.Helper()
	f.create(1, room.Settings{Players: capacity, WaitFor: peers})
	for range peers - 1 {
		f.join(1)
	}
	f.untilPlaying(f.peers...)
	return slices.Clone(f.peers)
}

// run lets time pass. Each peer is polled by its own clock.
func (f *fixture) run(d time.Duration) {
	f.t.Helper()
	for end := f.server.Now() + d; f.server.Now() < end; {
		next := end
		for _, p := range f.peers {
			next = min(next, p.pollAt)
		}
		f.network.Advance(next - f.server.Now())
		for _, p := range f.peers {
			if p.pollAt <= next {
				p.poll()
			}
		}
	}
}

// until runs until something is true, and returns how long that took.
func (f *fixture) until(what string, limit time.Duration, done func() bool) time.Duration {
	f.t.Helper()
	start := f.server.Now()
	for !done() {
		if f.server.Now()-start > limit {
			for i, p := range f.peers {
				f.t.Logf("peer %d: phase %d, tick %d, confirmed %d, error %v", i, p.Phase(), p.tick, p.Confirmed(), p.Err())
			}
			f.t.Fatalf("waited %v until %s", limit, what)
		}
		f.run(tickTime)
	}
	return f.server.Now() - start
}

func (f *fixture) untilPlaying(peers ...*peer) {
	f.t.Helper()
	f.until("the peers play", time.Minute, func() bool {
		return !slices.ContainsFunc(peers, func(p *peer) bool {
			return p.Phase() != room.Playing || p.confirmed <= p.seatedAt
		})
	})
}

// peer uses a client as a match does. Its game's state is a hash of all confirmed joins, leaves and inputs.
// It fails the test if that differs from another peer's, or if an answer changes without Mispredicted saying so.
type peer struct {
	*room.Client
	f      *fixture
	host   *simulated.Host
	random *rand.Rand

	// These say how the peer behaves.
	speed     float64
	window    uint64 // how far it predicts
	input     func(*rand.Rand) []byte
	stateSize int
	frozen    bool // it does not poll
	paused    bool // it polls, and runs no ticks
	noAdjust  bool // it ignores Ahead
	notReady  bool // it never calls Ready
	noState   bool // it ignores StateWanted
	wrongFrom uint64

	pollAt                    time.Duration
	tick, confirmed, seatedAt uint64
	hash                      uint64
	predicted                 map[playerTick]string
	states                    map[uint64][]byte
	joins, leaves             []playerTick
	events                    []room.Event
	stalls                    int
}

func keyboard(r *rand.Rand) []byte {
	if r.IntN(10) > 0 {
		return nil
	}
	return randomBytes(r, 1+r.IntN(4))
}

func randomBytes(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func eventsOf[E room.Event](p *peer) (found []E) {
	for _, e := range p.events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// state returns the hash, repeated up to the state's size.
func (p *peer) state() []byte {
	hash := p.hash
	if p.wrongFrom != 0 && p.confirmed >= p.wrongFrom {
		hash++
	}
	state := binary.LittleEndian.AppendUint64(make([]byte, 0, p.stateSize+8), hash)
	for len(state) < p.stateSize {
		state = binary.LittleEndian.AppendUint64(state, hash+uint64(len(state)))
	}
	return state
}

func (p *peer) poll() {
	speed := p.speed
	if !p.noAdjust {
		speed *= 1 - min(max(0.02*p.Ahead(), -0.2), 0.2)
	}
	p.pollAt += time.Duration(float64(tickTime) / speed)
	if p.frozen {
		return
	}
	events := p.Poll(p.tick)
	p.events = append(p.events, events...)
	for _, e := range events {
		if e, ok := e.(room.StateLoaded); ok {
			p.load(e)
		}
	}
	if phase := p.Phase(); phase != room.Connecting && phase != room.Loading && phase != room.Closed {
		p.confirm()
		p.advance(events)
	}
	p.Flush()
}

func (p *peer) load(e room.StateLoaded) {
	p.tick, p.confirmed, p.hash, p.stateSize = e.Tick, e.Tick, binary.LittleEndian.Uint64(e.State), len(e.State)
	clear(p.predicted)
	if !slices.Equal(p.state(), e.State) || e.Tick > p.Confirmed() {
		p.f.t.Fatalf("the state of tick %d is damaged, or is past the confirmed tick %d", e.Tick, p.Confirmed())
	}
}

func describe(in room.InputDetail) string {
	flags := byte('0')
	for i, flag := range []bool{in.Joined, in.Left, in.Present} {
		if flag {
			flags += 1 << i
		}
	}
	return string(flags) + string(in.Data)
}

// confirm rolls back, and then runs the newly confirmed ticks.
func (p *peer) confirm() {
	t := p.f.t
	if from, ok := p.Mispredicted(); ok {
		for tick := max(from, p.confirmed+1); tick <= p.tick; tick++ {
			p.predict(tick)
		}
	}
	if p.Confirmed() < p.confirmed {
		t.Fatalf("the confirmed tick went back from %d to %d", p.confirmed, p.Confirmed())
	}
	for p.confirmed < p.Confirmed() {
		p.confirmed++
		digest := binary.LittleEndian.AppendUint64(nil, p.hash)
		for player := 1; player <= p.Capacity(); player++ {
			at, in := playerTick{player, p.confirmed}, p.InputDetail(p.confirmed, player)
			want, submitted := p.f.submitted[at]
			scripted := p.f.scriptedFrom != 0 && player >= p.f.scriptedFrom
			if in.Missing || in.Present && !scripted && (!submitted || !slices.Equal(in.Data, want)) {
				t.Fatalf("%v is confirmed as %+v, and %v was submitted", at, in, want)
			}
			if predicted, ok := p.predicted[at]; ok && predicted != describe(in) {
				t.Fatalf("%v changed from %q to %q, and Mispredicted did not say so", at, predicted, describe(in))
			}
			delete(p.predicted, at)
			if digest = append(digest, describe(in)...); in.Joined {
				p.joins = append(p.joins, at)
			} else if in.Left {
				p.leaves = append(p.leaves, at)
			}
		}
		p.hash = xxhash.Sum64(digest)
		if other, ok := p.f.hashes[p.confirmed]; ok && other != p.hash {
			t.Fatalf("two peers confirmed different inputs for tick %d", p.confirmed)
		}
		p.f.hashes[p.confirmed] = p.hash
		if p.confirmed%tickRate == 0 && p.stateSize < 1<<20 {
			p.states[p.confirmed] = p.state()
			delete(p.states, p.confirmed-20*tickRate)
			p.ReportHash(p.confirmed, binary.LittleEndian.Uint64(p.states[p.confirmed]))
		}
	}
	p.tick = max(p.tick, p.confirmed)
	p.Release(p.confirmed)
}

func (p *peer) predict(tick uint64) {
	for player := 1; player <= p.Capacity(); player++ {
		p.predicted[playerTick{player, tick}] = describe(p.InputDetail(tick, player))
	}
}

// advance answers the events, and runs one predicted tick, or several if the peer is far behind.
func (p *peer) advance(events []room.Event) {
	for _, e := range events {
		switch e := e.(type) {
		case room.Seated:
			p.seatedAt, p.tick = e.Tick, min(p.tick, e.Tick-1)
			for at := range p.predicted {
				if at.tick >= e.Tick {
					delete(p.predicted, at)
				}
			}
		case room.StateWanted:
			if e.Exact && !p.noState {
				p.SendState(e.Request, e.Tick, p.states[e.Tick])
			} else if !p.noState {
				p.SendState(e.Request, p.confirmed, p.state())
			}
		}
	}
	if !p.notReady {
		p.Ready()
	}
	ticks := 1
	if !p.noAdjust {
		ticks += min(max(int(-p.Ahead())/8, 0), 4)
	}
	for range ticks {
		if p.paused || !p.Started() {
			return
		} else if p.tick >= p.confirmed+p.window {
			p.stalls++
			return
		}
		for p.CanSubmit() && p.NextTick() <= p.tick+1 {
			var inputs [][]byte
			for _, player := range p.Players() {
				inputs = append(inputs, p.input(p.random))
				p.f.submitted[playerTick{player, p.NextTick()}] = inputs[len(inputs)-1]
			}
			p.Submit(inputs)
		}
		p.tick++
		p.predict(p.tick)
	}
}
