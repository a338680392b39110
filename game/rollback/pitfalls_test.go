package rollback_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// distant is 150 ms each way: nine ticks, so with no input delay every change of input is mispredicted.
var distant = simnet.Conditions{Delay: 150 * time.Millisecond}

func TestMispredictedTicksAreNotReportedAsDesyncs(t *testing.T) {
	s := newSession(t, 1, distant, rollback.InputDelay(0), rollback.CheckEvery(1)).start(2)
	s.step(60)
	const taps = 20
	for range taps {
		s.peers[0].tap("fire")
		s.peers[1].tap("left")
		s.step(25)
	}
	s.agree()
	for i, p := range s.peers {
		if stats := p.match.Stats(); p.ended() || stats.Rollbacks < taps || stats.Resimulated < 8*taps {
			t.Errorf("peer %d: %+v, %v", i, stats, p.match.Err())
		}
	}
}

func TestOnlyAChangeOfInputCausesARollback(t *testing.T) {
	s := newSession(t, 1, distant).start(2)
	s.peers[1].inject(1, "right", 1)
	s.step(60)
	before := s.peers[0].match.Stats().Rollbacks
	s.step(300)
	if n := s.peers[0].match.Stats().Rollbacks - before; n != 0 {
		t.Errorf("a held key caused %d rollbacks", n)
	}
	s.peers[1].inject(1, "right", 0)
	s.step(60)
	if n := s.peers[0].match.Stats().Rollbacks - before; n != 1 {
		t.Errorf("a release caused %d rollbacks", n)
	}
}

// The host's bullet first gets the ID that, after the rollback, belongs to the other player's earlier bullet.
func TestALocalChildNeverFollowsAnotherEntityAfterARollback(t *testing.T) {
	type label struct{ Player int }
	labels := onTick(func(c *system.Context, _ uint64) {
		w := c.World()
		for _, id := range entity.With[bullet](w.Simulation()) {
			if b, _ := entity.Value[bullet](w.Simulation(), id); w.FirstChild(c.Must(w.Anchor(id))) == 0 {
				c.Must(c.Spawn(label(b), at(0, 0), entity.ChildOf(id)))
			}
		}
	})
	s := newSession(t, 1, distant, rollback.InputDelay(0))
	g := arena(1)
	must.OK(t, g.Apply(game.Local(game.Scenes(scene.New("labels", scene.Systems(labels))))))
	host := s.add(g)
	s.start(2).step(60)
	seen := map[int]int{}
	for tick := range 600 {
		switch tick % 20 {
		case 0:
			s.peers[1].tap("fire")
		case 3:
			host.tap("fire")
		}
		s.step(1)
		w := g.Local().World()
		for _, id := range entity.With[label](w) {
			l, _ := entity.Value[label](w, id)
			if b, alive := entity.Value[bullet](g.World(), w.Anchored(id)); !alive || b.Player != l.Player {
				t.Fatalf("at tick %d, player %d's label follows %s", g.Engine().Tick(), l.Player, g.World().Describe(w.Anchored(id)))
			}
			seen[l.Player]++
		}
	}
	s.agree()
	if seen[1] == 0 || seen[2] == 0 || host.match.Stats().Rollbacks < 30 {
		t.Errorf("labels were seen %v times, in %+v", seen, host.match.Stats())
	}
}

func TestEachShotIsHeardOnceHoweverOftenItsTickRuns(t *testing.T) {
	const shots = 92
	runs, calls := 0, 0
	s := newSession(t, 1, distant, rollback.InputDelay(0))
	noisy := func(counts bool) (g *game.Game) {
		g = arena(1, system.New("noise", func(c *system.Context) error {
			system.On(c, func(shot) {
				system.Emit(c, sound.Play{File: "long.ogg"})
				if counts {
					runs++
					g.Do(func() { calls++ })
				}
			})
			return nil
		}))
		render.DisplayOf(g.World()).Assets = os.DirFS("../../system/sound/testdata")
		must.OK(t, sound.Install(g.Stage))
		return g
	}
	host, guest := s.add(noisy(true)), s.add(noisy(false))
	var heard, confirmed, started int
	eventbus.Subscribe(host.EventBus(), func(shot) { heard++ })
	eventbus.Subscribe(host.EventBus(), func(shot) { confirmed++ }, eventbus.Confirmed())
	s.start(2).step(60)
	mixer := sound.MixerOf(host.World())
	for i := range shots {
		[]*peer{host, guest}[i%2].tap("fire")
		for range 4 {
			guest.tap("up")
			s.step(4)
		}
		started += len(mixer.Playing())
		eventbus.Publish(host.EventBus(), sound.Stop{Name: "long.ogg"}) // so that a restart would be counted too
	}
	s.agree()
	if heard != shots || confirmed != shots || calls != shots || started != shots || runs < 2*shots {
		t.Errorf("%d shots in %d runs gave %d sounds, %d events, %d confirmed events and %d calls of Do", shots, runs, started, heard, confirmed, calls)
	}
}

func TestTheOthersAgreeOnTheTickAtWhichAPlayerLeft(t *testing.T) {
	for name, disconnect := range map[string]func(*peer){
		"closing":     func(p *peer) { p.match.Close() },
		"a cut cable": func(p *peer) { p.host.Cut() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, 1, simnet.Conditions{Delay: 40 * time.Millisecond, Loss: 0.2}, rollback.Players(3)).start(3)
			must.OK(t, s.peers[1].host.Set(simnet.Conditions{Delay: 100 * time.Millisecond}))
			gone, player := s.peers[2], s.peers[2].match.Players()[0]
			var leftAt [2][]uint64
			for i := range leftAt {
				eventbus.Subscribe(s.peers[i].Local().EventBus(), func(e rollback.Confirmed) {
					if e.Input.Players[player-1].Left {
						leftAt[i] = append(leftAt[i], e.Tick)
					}
				})
			}
			s.changeEvery = 3
			s.step(100)
			disconnect(gone)
			s.peers = s.peers[:2]
			s.until("both have seen the player leave", func() bool { return len(leftAt[0]) > 0 && len(leftAt[1]) > 0 })
			s.agree()
			if !slices.Equal(leftAt[0], leftAt[1]) || len(leftAt[0]) != 1 || input.Of(s.peers[1].World()).Present(player) {
				t.Errorf("the player left at the ticks %v", leftAt)
			}
		})
	}
}

func TestAFastClockStaysInStepWithNoStall(t *testing.T) {
	for name, run := range map[string]func(p *peer, tick int) error{
		"by frames": func(p *peer, _ int) error { return p.Frame(tickLength * 101 / 100) },
		"by steps":  func(p *peer, tick int) error { return p.Step(1 + tick%100/99) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, 1, simnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}).start(2)
			s.step(300)
			slow, fast := s.peers[0], s.peers[1]
			stalls := slow.match.Stats().Stalls + fast.match.Stats().Stalls
			for tick := range 1000 { // left alone, the fast clock would end 10 ticks ahead
				s.net.Advance(tickLength)
				must.OK(t, slow.Frame(tickLength), run(fast, tick))
				if gap := int64(fast.Engine().Tick() - slow.Engine().Tick()); gap < -2 || gap > 2 {
					t.Fatalf("after %d frames the fast peer is %d ticks ahead", tick, gap)
				}
			}
			if n := slow.match.Stats().Stalls + fast.match.Stats().Stalls - stalls; n > 0 || fast.Engine().Speed() != 1 {
				t.Errorf("there were %d stalls, and the engine's speed reads %v", n, fast.Engine().Speed())
			}
		})
	}
}
