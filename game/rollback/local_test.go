package rollback_test

import (
	"errors"
	"slices"
	"strings"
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
)

// duo is a host and a guest, 100 ms apart, who both keep tapping a key, so that each often rolls back.
type duo struct {
	t       *testing.T
	net     *simnet.Network
	games   [2]*game.Game
	matches [2]*rollback.Match
	ticks   int
}

// newDuo starts a match of the scenes that build returns for each peer.
func newDuo(t *testing.T, build func(peer int) game.Option) *duo {
	d := &duo{t: t, net: must.Get(simnet.New(1, simnet.Conditions{Delay: 100 * time.Millisecond}))}
	for i := range d.games {
		d.games[i] = game.New(game.Seed(1), build(i))
	}
	d.matches[0] = must.Get(rollback.Host(d.games[0], rollback.Over(d.net.Host("host"))))
	d.matches[1] = must.Get(rollback.Join(d.games[1], "'"+d.matches[0].URL()+"/'\n", rollback.Over(d.net.Host("guest")))) // as it may be pasted
	return d
}

func (d *duo) run(ticks int) {
	d.t.Helper()
	for range ticks {
		d.ticks++
		d.net.Advance(time.Second / 60)
		for _, g := range d.games {
			must.OK(d.t, eventbus.Post(g.EventBus(), input.Injected{Name: "jump", Value: float32(d.ticks / 2 % 2)}), g.Step(1))
		}
	}
}

// localSystem returns the option for a local half with one system.
func localSystem(setup func(*system.Context)) scene.Option {
	return scene.Local(scene.Systems(system.New("local", func(c *system.Context) error {
		setup(c)
		return nil
	})))
}

// atTick returns the option for a simulated system that acts on one tick of its scene.
func atTick(tick uint64, act func(*system.Context) error) scene.Option {
	return scene.Systems(system.New("timed", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			if c.Ticks() == tick {
				c.Fail(act(c))
			}
		})
		return nil
	}))
}

func TestAHalfHearsTheConfirmedEventOfTheTickThatPausedIt(t *testing.T) {
	type scored struct{}
	var heard [2]int
	d := newDuo(t, func(peer int) game.Option {
		return game.Scenes(scene.New("play",
			atTick(100, func(c *system.Context) error {
				system.Emit(c, scored{})
				return scene.StageOf(c).PushScene("over")
			}),
			localSystem(func(c *system.Context) { system.On(c.Simulation(), func(scored) { heard[peer]++ }, system.Confirmed()) }),
		), scene.New("over"))
	})
	if d.run(300); heard != [2]int{1, 1} {
		t.Errorf("the peers heard it %v times", heard)
	}
}

func TestARollbackThatRepeatsARestartDoesNotRestartTheHalfAgain(t *testing.T) {
	var populated [2]int
	d := newDuo(t, func(peer int) game.Option {
		return game.Scenes(scene.New("round", atTick(100, func(c *system.Context) error { return scene.StageOf(c).RestartScene("round") }),
			scene.Local(scene.Populate(func(*system.Context) error {
				populated[peer]++
				return nil
			}))))
	})
	for d.games[0].Engine().Tick() < 150 {
		d.run(1)
	}
	populated = [2]int{}
	if d.run(1000); populated != [2]int{10, 10} || d.matches[0].Stats().Rollbacks < 100 {
		t.Errorf("10 restarts populated the halves %v times, with %+v", populated, d.matches[0].Stats())
	}
}

func TestOnEnterMayRelyOnTheSeat(t *testing.T) {
	type avatar struct{ Player int }
	d := newDuo(t, func(int) game.Option {
		return game.Scenes(scene.New("play", scene.Entity(avatar{1}), scene.Entity(avatar{2}), localSystem(func(c *system.Context) {
			system.NewCache[struct{ _ []avatar }](c.Simulation()).OnEnter(func(id entity.ID) {
				if a, _ := entity.Value[avatar](c.Simulation().World(), id); a.Player == input.Seat(c, 1) {
					c.Must(c.Spawn(entity.ChildOf(id), a))
				}
			})
		})))
	})
	check := func(peer, want int) {
		t.Helper()
		if _, got, _ := scene.Query[avatar](d.games[peer].Local().Stage); !slices.Equal(got, []avatar{{want}}) {
			t.Errorf("peer %d follows %v, and should follow player %d", peer, got, want)
		}
	}
	d.run(200)
	check(0, 1)
	check(1, 2)
	d.matches[1].Close()
	d.run(2)
	check(1, 1)
}

func TestCommandsWaitUntilThePlayerHasJoined(t *testing.T) {
	var guest *system.Context
	var heard []string
	d := newDuo(t, func(peer int) game.Option {
		names := system.New("names", func(c *system.Context) error {
			input.OnSent(c, func(player int, name string) {
				if peer == 0 && player == 2 {
					heard = append(heard, name)
				}
			}, system.Confirmed())
			return nil
		})
		return game.Scenes(scene.New("lobby", scene.Systems(names), localSystem(func(c *system.Context) { guest = c })))
	})
	must.OK(t, input.Send(guest, 1, "Ben"))
	if d.run(200); !slices.Equal(heard, []string{"Ben"}) {
		t.Errorf("the host heard %q", heard)
	}
	for want, err := range map[string]error{
		"count its players from 1": input.Send(guest, input.Seat(guest, 1), "Ben"),
		"pass the value itself":    input.Send(guest, 1, new("Ben")),
		"axes cannot change":       input.Of(guest.World()).BindAxis("y", "up", "down"),
	} {
		if !errors.Is(err, input.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestAnOutsideSubscriberCannotPostIntoAMatch(t *testing.T) {
	d := newDuo(t, func(int) game.Option { return game.Scenes(scene.New("play")) })
	var err error
	bus := d.games[0].EventBus()
	eventbus.Subscribe(bus, func(system.Computation) { err = eventbus.Post(bus, "cheat") })
	if d.run(200); !errors.Is(err, rollback.ErrInMatch) {
		t.Errorf("the post gave %v", err)
	}
}

func TestTheLastTicksOfAMatchAreHeardWithItsSeats(t *testing.T) {
	var seats []int
	d := newDuo(t, func(peer int) game.Option {
		return game.Scenes(scene.New("play", localSystem(func(c *system.Context) {
			system.On(c.Simulation(), func(system.Computation) {
				if peer == 1 {
					seats = append(seats, input.Seat(c, 1))
				}
			}, system.Confirmed())
		})))
	})
	d.run(200)
	seats = nil
	if d.matches[1].Close(); !slices.Equal(slices.Compact(seats), []int{2}) {
		t.Errorf("the guest heard the unconfirmed ticks as players %v", seats)
	}
}

func TestAfterAnOutagePlayingMeansThatInputCounts(t *testing.T) {
	d := newDuo(t, func(int) game.Option { return game.Scenes(scene.New("play")) })
	d.run(200)
	link := d.net.Host("guest")
	must.OK(t, link.Set(simnet.Conditions{Delay: 3 * time.Second}))
	d.run(480)
	must.OK(t, link.Set(simnet.Conditions{}))
	host, rejoined, presses := d.games[0], false, map[uint64]int{}
	eventbus.Subscribe(host.EventBus(), func(input.Joined) { rejoined = true })
	eventbus.Subscribe(host.EventBus(), func(e input.Pressed) {
		if e.Player == 2 {
			presses[host.Engine().Tick()]++
		}
	}, eventbus.EveryRun())
	absent := 0
	for range 900 {
		clear(presses)
		if d.run(1); d.matches[1].Status() == rollback.Playing && !input.Of(d.games[1].World()).Present(2) {
			absent++
		}
		for tick, n := range presses {
			if n > 1 {
				t.Errorf("tick %d got %d presses", tick, n)
			}
		}
	}
	if !rejoined || absent > 3 {
		t.Errorf("the guest was playing but absent for %d ticks; rejoined: %v", absent, rejoined)
	}
}

func TestASpectatorWhoFallsBehindIsCatchingUp(t *testing.T) {
	build := func(int) game.Option { return game.Scenes(scene.New("play")) }
	d := newDuo(t, build)
	g, link := game.New(build(0)), d.net.Host("spectator")
	m := must.Get(rollback.Join(g, d.matches[0].URL(), rollback.Over(link), rollback.Spectate()))
	caughtUp := false
	for tick := range 900 {
		switch tick {
		case 200:
			link.Cut()
		case 600:
			link.Restore()
		}
		d.run(1)
		must.OK(t, g.Step(1))
		caughtUp = caughtUp || tick > 600 && m.Status() == rollback.CatchingUp
	}
	if behind := d.games[0].Engine().Tick() - g.Engine().Tick(); !caughtUp || m.Status() != rollback.Playing || behind > 60 {
		t.Errorf("it is %v and %d ticks behind; it was catching up: %v", m.Status(), behind, caughtUp)
	}
}
