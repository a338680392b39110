package ability_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
)

const forever = 1 << 30

type bench struct {
	*game.Game
	tb     testing.TB
	c      *system.Context
	timers *ability.Timers[bell]
	events int
}

func newBench(tb testing.TB) *bench {
	b := &bench{Game: game.New(game.Seed(1)), tb: tb}
	b.must(errors.Join(b.AddScene(scene.New("a")), b.AddSystem("a", ability.System()),
		b.AddSystem("a", system.New("rules", func(c *system.Context) error {
			b.c, b.timers = c, ability.NewTimers[bell](c)
			system.On(c, func(bell) { b.events++ })
			system.On(c, func(ability.Ready) { b.events++ })
			system.On(c, func(ability.Expired) { b.events++ })
			return nil
		})), b.ActivateScene("a")))
	return b
}

func (b *bench) must(err error) {
	if err != nil {
		b.tb.Fatal(err)
	}
}

func (b *bench) step(ticks int) { b.must(b.Step(ticks)) }

func (b *bench) spawn(n int, component func(i int) any) []entity.ID {
	ids := make([]entity.ID, n)
	for i := range ids {
		var err error
		ids[i], err = b.c.Spawn(component(i))
		b.must(err)
	}
	return ids
}

func (b *bench) after(ticks int) ability.Timer {
	timer, err := b.timers.After(0, ticks, bell{})
	b.must(err)
	return timer
}

func atScale(b *testing.B, name string, run func(*testing.B, *bench, int)) {
	for _, n := range []int{1000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { run(b, newBench(b), n) })
	}
}

// BenchmarkQuietTick times a whole tick on which nothing ends. The baselines are a
// game with the system off, and one that counts each cooldown down itself.
func BenchmarkQuietTick(b *testing.B) {
	type polled struct{ Left int }
	for _, c := range []struct {
		name string
		fill func(*bench, int)
	}{
		{"off", func(g *bench, _ int) { g.must(g.EnableSystem("a", ability.Name, false)) }},
		{"polled", func(g *bench, n int) {
			g.spawn(n, func(int) any { return polled{forever} })
			g.must(g.AddSystem("a", system.Each("poll", func(_ system.Computation, v struct{ All []polled }) {
				for i := range v.All {
					if v.All[i].Left--; v.All[i].Left == 0 {
						g.events++
					}
				}
			})))
		}},
		{"idle", func(g *bench, n int) { g.spawn(n, func(int) any { return dash(forever) }) }},
		{"cooling", func(g *bench, n int) {
			for _, id := range g.spawn(n, func(int) any { return dash(forever) }) {
				ability.Use(g.c, id, "dash")
			}
		}},
		{"timers", func(g *bench, n int) {
			for range n {
				g.after(forever)
			}
		}},
		{"lifetimes", func(g *bench, n int) { g.spawn(n, func(int) any { return ability.Lifetime{Ticks: forever} }) }},
	} {
		atScale(b, c.name, func(b *testing.B, g *bench, n int) {
			c.fill(g, n)
			g.step(2)
			for b.Loop() {
				g.step(1)
			}
		})
	}
}

// BenchmarkFire keeps n countdowns of 1 to 600 ticks going, each started again as it ends.
func BenchmarkFire(b *testing.B) {
	run := func(b *testing.B, g *bench) {
		g.step(30)
		for g.events = 0; b.Loop(); {
			g.step(1)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(max(g.events, 1)), "ns/event")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	atScale(b, "timers", func(b *testing.B, g *bench, n int) {
		system.On(g.c, func(bell) { g.after(1 + rng.IntN(600)) })
		for range n {
			g.after(1 + rng.IntN(600))
		}
		run(b, g)
	})
	atScale(b, "together", func(b *testing.B, g *bench, n int) {
		for range n {
			_, err := g.timers.Every(0, 10, bell{})
			g.must(err)
		}
		run(b, g)
	})
	atScale(b, "abilities", func(b *testing.B, g *bench, n int) {
		system.On(g.c, func(e ability.Ready) { ability.Use(g.c, e.Entity, e.Ability) })
		g.spawn(n, func(int) any { return ability.Abilities{{Name: "dash", Cooldown: 1 + rng.IntN(600), Spent: 1}} })
		run(b, g)
	})
	atScale(b, "lifetimes", func(b *testing.B, g *bench, n int) {
		shortLived := func(int) any { return ability.Lifetime{Ticks: 1 + rng.IntN(600)} }
		system.On(g.c, func(ability.Expired) { g.spawn(1, shortLived) })
		g.spawn(n, shortLived)
		run(b, g)
	})
}

// BenchmarkCancelAndStart replaces a random one of n timers.
func BenchmarkCancelAndStart(b *testing.B) {
	atScale(b, "timers", func(b *testing.B, g *bench, n int) {
		rng, timers := rand.New(rand.NewPCG(1, 2)), make([]ability.Timer, n)
		for i := range timers {
			timers[i] = g.after(1 + rng.IntN(600))
		}
		for b.Loop() {
			i := rng.IntN(n)
			if !g.timers.Cancel(timers[i]) {
				b.Fatal("there was no timer to cancel")
			}
			timers[i] = g.after(1 + rng.IntN(600))
		}
	})
}
