package room_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/game/rollback/internal/room/wire"
	"github.com/diorama/diorama/internal/transport/simulated"
)

func TestAPeerThatPlaysInBurstsIsDroppedOnlyBelowAQuarterOfTheSpeed(t *testing.T) {
	for _, c := range []struct {
		ticks   uint64
		every   time.Duration
		dropped bool
	}{
		{33, 4800 * ms, true},
		{33, 3 * time.Second, true},
		{33, 1500 * ms, false},
	} {
		f := newFixture(t, 1, simulated.Conditions{}, hub.Config{})
		peers := f.playing(2, 2)
		honest, bursty := peers[0], peers[1]
		honest.window, honest.noAdjust, bursty.paused, bursty.notReady = c.ticks, true, true, true
		f.scriptedFrom = 2
		for range 10 {
			f.run(c.every)
			for range c.ticks {
				bursty.Submit([][]byte{nil})
			}
		}
		if dropped := len(honest.leaves) > 0; dropped != c.dropped {
			t.Errorf("%d ticks every %v: dropped is %v", c.ticks, c.every, dropped)
		}
	}
}

func TestASlowMatchDropsNobodyWhoIsNotToBlame(t *testing.T) {
	for name, slow := range map[string]func(a, b *peer){
		"lockstep, with one slow link": func(a, b *peer) {
			a.window, b.window = 2, 2
			must(t, b.host.Set(simulated.Conditions{Delay: 300 * ms, Loss: 0.1}))
		},
		"prediction, with one slow link": func(a, b *peer) {
			a.window, b.window = 30, 30
			must(t, b.host.Set(simulated.Conditions{Delay: 500 * ms, Loss: 0.1}))
		},
		"both run at a tenth of the speed": func(a, b *peer) { a.speed, b.speed = 0.1, 0.1 },
	} {
		f := newFixture(t, 1, lag50, hub.Config{})
		peers := f.playing(2, 2)
		slow(peers[0], peers[1])
		if f.run(2 * time.Minute); len(peers[0].leaves) > 0 {
			t.Errorf("%s: the leaves are %v", name, peers[0].leaves)
		}
	}
}

func TestComingBackJustBeforeTheTimeoutDoesNotAvoidThePenalty(t *testing.T) {
	for name, comeBack := range map[string]func(*peer) *peer{
		"it reconnects":          func(p *peer) *peer { p.host.Drop(); return p },
		"it joins as a new peer": func(p *peer) *peer { p.Close(); p.f.run(200 * ms); return p.f.join(1) },
	} {
		f := newFixture(t, 1, lag50, hub.Config{})
		peers := f.playing(2, 2)
		honest, staller := peers[0], peers[1]
		honest.window = 30
		for f.server.Now() < 3*time.Minute {
			staller.paused = true
			f.until("the staller is seated", time.Minute, func() bool { return staller.Phase() == room.Playing })
			f.run(4500 * ms)
			staller = comeBack(staller)
			f.run(100 * ms)
		}
		if speed := float64(honest.confirmed) / tickRate / f.server.Now().Seconds(); speed < 0.7 {
			t.Errorf("%s: the match ran at %.2f of its speed", name, speed)
		}
	}
}

func TestOldStallsAreForgotten(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Second})
	p := f.playing(2, 2)[1]
	stall := func() (wait time.Duration) {
		p.paused = true
		f.until("it is dropped", 5*time.Second, func() bool { return p.Phase() != room.Playing })
		p.paused = false
		wait = f.until("it is seated", time.Minute, func() bool { return p.Phase() == room.Playing })
		f.untilPlaying(p)
		return wait
	}
	_, _, third := stall(), stall(), stall()
	f.run(40 * time.Second)
	if later := stall(); third < 1900*ms || later > 500*ms {
		t.Errorf("it waited %v after the third stall, and %v after one much later", third, later)
	}
}

func TestAHubThatWasSuspendedBlamesNobody(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	peers := f.playing(4, 3)
	away := peers[2]
	away.host.Drop()
	away.frozen, peers[0].stateSize, peers[1].stateSize = true, 4<<20, 4<<20
	joiner := f.join(1)
	f.run(500 * ms)
	f.clock.jump = 2 * time.Minute
	f.run(time.Second)
	away.frozen = false
	f.untilPlaying(away, joiner)
	asked := len(eventsOf[room.StateWanted](peers[0])) + len(eventsOf[room.StateWanted](peers[1])) + len(eventsOf[room.StateWanted](away))
	if leaves := peers[0].leaves; len(leaves) != 1 || asked != 3 {
		t.Errorf("the leaves are %v, and %d states were asked for three joiners", leaves, asked)
	}
}

func TestANewcomerTakesThePlaceOfThePeerThatHasBeenDisconnectedLongest(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	peers := f.playing(3, 3)
	for _, p := range []*peer{peers[2], peers[1]} {
		p.host.Drop()
		p.frozen = true
		f.run(time.Second)
	}
	tooMany := f.join(3)
	f.run(time.Second)
	newcomer := f.join(1)
	f.untilPlaying(newcomer)
	peers[1].frozen, peers[2].frozen = false, false
	f.run(time.Second)
	f.untilPlaying(peers[1])
	if !errors.Is(tooMany.Err(), room.ErrFull) || !slices.Equal(newcomer.Players(), peers[2].Players()) || !errors.Is(peers[2].Err(), wire.Expired) {
		t.Errorf("three players got %v, one got the places %v, and the old owner got %v", tooMany.Err(), newcomer.Players(), peers[2].Err())
	}
}

func TestANewcomerDoesNotDisplaceTheOnlyCopyOfTheState(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	owner := f.create(2, room.Settings{Players: 2, WaitFor: 2})
	owner.host.Drop()
	owner.frozen = true
	newcomer := f.join(1)
	f.run(time.Second)
	owner.frozen = false
	if f.untilPlaying(owner); !errors.Is(newcomer.Err(), room.ErrFull) {
		t.Errorf("the newcomer got %v", newcomer.Err())
	}
}
