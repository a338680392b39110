package swarm_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// siege returns a run with a number of enemies, whose dead are replaced in each tick. The player
// has every weapon at its highest level, and neither dies nor levels up.
func siege(t testing.TB, enemies int) *game.Game {
	t.Helper()
	g := game.New(game.Seed(1), game.Setup(atTitle))
	startRun(t, g)
	makeImmortal(playerOf(g))
	for _, id := range inArena[swarm.Weapon](t, g) {
		perk := entity.Get[swarm.Perk](g.World(), id)
		perk.Level = perk.Max
	}
	_, err := g.Spawn("arena", entity.ChildOf(keeperOf(g, 1)),
		swarm.Wave{Enemy: "Mite", Count: 50, Limit: enemies}, ability.Alarm{Ticks: 1, Repeat: true})
	must.OK(t, err)
	return g
}

func makeImmortal(p *swarm.Player) { p.Health, p.Experience = math.MaxFloat32, math.MinInt32 }

// BenchmarkSiege times a tick and its draw list at 1920 by 1080, once 10,000 enemies have closed in on a player who walks in a square.
func BenchmarkSiege(b *testing.B) {
	const enemies = 10_000
	g := siege(b, enemies)
	display := render.DisplayOf(g.World())
	display.Resize(1920, 1080)
	frames := 0
	frame := func() {
		if frames++; frames%60 == 0 {
			for i, action := range []string{"right", "up", "left", "down"} {
				held := input.Injected{Name: action}
				if frames/60%4 == i {
					held.Value = 1
				}
				must.OK(b, eventbus.Post(g.EventBus(), held))
			}
		}
		_, err := display.Draw(g, time.Second/60+1)
		must.OK(b, err)
	}
	for range 900 {
		frame()
	}
	before, kills := *runOf(g), playerOf(g).Kills
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
	if ticks := runOf(g).Ticks - before.Ticks; ticks < b.N {
		b.Fatalf("the arena ran %d ticks in %d frames", ticks, b.N)
	}
	b.ReportMetric(float64(len(inArena[swarm.Enemy](b, g))), "enemies")
	b.ReportMetric(float64(playerOf(g).Kills-kills)/float64(b.N), "kills/op")
}

// BenchmarkCoop times one peer's tick and draw list in a match of two, on a network with 100 ms of delay each way.
// Both players change direction six times a second, as the bot does, and each change is a rollback for the other.
// With "still" nobody does, so nothing is rolled back. The bytes are the guest's, with the packets' headers.
func BenchmarkCoop(b *testing.B) {
	for _, enemies := range []int{500, 2000, 4000} {
		for _, players := range []string{"still", "steering"} {
			b.Run(fmt.Sprintf("%d/%s", enemies, players), func(b *testing.B) { benchmarkCoop(b, enemies, players == "steering") })
		}
	}
}

func benchmarkCoop(b *testing.B, enemies int, steering bool) {
	host := siege(b, enemies)
	entity.Resource[swarm.Coop](host.World()).On = true
	gametest.Inject(b, host, input.Injected{Name: "jump", Player: 2, Value: 1})
	must.OK(b, host.Step(1))
	makeImmortal(nthPlayer(host, 2))
	for _, id := range inArena[swarm.Wave](b, host) {
		entity.Get[swarm.Wave](host.World(), id).Limit = enemies
	}
	must.OK(b, host.Step(500))
	p := newParty(b, host, 2, simnet.Conditions{Delay: 100 * time.Millisecond})
	p.step(30)

	guest, frames := p.games[1], 0
	display := render.DisplayOf(guest.World())
	display.Resize(1920, 1080)
	before, traffic := p.matches[1].Stats(), p.net.Host("2").Traffic()
	for b.Loop() {
		b.StopTimer()
		if frames++; steering && frames%10 == 0 {
			for _, g := range p.games {
				for i, action := range []string{"right", "up", "left", "down"} {
					strength := max(0, math.Cos(float64(frames)/40-float64(i)*math.Pi/2))
					gametest.Inject(b, g, input.Injected{Name: action, Value: float32(strength)})
				}
			}
		}
		p.net.Advance(time.Second / 60)
		must.OK(b, host.Step(1))
		b.StartTimer()
		_, err := display.Draw(guest, time.Second/60+1)
		must.OK(b, err)
	}
	after, seconds := p.matches[1].Stats(), float64(frames)/60
	b.ReportMetric(float64(len(inArena[swarm.Enemy](b, guest))), "enemies")
	b.ReportMetric(float64(after.Resimulated-before.Resimulated)/float64(frames), "reruns/op")
	const header = 28 + 30 // of IP and UDP, and roughly of QUIC
	now := p.net.Host("2").Traffic()
	b.ReportMetric(float64(now.SentBytes-traffic.SentBytes+header*(now.SentPackets-traffic.SentPackets))/seconds, "B/s-up")
	b.ReportMetric(float64(now.ReceivedBytes-traffic.ReceivedBytes+header*(now.ReceivedPackets-traffic.ReceivedPackets))/seconds, "B/s-down")
}
