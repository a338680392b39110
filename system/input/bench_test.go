package input_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
)

// BenchmarkFrame times a frame of one tick, with a back end's call before it.
func BenchmarkFrame(b *testing.B) {
	b.Run("baseline without input", func(b *testing.B) {
		r := &fixture{TB: b, Game: game.New()}
		r.must(r.AddScene(scene.New("play")), r.ActivateScene("play"))
		for b.Loop() {
			_ = r.Frame(tick)
		}
		r.must(r.Err())
	})
	for _, c := range []struct {
		name   string
		report input.Report
		move   float32
	}{{"at rest", keys(), 0}, {"three keys held", keys("D", "W", "Space"), 0}, {"and the mouse moving", keys("D", "W", "Space"), 1}} {
		b.Run(c.name, func(b *testing.B) {
			r := newFixture(b)
			for b.Loop() {
				c.report.Cursor = mgl32.Vec2{c.move - c.report.Cursor[0]}
				_, _ = r.feed.Send(c.report), r.Frame(tick)
			}
			r.must(r.Err())
		})
	}
}

func BenchmarkControllers(b *testing.B) {
	for _, action := range []string{"", "right"} {
		for _, n := range []int{1000, 100_000} {
			b.Run(fmt.Sprintf("holding=%s/n=%d", action, n), func(b *testing.B) {
				r := newFixture(b)
				for range n {
					r.controller(r.spawn(0)).Press(action)
				}
				r.must(r.Step(2))
				for b.Loop() {
					_ = r.Step(1)
				}
				r.must(r.Err())
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(n), "ns/entity")
			})
		}
	}
}
