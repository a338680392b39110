package swarm_test

import (
	"math"
	"testing"
	"time"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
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
	playerOf(g).Health, playerOf(g).Experience = math.MaxFloat32, math.MinInt32
	for _, id := range inArena[swarm.Weapon](t, g) {
		perk := entity.Get[swarm.Perk](g.World(), id)
		perk.Level = perk.Max
	}
	_, err := g.Spawn("arena", entity.ChildOf(keeperOf(g, 1)),
		swarm.Wave{Enemy: "Mite", Count: 50, Limit: enemies}, ability.Alarm{Ticks: 1, Repeat: true})
	must.OK(t, err)
	return g
}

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
