package soak_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
)

// BenchmarkGame gives the time to make a game and bring it to some state, and the memory that it then holds.
func BenchmarkGame(b *testing.B) {
	played := func(ticks int) func() (*game.Game, error) {
		return func() (*game.Game, error) {
			p, err := newPlayer(1, true)
			return p.Game, errors.Join(err, p.play(ticks))
		}
	}
	for _, c := range []struct {
		name string
		make func() (*game.Game, error)
	}{
		{"empty", func() (*game.Game, error) { return game.New(), nil }},
		{"set up", func() (*game.Game, error) { return newGame(1) }},
		{"ticked", played(ticksBeforeOutput)},
		{"drawn and reloaded", played(fullCoverageTicks)},
	} {
		b.Run(c.name, func(b *testing.B) {
			var held [100]*game.Game
			fill := func(i int) {
				g, err := c.make()
				must.OK(b, err)
				held[i] = g
			}
			for b.Loop() {
				fill(0)
			}
			before := liveHeap()
			for i := 1; i < len(held); i++ {
				fill(i)
			}
			b.ReportMetric(float64(liveHeap()-before)/float64(len(held)-1)/1024, "KiB/game")
			runtime.KeepAlive(&held)
		})
	}
}
