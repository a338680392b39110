package rollback_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// replayer returns an arena that can load any state. Outside a match, a load needs the types that are in no cache.
func replayer() *game.Game {
	g := arena(9)
	check(g.AddTypes(rock{}, bullet{}, scorched{}, scores{}))
	return g
}

func TestARecordingOfAMatchReplaysWithItsChecks(t *testing.T) {
	for name, c := range map[string]struct {
		peer          int
		before, after bool // it starts before the match, and stops after it
		cutFor        int
	}{
		"from before hosting":  {before: true},
		"from before joining":  {peer: 1, before: true},
		"from the middle":      {peer: 1},
		"on after the match":   {peer: 1, after: true},
		"across a long outage": {peer: 1, cutFor: 2400},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "from the middle" {
				t.Skip("the short run has one row")
			}
			s := newSession(t, 1, distant)
			s.changeEvery = 15
			games, file := []*game.Game{arena(1), arena(2)}, new(bytes.Buffer)
			g := games[c.peer]
			var recorder *save.Recorder
			if c.before {
				recorder = must.Get(save.Record(file, g))
				must.OK(t, g.Step(20))
			}
			s.add(games[0])
			s.add(games[1])
			s.start(2).step(100)
			if !c.before {
				recorder = must.Get(save.Record(file, g))
			}
			p, hashes := s.peers[c.peer], map[uint64]uint64{}
			eventbus.Subscribe(g.Local().EventBus(), func(e rollback.Confirmed) {
				must.OK(t, p.match.HashAt(e.Tick+40, func(hash uint64) { hashes[e.Tick+40] = hash }))
			})
			reloaded := false
			eventbus.Subscribe(g.EventBus(), func(e system.Restored) { reloaded = reloaded || !e.Rollback })
			s.step(100)
			p.host.Cut()
			s.step(c.cutFor)
			p.host.Restore()
			s.until("everybody plays", s.allPlay)
			s.step(200)
			if reloaded != (c.cutFor > 0) {
				t.Errorf("after a cut of %d ticks, a state was loaded: %v", c.cutFor, reloaded)
			}
			wantTick := p.match.Stats().Confirmed
			wantHash := hashes[wantTick]
			if c.after {
				p.match.Close()
				must.OK(t, g.Step(20))
				wantTick, wantHash = g.Engine().Tick(), g.Hash()
			}
			must.OK(t, recorder.Stop())

			withLocal := replayer()
			must.OK(t, input.Install(withLocal.Local().Stage))
			for _, replayed := range []*game.Game{replayer(), withLocal} {
				must.OK(t, save.Replay(bytes.NewReader(file.Bytes()), replayed))
				if replayed.Engine().Tick() != wantTick || replayed.Hash() != wantHash || p.match.Stats().Rollbacks < 10 {
					t.Errorf("the replay ends at tick %d with hash %x, want %d with %x", replayed.Engine().Tick(), replayed.Hash(), wantTick, wantHash)
				}
			}
			changed := replayer()
			eventbus.Subscribe(changed.EventBus(), func(shot) { entity.Resource[scores](changed.World()).ByPlayer[7]++ })
			if _, ok := errors.AsType[*save.Divergence](save.Replay(file, changed)); !ok {
				t.Error("a game with other rules passed the replay's checks")
			}
		})
	}
}

func TestARecordingKeepsTheConfirmedTickThatFailed(t *testing.T) {
	errPlanted := errors.New("planted")
	faulty := onTick(func(c *system.Context, tick uint64) {
		if tick == 80 {
			c.Fail(errPlanted)
		}
	})
	s, file := newSession(t, 1, distant), new(bytes.Buffer)
	host := s.add(arena(1, faulty))
	s.add(arena(2, faulty))
	recorder := must.Get(save.Record(file, host.Game))
	s.until("it fails", host.ended)
	must.OK(t, recorder.Stop())
	replayed := arena(3, faulty)
	if err := save.Replay(file, replayed); !errors.Is(err, errPlanted) || replayed.Engine().Tick() != 80 {
		t.Errorf("at tick %d: %v", replayed.Engine().Tick(), err)
	}
}

func TestARecordingThatCouldNotBeReplayedIsRefused(t *testing.T) {
	s := newSession(t, 1, near).start(2)
	host := s.peers[0]
	_, err := save.Record(new(bytes.Buffer), host.Game, save.Detailed())
	wantError(t, err, game.ErrArgument, "Detailed")
	recorder := must.Get(save.Record(new(bytes.Buffer), host.Game))
	s.step(30)
	entity.Resource[scores](host.World()).ByPlayer[7]++
	if s.step(1); recorder.Stop() == nil {
		t.Error("a write between ticks went into the recording unnoticed")
	}
}
