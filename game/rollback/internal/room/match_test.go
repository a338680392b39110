package room_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport/simulated"
)

var lag50 = simulated.Conditions{Delay: 50 * ms}

// The fixture compares each tick that a peer confirms with what the other peers confirmed and with what was submitted.
func TestEveryPeerConfirmsTheSameStream(t *testing.T) {
	seeds := uint64(56)
	if testing.Short() {
		seeds = 7
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { playWithMishaps(t, seed) })
	}
}

func playWithMishaps(t *testing.T, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 2))
	conditions := simulated.Conditions{
		Delay: []time.Duration{250, 0, 30, 100}[seed%4] * ms, Jitter: time.Duration(r.IntN(40)) * ms,
		Loss: []float64{0.2, 0.2, 0}[seed%3], Reorder: 0.1, Duplicate: 0.1,
	}
	f := newFixture(t, seed, conditions, hub.Config{Timeout: 3 * time.Second, RejoinTime: 5 * time.Minute})
	capacity := 2 + int(seed%7)
	free := capacity - 1
	first := f.create(1, room.Settings{Players: capacity, WaitFor: 1 + r.IntN(2), Tick: r.Uint64N(1 << 40)})
	first.stateSize = r.IntN(100_000)
	for range 40 {
		p := f.peers[r.IntN(len(f.peers))]
		switch mishap := r.IntN(10); {
		case mishap < 4 && len(f.peers) < 12 || len(f.peers) == 1:
			players := min(max(r.IntN(3), 2-len(f.peers)), free)
			free -= players
			p = f.join(players)
			must(t, p.host.Set(simulated.Conditions{NoDatagrams: r.IntN(3) == 0}))
			if r.IntN(3) == 0 {
				p.input = func(r *rand.Rand) []byte { return randomBytes(r, r.IntN(1+r.IntN(room.MaxInput+1))) }
			}
			f.until("the hub answers", 20*time.Second, func() bool { return p.Phase() != room.Connecting })
		case mishap == 4:
			p.host.Drop()
		case mishap == 5:
			p.host.SetCut(!p.frozen && r.IntN(2) == 0)
		case mishap == 6:
			p.frozen = !p.frozen
		case mishap == 7:
			p.paused = !p.paused
		case mishap == 8 && p != first && p.Phase() == room.Playing && capacity > 2:
			p.host.SetCut(false)
			p.Close()
			f.run(8 * time.Second)
			if r.IntN(2) == 0 {
				f.join(len(p.Players()))
			}
		}
		f.run(time.Duration(r.IntN(2000)) * ms)
	}

	var players, present []*peer
	for _, p := range f.peers {
		p.host.SetCut(false)
		p.frozen, p.paused = false, false
	}
	f.run(15 * time.Second)
	for _, p := range f.peers {
		if err := p.Err(); err == nil {
			if present = append(present, p); len(p.Players()) > 0 {
				players = append(players, p)
			}
		} else if !errors.Is(err, room.ErrClosed) && !errors.Is(err, room.ErrFull) && !errors.Is(err, room.ErrNoState) {
			// A place stays taken if its peer's goodbye was lost, and every donor of a state may have been frozen.
			t.Fatal(err)
		}
	}
	f.untilPlaying(players...)
	goal := players[0].confirmed + 10*tickRate
	f.until("everybody confirms ten more seconds", 30*time.Second, func() bool {
		return !slices.ContainsFunc(present, func(p *peer) bool { return p.confirmed < goal })
	})
	for _, p := range f.peers {
		if desyncs := eventsOf[room.Desync](p); len(desyncs) > 0 {
			t.Errorf("a false desync: %+v", desyncs)
		}
	}
}

func TestPlayStartsWhenEnoughPlayersAreReady(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	creator := f.create(2, room.Settings{Players: 5, WaitFor: 4, Tick: 1000})
	spectator, second := f.join(0), f.join(1)
	f.run(10 * time.Second)
	if creator.Started() || creator.Phase() != room.AwaitingSeat || second.Phase() != room.AwaitingSeat || creator.Confirmed() != 1000 {
		t.Fatalf("with three of four players: phases %d and %d, confirmed %d", creator.Phase(), second.Phase(), creator.Confirmed())
	}
	third := f.join(1)
	f.untilPlaying(creator, second, third)
	f.run(time.Second)
	if want := []playerTick{{1, 1001}, {2, 1001}, {3, 1001}, {4, 1001}}; !slices.Equal(spectator.joins, want) {
		t.Errorf("the spectator saw the joins %v, want %v", spectator.joins, want)
	}
	if got := fmt.Sprint(creator.Players(), spectator.Players(), second.Players(), third.Players()); got != "[1 2] [] [3] [4]" {
		t.Errorf("the player numbers are %s", got)
	}
}

func TestAPeerThatFailsHoldsUpTheOthersOnlyUntilTheTimeout(t *testing.T) {
	const timeout = 2 * time.Second
	for _, c := range []struct {
		name   string
		fail   func(*peer)
		within time.Duration
	}{
		{"it leaves", func(p *peer) { p.Close() }, 300 * ms},
		{"its connection breaks", func(p *peer) { p.host.Drop(); p.frozen = true }, 300 * ms},
		{"its network is cut", func(p *peer) { p.host.SetCut(true) }, timeout + 500*ms},
		{"it stops polling", func(p *peer) { p.frozen = true }, timeout + 500*ms},
		{"it polls and supplies no input", func(p *peer) { p.paused = true }, timeout + 500*ms},
		{"it runs at a tenth of the speed", func(p *peer) { p.speed, p.noAdjust, p.window = 0.1, true, 2 }, 2 * timeout},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{Timeout: timeout})
			peers := f.playing(3, 3)
			creator, b, third := peers[0], peers[1], peers[2]
			b.window, third.window = 20, 60
			creator.notReady = true
			c.fail(creator)
			f.until("the others see the player leave", c.within, func() bool { return len(b.leaves) > 0 && len(third.leaves) > 0 })
			left := b.confirmed
			f.run(10 * time.Second)
			if len(b.leaves) != 1 || b.leaves[0].player != 1 || !slices.Equal(b.leaves, third.leaves) {
				t.Errorf("the others saw the leaves %v and %v", b.leaves, third.leaves)
			}
			if b.confirmed < left+9*tickRate {
				t.Errorf("ten seconds confirmed only %d ticks", b.confirmed-left)
			}
		})
	}
}

func TestOnlyPlayersHoldUpARoom(t *testing.T) {
	for name, behave := range map[string]func(*fixture){
		"a spectator that stops polling": func(f *fixture) { p := f.join(0); f.run(time.Second); p.frozen = true },
		"a spectator that is cut off":    func(f *fixture) { p := f.join(0); f.run(time.Second); p.host.SetCut(true) },
		"a joiner that never loads":      func(f *fixture) { f.join(1).frozen = true },
		"a joiner that is never ready":   func(f *fixture) { f.join(1).notReady = true },
		"a joiner that catches up":       func(f *fixture) { f.join(1) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{})
			a := f.playing(3, 2)[0]
			f.run(3 * time.Second)
			a.window = 14
			behave(f)
			f.run(time.Minute)
			if a.stalls > 0 || len(a.leaves) > 0 {
				t.Errorf("a player stalled for %d ticks, and saw the leaves %v", a.stalls, a.leaves)
			}
		})
	}
}

func TestAPeerThatSendsFarAheadGetsNobodyDropped(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Second})
	peers := f.playing(2, 2)
	peers[0].noAdjust = true
	peers[1].speed, peers[1].noAdjust, peers[1].window = 5, true, 2*room.MaxAhead
	f.run(20 * time.Second)
	if ahead := peers[1].NextTick() - 1 - peers[1].Confirmed(); ahead > room.MaxAhead || ahead < room.MaxAhead-5 || len(peers[0].leaves) > 0 {
		t.Errorf("the fast peer is %d ticks ahead, and the leaves are %v", ahead, peers[0].leaves)
	}
}

func TestAPeerThatKeepsHoldingUpTheRoomWaitsLongerEachTime(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Second})
	peers := f.playing(2, 2)
	peers[1].paused = true
	f.run(time.Minute)
	if seated := len(eventsOf[room.Seated](peers[1])); seated < 3 || seated > 12 {
		t.Errorf("it was seated %d times in a minute", seated)
	}
}

func TestRejoiningKeepsThePlayerNumbers(t *testing.T) {
	for _, c := range []struct {
		name   string
		away   time.Duration
		states int
	}{
		{"soon, with the missed inputs", 8 * time.Second, 1},
		{"later, with a new state", 50 * time.Second, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{})
			a := f.create(1, room.Settings{Players: 4, WaitFor: 3})
			b := f.join(2)
			f.untilPlaying(a, b)
			b.host.SetCut(true)
			f.run(c.away)
			stranger := f.join(1)
			stranger.notReady = true
			if f.run(time.Second); !slices.Equal(stranger.Players(), []int{4}) {
				t.Errorf("a stranger has the players %v, and should have the free place", stranger.Players())
			}
			b.host.SetCut(false)
			f.untilPlaying(b)
			f.run(time.Second)
			if states := len(eventsOf[room.StateLoaded](b)); states != c.states || !slices.Equal(b.Players(), []int{2, 3}) {
				t.Errorf("it has loaded %d states, and has the players %v", states, b.Players())
			}
			if len(a.joins) != 5 || len(a.leaves) != 2 {
				t.Errorf("the other peer saw the joins %v and the leaves %v", a.joins, a.leaves)
			}
		})
	}
}

func TestAMatchSurvivesEverybodyLosingTheConnection(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	peers := f.playing(3, 3)
	f.server.SetCut(true)
	f.run(20 * time.Second)
	f.server.SetCut(false)
	f.untilPlaying(peers...)
	if seated := len(eventsOf[room.Seated](peers[0])); seated != 2 {
		t.Errorf("the creator was seated %d times", seated)
	}
}

func TestTheTimeToRejoinEnds(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{RejoinTime: 10 * time.Second})
	peers := f.playing(3, 3)
	peers[1].host.SetCut(true)
	peers[2].host.Drop()
	peers[2].frozen = true
	f.run(25 * time.Second)
	peers[2].frozen = false
	f.run(2 * time.Second)
	if !errors.Is(peers[1].Err(), room.ErrConnection) || !errors.Is(peers[2].Err(), wire.Expired) {
		t.Errorf("the errors are %v and %v", peers[1].Err(), peers[2].Err())
	}
	newcomer := f.join(2)
	f.untilPlaying(newcomer)

	peers[0].Close()
	newcomer.Close()
	f.run(time.Second)
	if stats := f.hub.Stats(); stats != (hub.Stats{}) {
		t.Errorf("after everybody has left, the hub holds %+v", stats)
	}
}

func TestClocksStayInStep(t *testing.T) {
	for _, c := range []struct {
		name   string
		delays []time.Duration
		speeds []float64
	}{
		{"one of two is 1% fast", []time.Duration{50, 50}, []float64{1.01, 1}},
		{"the fast one hosts", []time.Duration{0, 200}, []float64{1.01, 1}},
		{"one of four is 1% slow", []time.Duration{10, 240, 80, 120}, []float64{1, 0.99, 1, 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, simulated.Conditions{Jitter: 40 * ms, Loss: 0.1}, hub.Config{})
			peers := f.playing(len(c.delays), len(c.delays))
			for i, p := range peers {
				p.speed = c.speeds[i]
				must(t, p.host.Set(simulated.Conditions{Delay: c.delays[i] * ms}))
			}
			f.run(15 * time.Second)
			widest, start := 0.0, peers[0].tick
			for range 600 {
				f.run(100 * ms)
				least, most := math.Inf(1), 0.0
				for _, p := range peers {
					tick := float64(p.tick) - float64(p.pollAt-f.server.Now())/float64(tickTime)
					least, most = min(least, tick), max(most, tick)
				}
				widest = max(widest, most-least)
			}
			ticks := peers[0].tick - start
			t.Logf("at most %.2f ticks apart; %d ticks in a minute", widest, ticks)
			if widest > 2 || ticks < 3550 || ticks > 3650 {
				t.Error("want at most 2 ticks apart, and about 3,600 ticks")
			}
			for i, p := range peers {
				if want := 2*c.delays[i]*ms + 40*ms; (p.RTT()-want).Abs() > 10*ms || p.stalls > 0 {
					t.Errorf("peer %d has the round trip %v, want %v; it stalled %d times", i, p.RTT(), want, p.stalls)
				}
			}
		})
	}
}

func stick(r *rand.Rand) []byte { return randomBytes(r, 6) }

func TestTwoPlayersUseUnder4KBASecond(t *testing.T) {
	// Each packet has 55 bytes of IP, UDP and QUIC headers, and its acknowledgement is a packet of 53 bytes.
	const seconds, packetOverhead = 60, 55 + 53
	for _, c := range []struct {
		name       string
		conditions simulated.Conditions
		input      func(*rand.Rand) []byte
	}{
		{"keyboard", simulated.Conditions{Delay: 100 * ms}, keyboard},
		{"stick", simulated.Conditions{Delay: 100 * ms}, stick},
		{"stick, jitter and 2% loss", simulated.Conditions{Delay: 100 * ms, Jitter: 20 * ms, Loss: 0.02}, stick},
		{"keyboard, jitter and 20% loss", simulated.Conditions{Delay: 100 * ms, Jitter: 20 * ms, Loss: 0.2}, keyboard},
		{"stick, no datagrams", simulated.Conditions{Delay: 100 * ms, NoDatagrams: true}, stick},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, c.conditions, hub.Config{})
			a, b := f.create(1, room.Settings{Players: 2, WaitFor: 2, Tick: 100_000}), f.join(1)
			a.input, b.input = c.input, c.input
			f.untilPlaying(a, b)
			before := b.host.Traffic()
			f.run(seconds * time.Second)
			after := b.host.Traffic()
			up := (after.SentBytes - before.SentBytes + packetOverhead*(after.SentPackets-before.SentPackets)) / seconds
			down := (after.ReceivedBytes - before.ReceivedBytes + packetOverhead*(after.ReceivedPackets-before.ReceivedPackets)) / seconds
			t.Logf("%d bytes a second up, and %d down", up, down)
			if up >= 4000 || down >= 4000 || b.stalls > 0 {
				t.Errorf("want under 4,000, and no stall; there were %d", b.stalls)
			}
		})
	}
}

func TestLossSeldomCostsARoundTrip(t *testing.T) {
	f := newFixture(t, 1, simulated.Conditions{Delay: 100 * ms, Loss: 0.2}, hub.Config{})
	peers := f.playing(2, 2)
	peers[0].input, peers[1].input = stick, stick
	f.run(30 * time.Second)
	late := 0
	const samples = 10_000
	for range samples {
		// The path takes 12 ticks. A retransmission on either half of it takes 12 more, after 9 for the lost packets.
		if f.run(tickTime); peers[0].tick-peers[0].confirmed >= 33 {
			late++
		}
	}
	t.Logf("%d of %d ticks were confirmed a round trip late", late, samples)
	if late > samples/50 {
		t.Error("want at most 2%")
	}
}

func TestAKeyPressDoesNotWaitForTheNextRegularPacket(t *testing.T) {
	f := newFixture(t, 1, simulated.Conditions{}, hub.Config{})
	peers := f.playing(2, 2)
	var next []byte
	peers[0].input = func(*rand.Rand) []byte { return next }
	for wait := range 6 {
		f.run(time.Second + time.Duration(wait)*tickTime)
		tick := peers[0].NextTick()
		next = []byte("jump")
		f.until("the key is pressed", time.Second, func() bool { return peers[0].NextTick() > tick })
		next = nil
		f.network.Advance(0)
		if peers[1].Poll(peers[1].tick); string(peers[1].Input(tick, 1).Data) != "jump" {
			t.Errorf("the press at tick %d was held back", tick)
		}
	}
}
