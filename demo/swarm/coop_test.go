package swarm_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// party is several peers on a simulated network.
type party struct {
	t       testing.TB
	net     *simnet.Network
	games   []*game.Game // the host's first
	matches []*rollback.Match
}

// newParty hosts a game, and has other players join it.
func newParty(t testing.TB, host *game.Game, players int, conditions simnet.Conditions) *party {
	t.Helper()
	net, err := simnet.New(1, conditions)
	must.OK(t, err)
	m, err := swarm.Host(host, rollback.Over(net.Host("1")))
	must.OK(t, err)
	p := &party{t, net, []*game.Game{host}, []*rollback.Match{m}}
	for range players - 1 {
		p.join()
	}
	return p
}

func (p *party) join() {
	p.t.Helper()
	g := game.New(game.Setup(atTitle))
	m, err := rollback.Join(g, p.matches[0].URL(), rollback.Over(p.net.Host(fmt.Sprint(len(p.games)+1))))
	must.OK(p.t, err)
	p.games, p.matches = append(p.games, g), append(p.matches, m)
	p.until("it has a keeper", func() bool { return m.Status() == rollback.Playing && keeperOf(g, len(p.games)) != 0 })
}

func (p *party) step(ticks int) {
	p.t.Helper()
	for range ticks {
		p.net.Advance(time.Second / 60)
		for _, g := range p.games {
			must.OK(p.t, g.Step(1))
		}
	}
}

func (p *party) until(what string, holds func() bool) {
	p.t.Helper()
	for ticks := 0; !holds(); ticks++ {
		if ticks == 1200 {
			p.t.Fatalf("20 seconds pass, and it is not so that %s", what)
		}
		p.step(1)
	}
}

// click clicks one of a player's widgets, and waits until every peer has had the result.
func (p *party) click(player int, name string) {
	p.t.Helper()
	g := p.games[player-1]
	must.OK(p.t, gametest.Widget(p.t, g, name).Click(g.EventBus()))
	p.step(30)
}

// ticksRun returns how far the host's night gets in 20 ticks.
func (p *party) ticksRun() int {
	before := runOf(p.games[0]).Ticks
	p.step(20)
	return runOf(p.games[0]).Ticks - before
}

// quietNight returns a night with keepers for players 1 and 2, who have no waves and no weapons. No match runs it.
func quietNight(t *testing.T) *game.Game {
	t.Helper()
	g := gametest.New(game.Setup(atTitle))
	entity.Resource[swarm.Coop](g.World()).On = true
	startRun(t, g)
	gametest.Inject(t, g, input.Injected{Name: "jump", Player: 2, Value: 1})
	gametest.Step(t, g, 1)
	disarm(t, g)
	for _, id := range inArena[swarm.Enemy](t, g) {
		must.OK(t, g.RemoveEntity(id))
	}
	nthPlayer(g, 2).SafeUntil = 0
	entity.Get[transform.Transform2d](g.World(), keeperOf(g, 2)).Position = centre.Add(mgl32.Vec2{-100, 0})
	return g
}

// commander returns a function that sends a command for one of a game's players, as a menu would.
func commander[E any](t *testing.T, g *game.Game) func(player int, command E) {
	t.Helper()
	var local *system.Context
	must.OK(t, g.Local().Install(system.New(fmt.Sprintf("%T", new(E)), func(c *system.Context) error { local = c; return nil })))
	return func(player int, command E) { must.OK(t, input.Send(local, player, command)) }
}

func TestTwoKeepers(t *testing.T) {
	for _, r := range []rule{
		{"each walks by its own player's input, and has a colour of its own", func(t *testing.T, g *game.Game) {
			gametest.Inject(t, g, input.Injected{Name: "up", Player: 2, Value: 1})
			gametest.Hold(t, g, "right", 30)
			near(t, offsetOf(g, keeperOf(g, 1)), mgl32.Vec2{36, 0}, 0.1)
			near(t, offsetOf(g, keeperOf(g, 2)), mgl32.Vec2{-100, 36}, 0.1)
			owners := map[render.Color]entity.ID{}
			ids, shapes := gametest.Query[render.Shape](t, g, "arena")
			for i, shape := range shapes {
				owners[shape.Stroke] = g.World().Parent(ids[i])
			}
			gametest.Equal(t, g, "colours", 2, len(owners))
		}},
		{"a kill goes to the owner of the flask, and loot to the keeper in reach", func(t *testing.T, g *game.Game) {
			place(t, g, "Mite", mgl32.Vec2{60, 0})
			entity.Get[swarm.Owner](g.World(), place(t, g, "Flask", mgl32.Vec2{60, 0})).Keeper = keeperOf(g, 2)
			place(t, g, "Spark", mgl32.Vec2{-110, 0})
			gametest.Step(t, g, 50)
			one, two := nthPlayer(g, 1), nthPlayer(g, 2)
			gametest.Equal(t, g, "kills and experience", []int{0, 0, 1, 1}, []int{one.Kills, one.Experience, two.Kills, two.Experience})
		}},
		{"loot within reach of both is collected once", func(t *testing.T, g *game.Game) {
			nthPlayer(g, 1).Reach, nthPlayer(g, 2).Reach = 60, 60
			place(t, g, "Spark", mgl32.Vec2{-50, 0})
			gametest.Step(t, g, 30)
			gametest.Equal(t, g, "experience", 1, nthPlayer(g, 1).Experience+nthPlayer(g, 2).Experience)
		}},
		{"a bite shakes only the view of the bitten keeper's player", func(t *testing.T, g *game.Game) {
			place(t, g, "Mite", mgl32.Vec2{-100, 0})
			gametest.Step(t, g, 16)
			gametest.Equal(t, g, "health", [2]float32{100, 98}, [2]float32{nthPlayer(g, 1).Health, nthPlayer(g, 2).Health})
			gametest.Count[render.Shake](t, g.Local(), 0)
			place(t, g, "Mite", mgl32.Vec2{})
			gametest.Step(t, g, 16)
			gametest.Count[render.Shake](t, g.Local(), 1)
			gametest.Count[render.Shake](t, g, 0)
		}},
		{"the night goes on while one chooses a perk, who is not bitten for five seconds", func(t *testing.T, g *game.Game) {
			place(t, g, "Mite", mgl32.Vec2{})
			playerOf(g).Experience = 4
			gametest.Step(t, g, 295)
			showing(t, g, "perks", "arena")
			gametest.Equal(t, g, "health", 100, playerOf(g).Health)
			gametest.Step(t, g, 20)
			gametest.Equal(t, g, "health", 98, playerOf(g).Health)
		}},
		{"enemies leave a fallen keeper, who rises after ten seconds", func(t *testing.T, g *game.Game) {
			mite := place(t, g, "Mite", mgl32.Vec2{0, 60})
			agent := entity.Get[navigation.Agent](g.World(), mite)
			agent.Follow, agent.Speed, playerOf(g).Health = keeperOf(g, 1), 0, -3
			gametest.Step(t, g, 595)
			gametest.Equal(t, g, "the prey", keeperOf(g, 2), entity.Get[navigation.Agent](g.World(), mite).Follow)
			gametest.Widget(t, g, "You rise in 1")
			gametest.Step(t, g, 10)
			gametest.Equal(t, g, "health", 50, playerOf(g).Health)
		}},
		{"a choice that is not on offer is ignored", func(t *testing.T, g *game.Game) {
			choose := commander[swarm.Choose](t, g)
			playerOf(g).Experience = 4 + 8
			gametest.Step(t, g, 1)
			for _, bad := range []swarm.Choose{{Level: 1, Card: -1}, {Level: 1, Card: 3}, {Level: 2}} {
				choose(1, bad)
			}
			choose(2, swarm.Choose{Level: 1}) // who has no experience
			choose(3, swarm.Choose{Level: 1}) // who has no keeper yet
			gametest.Step(t, g, 2)
			gametest.Equal(t, g, "levels", [2]int{1, 1}, [2]int{nthPlayer(g, 1).Level, nthPlayer(g, 2).Level})
			for range 2 { // a double click
				choose(1, swarm.Choose{Level: 1})
				gametest.Step(t, g, 2)
			}
			gametest.Equal(t, g, "the level", 2, playerOf(g).Level)
		}},
		{"Proceed is ignored during a night, and acts once after it", func(t *testing.T, g *game.Game) {
			proceed := commander[swarm.Proceed](t, g)
			proceed(2, swarm.Proceed{ToTitle: true})
			gametest.Step(t, g, 2)
			showing(t, g, "", "arena")
			nthPlayer(g, 2).Health = 0
			die(t, g, 0)
			proceed(1, swarm.Proceed{ToTitle: true})
			proceed(2, swarm.Proceed{})
			gametest.Step(t, g, 2)
			showing(t, g, "", "arena")
			gametest.Count[swarm.Player](t, g, 2)
		}},
	} {
		t.Run(r.name, func(t *testing.T) { r.check(t, quietNight(t)) })
	}
}

func TestASecondGamepadGetsNoKeeperOffline(t *testing.T) {
	g := gametest.New(game.Setup(atTitle))
	startRun(t, g)
	gametest.Inject(t, g, input.Injected{Name: "up", Player: 2, Value: 1})
	gametest.Hold(t, g, "Escape", 3)
	gametest.Count[swarm.Player](t, g, 1)
	showing(t, g, "pause", "arena", "stopped")
}

// onlineNight returns a match of two in a night that has no enemies but those of the guest's waves.
func onlineNight(t *testing.T) *party {
	t.Helper()
	host := game.New(game.Seed(1), game.Setup(atTitle))
	startRun(t, host)
	disarm(t, host)
	playerOf(host).Kills = 7
	return newParty(t, host, 2, simnet.Conditions{Delay: 60 * time.Millisecond})
}

func TestAMatch(t *testing.T) {
	t.Run("each camera follows its own player's keeper", func(t *testing.T) {
		p := onlineNight(t)
		p.step(120) // until the clocks are in step
		gametest.Press(t, p.games[1], "left")
		p.step(60)
		gametest.Release(t, p.games[1], "left")
		p.step(30)
		for i, g := range p.games {
			near(t, offsetOf(g, keeperOf(g, 2)), mgl32.Vec2{-72, 0}, 3)
			near(t, offsetOf(g.Local(), gametest.Named(t, g.Local(), "camera")), offsetOf(g, keeperOf(g, i+1)), 0.1)
			gametest.Widget(t, g, fmt.Sprintf("Player %d, 2 online", i+1))
		}
	})
	t.Run("the night stops only while every player has a menu open", func(t *testing.T) {
		p := onlineNight(t)
		must.OK(t, eventbus.Post(p.games[0].EventBus(), input.FocusChanged{}))
		p.click(2, "pause")
		showing(t, p.games[0], "", "arena")
		showing(t, p.games[1], "pause", "arena")
		p.click(1, "pause")
		gametest.Equal(t, p.games[0], "ticks with both paused", 0, p.ticksRun())
		p.click(2, "Resume")
		if ticks := p.ticksRun(); ticks < 18 {
			t.Errorf("with one paused, the night runs %d ticks of 20", ticks)
		}
	})
	t.Run("a player who drops out comes back to the same keeper", func(t *testing.T) {
		p := onlineNight(t)
		host, guest, keeper := p.games[0], p.games[1], keeperOf(p.games[0], 2)
		p.net.Host("2").Drop()
		p.until("the guest reconnects", func() bool { return p.matches[1].Status() == rollback.Reconnecting })
		p.step(1)
		gametest.Widget(t, guest, "Online: reconnecting")
		health := func(g *game.Game) float32 { p, _ := entity.Value[swarm.Player](g.World(), keeper); return p.Health }
		p.until("the keeper falls", func() bool { return health(host) == 0 })
		p.until("the keeper rises", func() bool { return health(host) > 0 && health(guest) > 0 })
		gametest.Count[swarm.Player](t, host, 2)
	})
	t.Run("the night ends when all have fallen, and each keeps one score, its own", func(t *testing.T) {
		p := onlineNight(t)
		for player := 1; player <= 2; player++ {
			gametest.Active(t, p.games[0], "arena")
			for _, name := range []string{"pause", "Give up", "Yes"} {
				gametest.Hold(t, p.games[2-player], "up", 0) // so that the other peer rolls these ticks back
				p.click(player, name)
			}
		}
		for i, g := range p.games {
			showing(t, g, "", "arena", "over")
			keeper, _ := entity.Value[swarm.Player](g.World(), keeperOf(g, i+1))
			gametest.Equal(t, g, "scores", []swarm.Score{{Name: "Keeper", Kills: keeper.Kills, Seconds: runOf(g).Ticks / 60}}, swarm.HighScores.Get(g.World()))
		}
		p.click(2, "Try again")
		showing(t, p.games[0], "", "arena")
	})
	t.Run("a refused player is told why, and can play alone", func(t *testing.T) {
		p, g := onlineNight(t), game.New(game.Setup(atTitle))
		m, err := rollback.Join(g, p.matches[0].URL(), rollback.Over(p.net.Host("3")), rollback.Version("other"), rollback.KeepRunning())
		must.OK(t, err)
		p.games = append(p.games, g)
		p.step(1)
		gametest.Widget(t, g, "Online: connecting")
		p.until("it is refused", func() bool { return m.Status() == rollback.Ended })
		p.step(1)
		if text := gametest.Widget(t, g, "status").Text; !strings.Contains(text, "the builds differ") {
			t.Errorf("the screen says %q", text)
		}
		p.click(3, "Play")
		showing(t, g, "", "arena")
	})
}

func TestANightPassesTheSyncTest(t *testing.T) {
	g := quietNight(t)
	for _, id := range inArena[swarm.Weapon](t, g) {
		entity.Get[swarm.Perk](g.World(), id).Level = 1
		entity.Get[ability.Alarm](g.World(), id).Ticks = 10
	}
	for i := range 12 {
		id := place(t, g, "Slime", mgl32.Vec2{float32(10*i - 110), 8})
		entity.Get[navigation.Agent](g.World(), id).Follow = keeperOf(g, 1+i%2)
	}
	_, err := g.Spawn("arena", entity.ChildOf(keeperOf(g, 1)), swarm.Wave{Enemy: "Mite", Count: 3, Limit: 30}, ability.Alarm{Ticks: 5, Repeat: true})
	must.OK(t, err)
	squashes := 0
	eventbus.Subscribe(g.EventBus(), func(e sound.Play) {
		if e.File == "sounds/swarm/squash.wav" {
			squashes++
		}
	})
	gametest.Sync(t, g, game.Setup(atTitle))
	gametest.Hold(t, g, "MouseLeft", 10)
	playerOf(g).Experience = 4
	gametest.Step(t, g, 3)
	gametest.Click(t, g, "card 1")
	nthPlayer(g, 2).Health = 0
	gametest.Hold(t, g, "left", 60)
	if p := playerOf(g); p.Kills == 0 || p.Level < 2 {
		t.Errorf("too little has happened to %+v", *p)
	}
	gametest.Equal(t, g, "the sounds of kills", nthPlayer(g, 1).Kills+nthPlayer(g, 2).Kills, squashes)
	playerOf(g).Health = 0
	gametest.Step(t, g, 3)
	gametest.Click(t, g, "Try again")
	gametest.Step(t, g, 3)
	gametest.Equal(t, g, "how many scores are kept", 1, len(swarm.HighScores.Get(g.World())))
}
