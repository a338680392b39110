package rollback_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/relay"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/transform"
)

// wantError fails the test unless err wraps target and has some text.
func wantError(t *testing.T, err, target error, text string) {
	t.Helper()
	if !errors.Is(err, target) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, target, text)
	}
}

func TestBadArgumentsAreRefusedAndLeaveTheGameOffline(t *testing.T) {
	over := rollback.Over(newSession(t, 1, near).net)
	g := arena(1)
	for text, opts := range map[string][]rollback.Option{
		"Players is 1":        {rollback.Players(1)},
		"Players is 9":        {rollback.Players(9)},
		"to wait for is 3":    {rollback.WaitFor(3)},
		"LocalPlayers is 0":   {rollback.LocalPlayers(0)},
		"players is 2":        {rollback.LocalPlayers(3)},
		"InputDelay is -1":    {rollback.InputDelay(-1)},
		"MaxPrediction is 24": {rollback.MaxPrediction(rollback.MaxTicks + 1)},
		"CheckEvery is 0":     {rollback.CheckEvery(0)},
		"Version is 129":      {rollback.Version(strings.Repeat("v", 129))},
		"Over is nil":         {rollback.Over(nil)},
		"Certificate":         {rollback.Certificate(tls.Certificate{})},
	} {
		_, err := rollback.Host(g, append([]rollback.Option{over}, opts...)...)
		wantError(t, err, game.ErrArgument, text)
	}
	_, err := rollback.Join(g, "no code", over)
	wantError(t, err, game.ErrArgument, "code")
	_, err = rollback.Host(nil, over)
	wantError(t, err, game.ErrArgument, "nil")
	_, err = rollback.Host(g.Local(), over)
	wantError(t, err, game.ErrArgument, "local game")
	if must.OK(t, g.Step(3)); g.Engine().Tick() != 3 {
		t.Error("the game does not play")
	}
	defer must.Get(rollback.Host(g, over)).Close()
	_, err = rollback.Host(g, over)
	wantError(t, err, game.ErrBusy, "already")
}

// withHealth and withOtherHealth give games two types of one name, as two builds would.
func withHealth(g *game.Game) *game.Game {
	type health struct{ Points int }
	must.Get(g.AddEntity(health{3}))
	return g
}

func withOtherHealth(g *game.Game) *game.Game {
	type health struct{ Points, Armour int }
	must.Get(g.AddEntity(health{3, 0}))
	return g
}

func TestARefusalEndsTheGameWithItsReason(t *testing.T) {
	same := func() *game.Game { return withHealth(arena(2)) }
	for name, c := range map[string]struct {
		game   func() *game.Game
		option rollback.Option
		want   error
		text   string
	}{
		"another version":   {same, rollback.Version("1.1"), rollback.ErrBuild, "1.1"},
		"too many players":  {same, rollback.LocalPlayers(2), rollback.ErrRefused, "full"},
		"another tick rate": {func() *game.Game { return game.New(game.TickRate(30)) }, nil, rollback.ErrBuild, "30"},
		"another axis": {func() *game.Game {
			g := same()
			bindings := input.Of(g.World()).Bindings()
			bindings.Axes = append(bindings.Axes, input.Axis{Name: "z", Negative: "jump", Positive: "fire"})
			must.OK(t, input.Of(g.World()).SetBindings(bindings))
			return g
		}, nil, rollback.ErrBuild, "axes"},
		"another system": {func() *game.Game { return withHealth(arena(2, onTick(func(*system.Context, uint64) {}))) }, nil, rollback.ErrBuild, "on tick"},
		"another scene": {func() *game.Game {
			g := same()
			must.OK(t, g.AddScene(scene.New("bonus")))
			return g
		}, nil, rollback.ErrBuild, "bonus"},
		"another field": {func() *game.Game { return withOtherHealth(arena(2)) }, nil, rollback.ErrBuild, "health has other fields"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, 1, near)
			host, g := s.add(withHealth(arena(1))), c.game()
			hash := g.Hash()
			refused := s.add(g, c.option)
			s.until("it is refused", refused.ended)
			wantError(t, g.Err(), c.want, c.text)
			if g.Hash() != hash || host.ended() {
				t.Errorf("the refusal changed the joiner's game, or ended the host's match with %v", host.match.Err())
			}
			s.step(30)
			s.add(same())
			s.start(3).agree()
		})
	}
}

func TestAGameThatCannotBeSavedSaysSo(t *testing.T) {
	subscribeLate := onTick(func(c *system.Context, tick uint64) {
		if tick == 5 {
			system.On(c, func(shot) {})
		}
	})
	s := newSession(t, 1, near, rollback.WaitFor(1))
	host := s.add(arena(1, subscribeLate))
	s.step(30)
	joiner := s.add(arena(2, subscribeLate))
	s.until("it is refused", joiner.ended)
	wantError(t, joiner.Err(), rollback.ErrRefused, "SkipLate")
	host.match.Close()
	_, err := rollback.Host(host.Game, rollback.Over(host.host))
	wantError(t, err, save.ErrUnsavable, "SkipLate")

	s = newSession(t, 1, near, rollback.SaveOptions(save.SkipLate()))
	s.add(host.Game)
	s.add(arena(2, subscribeLate))
	s.start(2).agree()
}

func TestAHostThatStaysOutOfReachEndsTheGame(t *testing.T) {
	s := newSession(t, 1, near).start(2)
	s.peers[0].host.Cut()
	guest := s.peers[1]
	s.until("the guest gives up", guest.ended)
	if wantError(t, guest.Step(1), rollback.ErrLost, "connection"); !slices.Contains(guest.statuses, rollback.Reconnecting) {
		t.Errorf("it went through %v", guest.statuses)
	}
}

func TestADesyncIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		checkEvery, faulty int
		wantTick           uint64
	}{
		"at its own tick":   {1, 1, 100},
		"at the next check": {30, 1, 120},
		"on the host":       {30, 0, 120},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, 1, distant, rollback.CheckEvery(c.checkEvery), rollback.Players(3))
			for i := range 3 {
				s.add(arena(1, onTick(func(ctx *system.Context, tick uint64) {
					if sun, _ := ctx.World().Named("sun"); tick == 100 {
						ctx.Fail(entity.Set(ctx.World(), sun, scorched{Times: map[bool]int{false: 1, true: 2}[i == c.faulty]}))
					}
				})))
			}
			s.until("all have ended", func() bool { return !slices.ContainsFunc(s.peers, func(p *peer) bool { return !p.ended() }) })
			for i, p := range s.peers {
				desync, ok := errors.AsType[*rollback.Desync](p.Err())
				if !ok || desync.Tick != c.wantTick || len(desync.Differences) != 1 || len(desync.Players) != 1 {
					t.Fatalf("peer %d: %v", i, p.Err())
				}
				d, want := desync.Differences[0], map[bool]string{false: "1", true: "2"}[i == c.faulty]
				if p.World().Name(d.Entity) != "sun" || d.Type != "rollback_test.scorched" || d.Field != "Times" || d.A != want {
					t.Errorf("peer %d: %v", i, desync)
				}
			}
		})
	}
}

func TestTheSimulationCannotBeChangedBetweenTicks(t *testing.T) {
	s := newSession(t, 1, near)
	g := arena(1)
	snapshot, file := must.Get(g.Snapshot()), new(bytes.Buffer)
	must.OK(t, save.Write(file, g), eventbus.Post(g.EventBus(), newRock{})) // which is discarded
	s.add(g)
	s.start(2).step(30)
	sun, _ := g.World().Named("sun")
	for name, change := range map[string]func() error{
		"a restore":      func() error { return g.Restore(snapshot) },
		"a load":         func() error { return save.Read(bytes.NewReader(file.Bytes()), g) },
		"a posted event": func() error { return eventbus.Post(g.EventBus(), newRock{}) },
		"a posted frame": func() error { return eventbus.Post(g.EventBus(), input.Frame{}) },
		"a spawn":        func() error { _, err := g.Spawn("day", rock{}); return err },
		"a removal":      func() error { return g.RemoveEntity(sun) },
		"a scene change": func() error { return g.PushScene("paused") },
	} {
		var inDo error
		g.Do(func() { inDo = change() })
		must.OK(t, g.Frame(0))
		if direct := change(); !errors.Is(inDo, rollback.ErrInMatch) || !errors.Is(direct, rollback.ErrInMatch) {
			t.Errorf("%s gives %v, and in Do %v", name, direct, inDo)
		}
	}
	s.step(60)
	s.agree()

	entity.Get[transform.Transform2d](g.World(), sun).Position[0] = 99
	s.until("the write is found", s.peers[0].ended)
	if !strings.Contains(g.Err().Error(), "Transform2d.Position[0] is 99, against 0") {
		t.Error(g.Err())
	}
}

func TestAFailureCountsOnlyOnConfirmedInput(t *testing.T) {
	// The game fails at tick 100 unless player 2 holds "up", which the host learns too late.
	errNotHeld := errors.New("not held")
	for name, fail := range map[string]func(*system.Context){
		"an error": func(c *system.Context) { c.Must(c.Spawn(rock{})); c.Fail(errNotHeld) },
		"a panic":  func(c *system.Context) { c.Must(c.Spawn(rock{})); panic(errNotHeld) },
	} {
		for _, held := range []bool{true, false} {
			s, failures := newSession(t, 1, distant, rollback.InputDelay(0)), 0
			strict := onTick(func(c *system.Context, tick uint64) {
				if tick == 100 && !input.Of(c.World()).Players[1].Down("up") {
					failures++
					fail(c)
				}
			})
			host, guest := s.add(arena(1, strict)), s.add(arena(2, strict))
			s.until("tick 97 has run", func() bool { return guest.Engine().Tick() >= 97 })
			if held {
				guest.inject(1, "up", 1)
			}
			s.step(90)
			if !held {
				wantError(t, host.Err(), errNotHeld, "on tick")
				continue
			}
			if s.agree(); failures != 1 || host.ended() {
				t.Errorf("%s happened %d times, and the host has %v", name, failures, host.Err())
			}
		}
	}
}

func TestAnOutsideSubscribersPanicIsNeverUndone(t *testing.T) {
	s := newSession(t, 1, distant).start(2)
	host := s.peers[0]
	eventbus.Subscribe(host.EventBus(), func(shot) { panic("in the subscriber") })
	s.step(30)
	host.tap("fire")
	s.step(30)
	wantError(t, host.Err(), game.ErrPanic, "in the subscriber")
}

func TestARelayAtItsLimitRefuses(t *testing.T) {
	for text, config := range map[string]relay.Config{"1 rooms": {MaxRooms: 1}, "1 connections": {MaxConnections: 1}} {
		s := newSession(t, 1, near)
		config.Network = s.net.Host("relay")
		r := must.Get(relay.Listen(config))
		for range 2 {
			g := arena(1)
			s.peers = append(s.peers, &peer{Game: g, match: must.Get(rollback.HostOnRelay(g, r.URL(), rollback.Over(s.net)))})
			s.step(60)
		}
		wantError(t, s.peers[1].match.Err(), rollback.ErrRefused, text)
		must.OK(t, s.peers[0].match.Err(), r.Close())
	}
}

func TestASubscriberMayAskForTheHashOfATickThatHasJustRunAgain(t *testing.T) {
	for past := range uint64(4) {
		s := newSession(t, 1, simnet.Conditions{Delay: 5 * tickLength, Jitter: 4 * tickLength, Loss: 0.3}).start(2)
		guest, asked, reported := s.peers[1], 0, 0
		eventbus.Subscribe(guest.EventBus(), func(shot) {
			if guest.match.HashAt(guest.match.Stats().Confirmed+2+past, func(uint64) { reported++ }) == nil {
				asked++
			}
		})
		s.changeEvery = 4
		s.step(600)
		s.changeEvery = 0
		s.step(120)
		if s.agree(); asked == 0 || reported != asked || guest.ended() {
			t.Errorf("%d of %d hashes were reported, and the error is %v", reported, asked, guest.match.Err())
		}
	}
}
