package render_test

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// effectCases gives the components of each entity beside its transform, and perhaps sets more up.
var effectCases = []struct {
	name       string
	components []any
	prepare    func(*rig)
}{
	{"sprites", []any{numbered(1)}, nil},
	{"blend", []any{numbered(1), render.BlendAdd}, nil},
	{"flash", []any{numbered(1), render.Flash{Seconds: 1e9}}, nil},
	{"clip", []any{numbered(1), render.ClipRect{Rect: around(3)}}, nil},
	{"nine-slice", []any{render.Sprite{Image: "ruler.png", Size: optional.XY(90, 60)}, render.NineSlice{Left: 4, Right: 4, Top: 4, Bottom: 4}}, nil},
	{"drawable", []any{tile{1, 5}}, func(r *rig) { r.ok(r.AddSystem("a", tiles(new(int)))) }},
	{"circles", []any{render.Shape{Radius: 10}}, nil},
	{"smooth circles", []any{render.Shape{Radius: 10}}, func(r *rig) { r.d.Smooth = true }},
	{"split screen", []any{numbered(1)}, func(r *rig) {
		r.add(at(-500, 0), render.Camera2d{}, leftHalf)
		r.add(at(500, 0), render.Camera2d{}, rightHalf)
	}},
}

func newEffectRig(t testing.TB, entities int, components []any, prepare func(*rig)) *rig {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	if prepare != nil {
		prepare(r)
	}
	for range entities {
		r.add(append(components[:len(components):len(components)], at(1900*random.Float32()-950, 900*random.Float32()-450))...)
	}
	r.list(oneTick)
	return r
}

// BenchmarkEffects times a tick and a frame of 10,000 entities that all have one effect.
func BenchmarkEffects(b *testing.B) {
	for _, c := range effectCases {
		b.Run(c.name, func(b *testing.B) {
			r := newEffectRig(b, 10_000, c.components, c.prepare)
			b.ReportAllocs()
			for b.Loop() {
				r.list(oneTick)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/10_000, "ns/entity")
		})
	}
}

func TestNoEffectAllocatesInASteadyFrame(t *testing.T) {
	for _, c := range effectCases {
		r := newEffectRig(t, 100, c.components, c.prepare)
		if n := testing.AllocsPerRun(10, func() { r.list(oneTick) }); n != 0 {
			t.Errorf("%s: %v allocations", c.name, n)
		}
	}
}
