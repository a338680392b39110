package room_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/transport/simulated"
)

// The fixture checks every byte of each state that is loaded.
func TestALargeStateArrivesWithoutStallingTheMatch(t *testing.T) {
	size := 40 << 20
	if testing.Short() {
		size = 4 << 20
	}
	for name, conditions := range map[string]simulated.Conditions{
		"near":         {Delay: ms},
		"far":          {Delay: 50 * ms, Jitter: 10 * ms},
		"no datagrams": {Delay: 50 * ms, NoDatagrams: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 1, conditions, hub.Config{})
			peers := f.playing(3, 2)
			f.run(3 * time.Second)
			for _, p := range peers {
				p.stateSize, p.window = size, 16
			}
			joiner := f.join(1)
			took := f.until("the state arrives", time.Minute, func() bool { return joiner.stateSize == size })
			t.Logf("%d MiB took %v", size>>20, took)
			f.untilPlaying(joiner)
			if stalls := peers[0].stalls + peers[1].stalls; stalls > 0 || peers[0].Sending() || peers[1].Sending() {
				t.Errorf("the players stalled for %d ticks, or one is still sending", stalls)
			}
		})
	}
}

func TestAnotherPeerIsAskedWhenADonorFails(t *testing.T) {
	for name, fail := range map[string]func(*peer){
		"it never answers": func(p *peer) { p.noState = true },
		"it declines": func(p *peer) {
			p.noState = true
			p.f.run(200 * ms)
			p.SendState(eventsOf[room.StateWanted](p)[0].Request, 0, nil)
		},
		"it goes silent halfway":   func(p *peer) { p.f.run(700 * ms); p.frozen = true },
		"it loses its connection":  func(p *peer) { p.f.run(700 * ms); p.host.Drop(); p.frozen = true },
		"it leaves before the end": func(p *peer) { p.f.run(700 * ms); p.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Second})
			peers := f.playing(3, 2)
			next, first := peers[0], peers[1] // The creator was asked more recently, for the second peer.
			first.stateSize, next.stateSize = 4<<20, 4<<20
			joiner := f.join(1)
			fail(first)
			f.untilPlaying(joiner)
			if len(eventsOf[room.StateWanted](first)) != 1 || len(eventsOf[room.StateWanted](next)) != 2 {
				t.Error("each player should have been asked once for the joiner")
			}
		})
	}
}

func TestAJoinerIsRefusedWhenNobodyHasTheState(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	creator := f.create(1, room.Settings{Players: 2, WaitFor: 2})
	creator.noState = true
	joiner := f.join(1)
	f.run(time.Second)
	creator.Close()
	if f.run(time.Second); !errors.Is(joiner.Err(), room.ErrNoState) {
		t.Errorf("the error is %v", joiner.Err())
	}
}

func TestPeersThatDesyncGetEachOthersState(t *testing.T) {
	f := newFixture(t, 1, simulated.Conditions{Delay: 100 * ms, Loss: 0.2}, hub.Config{})
	peers := f.playing(3, 3)
	tick := (peers[0].confirmed/tickRate + 3) * tickRate
	for _, p := range peers {
		p.stateSize = 100_000
	}
	peers[1].wrongFrom = tick - 10
	f.run(15 * time.Second)
	for i, p := range peers {
		desyncs, states := eventsOf[room.Desync](p), eventsOf[room.DesyncState](p)
		if len(desyncs) != 1 || len(states) != 1 {
			t.Fatalf("peer %d got %d desyncs and %d states", i, len(desyncs), len(states))
		}
		d := desyncs[0]
		other := peers[slices.IndexFunc(peers, func(p *peer) bool { return slices.Equal(p.Players(), d.OtherPlayers) })]
		if (i == 1) == (other == peers[1]) || d.Tick != tick || states[0].Tick != tick || !slices.Equal(states[0].State, other.states[tick]) {
			t.Errorf("peer %d got %+v, with %d bytes of tick %d", i, d, len(states[0].State), states[0].Tick)
		}
	}
}

func TestASpectatorsDesyncIsOnlyItsOwn(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	peers := f.playing(2, 2)
	spectator := f.join(0)
	f.run(time.Second)
	spectator.wrongFrom = 1
	f.run(5 * time.Second)
	if len(eventsOf[room.DesyncState](spectator)) != 1 || len(eventsOf[room.Desync](peers[0]))+len(eventsOf[room.Desync](peers[1])) != 0 {
		t.Errorf("the events are %+v, %+v and %+v", spectator.events, peers[0].events, peers[1].events)
	}
}

func TestADesyncEndsWithoutAStateIfNoneCanCome(t *testing.T) {
	for name, prevent := range map[string]func(p, other *peer){
		"the other peer never answers": func(_, _ *peer) {},
		"the other peer leaves":        func(_, other *peer) { other.Close() },
		"the connection breaks":        func(p, _ *peer) { p.host.Drop() },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{})
			peers := f.playing(2, 2)
			p, other := peers[0], peers[1]
			other.wrongFrom, other.noState = 1, true
			f.until("the desync", 5*time.Second, func() bool { return len(eventsOf[room.Desync](p)) > 0 })
			prevent(p, other)
			f.run(10 * time.Second)
			if states := eventsOf[room.DesyncState](p); len(states) != 1 || states[0].State != nil {
				t.Errorf("the states are %+v", states)
			}
		})
	}
}

func TestASpectatorSuppliesAStateOnlyIfNoPlayerHasOneAndItsOwnIsValid(t *testing.T) {
	for _, c := range []struct {
		name                   string
		playerLeaves, desynced bool
		want                   error
	}{
		{"the player never answers", false, false, room.ErrNoState},
		{"the player has left", true, false, nil},
		{"the player has left, and the spectator had a desync", true, true, room.ErrNoState},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 1, lag50, hub.Config{Timeout: time.Second})
			player, spectator := f.create(1, room.Settings{Players: 2, WaitFor: 1}), f.join(0)
			if f.run(time.Second); c.desynced {
				spectator.wrongFrom = 1
			}
			f.run(3 * time.Second)
			if player.noState = true; c.playerLeaves {
				player.Close()
			}
			joiner := f.join(1)
			f.run(15 * time.Second)
			if asked := len(eventsOf[room.StateWanted](spectator)) > 0; !errors.Is(joiner.Err(), c.want) || asked != (c.want == nil) {
				t.Errorf("the joiner's error is %v; the spectator was asked: %v", joiner.Err(), asked)
			}
		})
	}
}

func TestDecliningTheStateOfADesyncDoesNotCountAgainstADonor(t *testing.T) {
	f := newFixture(t, 1, lag50, hub.Config{})
	peers := f.playing(2, 2)
	spectator := f.join(0)
	f.run(time.Second)
	spectator.wrongFrom, peers[0].noState, peers[1].noState = 1, true, true
	f.run(10 * time.Second)
	for _, p := range peers {
		p.noState, p.events = false, nil
	}
	for range 4 {
		f.join(0)
		f.run(time.Second)
	}
	if a, b := len(eventsOf[room.StateWanted](peers[0])), len(eventsOf[room.StateWanted](peers[1])); a != 2 || b != 2 {
		t.Errorf("the players supplied %d and %d of four states", a, b)
	}
}
