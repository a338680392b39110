package particles_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
)

// newFountains returns a game whose emitters keep about a number of particles alive and in view.
func newFountains(t testing.TB, emitters, alive int, spin particles.Range) *yard {
	y, random := newYard(t), rand.New(rand.NewPCG(1, 2))
	for range emitters {
		y.add(at(600*random.Float32()-300, 300*random.Float32()-150), render.BlendAdd, particles.Emitter{
			Rate: float32(alive) / float32(emitters) / 1.5, Life: particles.Between(1, 2), Radius: 10, Speed: particles.Between(10, 80), Gravity: mgl32.Vec2{0, -40},
			Spin: spin, Round: true, Sizes: []float32{6, 2}, Colors: []render.Color{render.RGB(255, 200, 0), render.RGBA(255, 0, 0, 0)},
		})
	}
	for range 300 {
		y.frame()
	}
	return y
}

// BenchmarkParticles times a tick and its frame, births included.
func BenchmarkParticles(b *testing.B) {
	for _, c := range []struct {
		emitters, alive int
		spin            particles.Range
	}{
		{1, 200_000, particles.Range{}}, {200, 200_000, particles.Range{}}, {200, 200_000, particles.Between(-3, 3)},
		{5000, 200_000, particles.Range{}}, {20, 2000, particles.Range{}}, {200, 2_000_000, particles.Range{}},
	} {
		b.Run(fmt.Sprintf("emitters=%d/alive=%d/spin=%v", c.emitters, c.alive, c.spin.Max), func(b *testing.B) {
			y := newFountains(b, c.emitters, c.alive, c.spin)
			var list *render.List
			b.ReportAllocs()
			for b.Loop() {
				list = y.frame()
			}
			b.ReportMetric(float64(len(quadsOf(list))), "quads")
		})
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	y := newFountains(t, 5, 2000, particles.Range{})
	burst := particles.Burst{Emitter: particles.Emitter{Burst: 9, Life: particles.Range{Min: 0.2}, Sizes: []float32{1, 2}}}
	must.OK(t, y.AddSystem("yard", system.New("sparks", func(c *system.Context) error {
		system.On(c, func(system.Computation) { particles.Play(c, burst) })
		return nil
	})))
	for range 100 {
		y.frame()
	}
	if n := testing.AllocsPerRun(100, func() { y.frame() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
