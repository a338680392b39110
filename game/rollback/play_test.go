package rollback_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/relay"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

var near = simnet.Conditions{Delay: 20 * time.Millisecond}

func TestStatusesFollowAPeerThroughAMatch(t *testing.T) {
	s := newSession(t, 1, near, rollback.Players(3), rollback.WaitFor(2))
	host := s.add(arena(1))
	s.step(100)
	if host.Engine().Tick() != 0 {
		t.Errorf("the host ran %d ticks alone", host.Engine().Tick())
	}
	s.start(2).step(200)
	late := s.add(arena(3))
	s.until("it has joined", s.allPlay)
	late.host.Drop()
	s.step(10)
	s.until("it has rejoined", s.allPlay)
	s.agree()
	late.match.Close()
	for p, want := range map[*peer][]rollback.Status{
		host: {rollback.Waiting, rollback.Playing},
		late: {rollback.CatchingUp, rollback.Playing, rollback.Reconnecting, rollback.CatchingUp, rollback.Playing, rollback.Ended},
	} {
		if !slices.Equal(p.statuses, want) {
			t.Errorf("players %v went through %v, want %v", p.match.Players(), p.statuses, want)
		}
	}
	if ping := s.peers[1].match.Stats().Ping; ping < 2*near.Delay || ping > 2*near.Delay+tickLength {
		t.Errorf("the ping is %v", ping)
	}
	if rollback.Of(host.Local().World()) != host.match || rollback.Of(host.World()) != nil {
		t.Error("Of should give the match for the local world, and only for that")
	}
}

func TestInputTakesEffectAfterItsDelay(t *testing.T) {
	for _, delay := range []int{0, 1, 5} {
		s := newSession(t, 1, near, rollback.InputDelay(delay)).start(2)
		s.step(200)
		guest, firedAt := s.peers[1], uint64(0)
		eventbus.Subscribe(guest.EventBus(), func(shot) { firedAt = guest.Engine().Tick() })
		next := guest.Engine().Tick() + 1
		guest.tap("fire")
		if s.step(20); firedAt != next+uint64(delay) {
			t.Errorf("with a delay of %d, a press before tick %d fired at tick %d", delay, next, firedAt)
		}
	}
}

func TestAPeerStallsAtItsWindowAndLosesNoInput(t *testing.T) {
	for _, window := range []int{0, 1, 12} {
		s := newSession(t, 1, near, rollback.MaxPrediction(window), rollback.InputDelay(6)).start(2)
		host, shots := s.peers[0], 0
		eventbus.Subscribe(s.peers[1].EventBus(), func(shot) { shots++ }, eventbus.Confirmed())
		s.step(60)
		s.peers[1].host.Cut()
		s.step(60)
		host.tap("fire")
		s.step(60)
		if ahead := host.Engine().Tick() - host.match.Stats().Confirmed; ahead != uint64(window) || host.match.Status() != rollback.Stalled {
			t.Errorf("with a window of %d, the host is %v and %d ticks past the confirmed one", window, host.match.Status(), ahead)
		}
		var alpha float32
		eventbus.Subscribe(host.EventBus(), func(e system.Render) { alpha = e.Alpha })
		if must.OK(t, host.Frame(tickLength/2)); alpha != 1 {
			t.Errorf("a stalled game is drawn %v of the way into its last tick, so it would shake", alpha)
		}
		s.peers[1].host.Restore()
		s.step(120)
		s.agree()
		if shots != 1 || window == 0 && host.match.Stats().Rollbacks > 0 {
			t.Errorf("with a window of %d: %d shots, %+v", window, shots, host.match.Stats())
		}
	}
}

func TestSeveralPlayersShareAMachine(t *testing.T) {
	s := newSession(t, 1, near, rollback.Players(3))
	host, couch := s.add(arena(1)), s.add(arena(2), rollback.LocalPlayers(2))
	var shooters []int
	eventbus.Subscribe(host.EventBus(), func(e shot) { shooters = append(shooters, e.Player) })
	s.start(2).step(30)
	for _, local := range []int{2, 1} {
		couch.inject(local, "fire", 1)
		s.step(30)
	}
	if !slices.Equal(couch.match.Players(), []int{2, 3}) || !slices.Equal(shooters, []int{3, 2}) {
		t.Errorf("the machine has players %v, and %v fired", couch.match.Players(), shooters)
	}
}

func TestASpectatorNeverRollsBackAndHoldsUpNobody(t *testing.T) {
	s := newSession(t, 1, near).start(2)
	s.changeEvery = 5
	spectator := s.add(arena(3), rollback.Spectate())
	s.step(200)
	s.agree()
	spectator.host.Cut()
	stalls := s.peers[0].match.Stats().Stalls
	s.step(120)
	spectator.host.Restore()
	s.step(120)
	s.agree()
	behind := s.peers[0].Engine().Tick() - spectator.Engine().Tick()
	if spectator.match.Stats().Rollbacks > 0 || len(spectator.match.Players()) > 0 || s.peers[0].match.Stats().Stalls > stalls || behind > 20 {
		t.Errorf("the spectator is %d ticks behind with %+v, and the host has %+v", behind, spectator.match.Stats(), s.peers[0].match.Stats())
	}
}

func TestAJoinerThatHasPlayedAloneCatchesUpALittleInEachFrame(t *testing.T) {
	s := newSession(t, 1, simnet.Conditions{Delay: 250 * time.Millisecond}, rollback.WaitFor(1), rollback.MaxPrediction(40))
	g := arena(1)
	must.OK(t, g.Step(500))
	s.add(g)
	s.step(300)
	if len(entity.With[scorched](g.World())) == 0 {
		t.Fatal("no ship is scorched, so the joiner would know every type")
	}
	other := arena(2)
	must.OK(t, other.Step(10))
	joiner, heard := s.add(other), 0
	eventbus.Subscribe(other.EventBus(), func(system.Computation) { heard++ })
	s.peers = s.peers[:1]
	var loaded, most uint64
	eventbus.Subscribe(other.EventBus(), func(e system.Restored) {
		if !e.Rollback {
			loaded = other.Engine().Tick()
		}
	})
	s.until("it plays", func() bool {
		before := other.Engine().Tick()
		s.step(3)
		must.OK(t, other.Frame(4*tickLength))
		most = max(most, other.Engine().Tick()-max(before, loaded))
		return joiner.match.Status() == rollback.Playing
	})
	if ran := other.Engine().Tick() - loaded; most <= 5 || most > 5+8 || heard >= int(ran) {
		t.Errorf("a frame of four ticks ran up to %d, and %d of all %d were heard", most, heard, ran)
	}
	s.peers = append(s.peers, joiner)
	s.agree()
}

func TestPauseAndSpeedWaitForTheEndOfTheMatch(t *testing.T) {
	s := newSession(t, 1, near).start(2)
	s.step(100)
	host, guest := s.peers[0], s.peers[1]
	guest.Engine().Pause()
	must.OK(t, host.Engine().SetSpeed(3))
	from := host.Engine().Tick()
	for range 100 {
		s.net.Advance(tickLength)
		must.OK(t, host.Frame(tickLength), guest.Frame(tickLength))
	}
	for _, p := range s.peers {
		if ran := p.Engine().Tick() - from; ran < 97 || ran > 103 {
			t.Errorf("player %v ran %d ticks in 100 frames", p.match.Players(), ran)
		}
	}
	guest.match.Close()
	from = guest.Engine().Tick()
	if must.OK(t, guest.Frame(5*tickLength)); guest.Engine().Tick() != from || host.Engine().Speed() != 3 {
		t.Error("the game's own pause or speed was lost")
	}
}

func TestAGamePlaysAloneAfterItsMatch(t *testing.T) {
	s := newSession(t, 1, near, rollback.KeepRunning()).start(2)
	s.step(100)
	host, guest := s.peers[0], s.peers[1]
	host.Do(host.match.Close)
	s.until("both have left", func() bool { return host.ended() && guest.ended() })
	if host.match.Err() != nil || !errors.Is(guest.match.Err(), rollback.ErrLost) {
		t.Errorf("the host ended with %v, and the guest with %v", host.match.Err(), guest.match.Err())
	}
	for _, p := range s.peers {
		var shooters []int
		eventbus.Subscribe(p.EventBus(), func(e shot) { shooters = append(shooters, e.Player) })
		must.OK(t, p.Step(2))
		p.tap("fire")
		must.OK(t, p.Step(2), p.Restore(must.Get(p.Snapshot())))
		if ships := len(entity.With[ship](p.World())); ships != 1 || !slices.Equal(shooters, []int{1}) || input.Of(p.World()).Present(2) {
			t.Errorf("alone, there are %d ships, and %v fired", ships, shooters)
		}
	}
	again := newSession(t, 2, near)
	for _, p := range []*peer{guest, host} {
		p.Do(func() { again.add(p.Game) }) // as a menu would
		must.OK(t, p.Frame(3*tickLength))
	}
	again.start(2).agree()
}

func TestAMatchOnARelayOutlivesItsCreator(t *testing.T) {
	s := newSession(t, 1, near, rollback.Players(3))
	server := must.Get(relay.Listen(relay.Config{Network: s.net.Host("relay")}))
	defer server.Close()
	creator := &peer{Game: arena(1), host: s.net.Host("creator")}
	creator.match = must.Get(rollback.HostOnRelay(creator.Game, server.URL(), rollback.Players(3), rollback.Over(creator.host)))
	s.peers, s.changeEvery = append(s.peers, creator), 10
	s.step(30)
	s.start(3).step(100)
	creator.match.Close()
	s.step(100)
	if s.agree(); s.peers[1].ended() || s.peers[2].ended() {
		t.Errorf("the others ended with %v and %v", s.peers[1].match.Err(), s.peers[2].match.Err())
	}
}

// The count includes the 28 bytes of IP and UDP and about 30 of QUIC that each packet takes.
func TestTwoBusyPlayersUseUnderFourKilobytesASecond(t *testing.T) {
	const seconds, header = 20, 58
	s := newSession(t, 1, simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1}).start(2)
	s.changeEvery = 10
	before := s.peers[1].host.Traffic()
	s.step(60 * seconds)
	after := s.peers[1].host.Traffic()
	up := (after.SentBytes - before.SentBytes + header*(after.SentPackets-before.SentPackets)) / seconds
	down := (after.ReceivedBytes - before.ReceivedBytes + header*(after.ReceivedPackets-before.ReceivedPackets)) / seconds
	if t.Logf("%d bytes a second up, and %d down", up, down); up == 0 || max(up, down) >= 4000 {
		t.Fail()
	}
}
