package render_test

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// spriteLoad describes a world of sprites on 8 layers and 16 images.
type spriteLoad struct {
	moving int // in view, each moved in every tick
	static int // out of view, stored among them
	apart  int // out of view, stored after them
	churn  int // spawns and removals in a tick
	family int // if above 1, the moving sprites form trees of this size: a parent and its children
	extra  []any
}

func (c spriteLoad) build(b *testing.B) (r *rig, tick func()) {
	r, random := newRig(b), rand.New(rand.NewPCG(1, 2))
	var names [16]string
	for i := range names {
		names[i] = fmt.Sprint(i, ".png")
		r.files[names[i]] = pngFile(16, 16, func(int, int) color.NRGBA { return color.NRGBA{uint8(i), 0, 0, 255} })
	}
	spawn := func(pose transform.Transform2d, parent entity.ID) entity.ID {
		return r.add(append([]any{pose, render.Sprite{Image: names[random.IntN(16)]}, transform.DrawLayer(random.IntN(8)), entity.ChildOf(parent)}, c.extra...)...)
	}
	inView := func() transform.Transform2d { return at(random.Float32()*1800-900, random.Float32()*800-400) }
	outOfView := func() transform.Transform2d { return at(2000+random.Float32()*50_000, random.Float32()*50_000-25_000) }
	var movers []entity.ID
	for i := range c.moving {
		if c.family > 1 && i%c.family != 0 {
			spawn(at(5, 5), movers[len(movers)-1])
		} else {
			movers = append(movers, spawn(inView(), 0))
		}
		for range c.static / c.moving {
			spawn(outOfView(), 0)
		}
	}
	for range c.apart {
		spawn(outOfView(), 0)
	}
	poses, step := entity.Of[transform.Transform2d](r.w), float32(1)
	work := func(*system.Context) {
		for range c.churn {
			i := random.IntN(len(movers))
			r.ok(r.RemoveEntity(movers[i]))
			movers[i] = spawn(inView(), 0)
		}
		step = -step
		for i, id := range movers {
			poses.Get(id).Position[1] += step * float32(i%5+1)
		}
	}
	r.list(halfTick)
	return r, func() {
		r.inNextTick(work)
		r.ok(r.Step(1))
	}
}

// perFrame times only the frames, each of which follows a tick.
func perFrame(b *testing.B, r *rig, tick func()) {
	var least, total time.Duration
	quads := 0
	for b.Loop() {
		tick()
		start := time.Now()
		list := r.list(0)
		took := time.Since(start)
		total, least, quads = total+took, min(took, cmp.Or(least, took)), 0
		for _, batch := range list.Batches {
			quads += len(batch.Quads)
		}
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	b.ReportMetric(float64(total)/float64(b.N*quads), "ns/quad")
	b.ReportMetric(float64(least)/float64(quads), "least-ns/quad")
}

func BenchmarkSpriteFrame(b *testing.B) {
	for _, c := range []struct {
		name string
		spriteLoad
	}{
		{"1k", spriteLoad{moving: 1000}},
		{"1k beside a million", spriteLoad{moving: 1000, apart: 1e6}},
		{"1k among a million", spriteLoad{moving: 1000, static: 1e6}},
		{"10k", spriteLoad{moving: 10_000}},
		{"10k among a million", spriteLoad{moving: 10_000, static: 1e6}},
		{"100k", spriteLoad{moving: 100_000}},
		{"100k beside a million", spriteLoad{moving: 100_000, apart: 1e6}},
		{"100k among a million", spriteLoad{moving: 100_000, static: 1e6}},
		{"100k with churn", spriteLoad{moving: 100_000, churn: 100}},
		{"100k in families", spriteLoad{moving: 100_000, family: 10}},
		{"100k by Y", spriteLoad{moving: 100_000, extra: []any{render.YSort{}}}},
		{"1M", spriteLoad{moving: 1e6}},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, tick := c.build(b)
			perFrame(b, r, tick)
		})
	}
}

// BenchmarkPanningFrame flies over still sprites, about 2,000 of which are in view.
func BenchmarkPanningFrame(b *testing.B) {
	for _, n := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r, random, side := newRig(b), rand.New(rand.NewPCG(1, 2)), float32(math.Sqrt(float64(n)*1000))
			for range n {
				r.add(at((random.Float32()-0.5)*side, (random.Float32()-0.5)*side), numbered(1), transform.DrawLayer(random.IntN(8)))
			}
			camera, angle := r.add(at(500, 0), render.Camera2d{}), 0.0
			r.list(halfTick)
			perFrame(b, r, func() {
				angle += 0.03
				r.move(camera, 500*float32(math.Cos(angle)), 500*float32(math.Sin(angle)))
				r.ok(r.Step(1))
			})
		})
	}
}

func BenchmarkTilemapFrame(b *testing.B) {
	for _, side := range []int{64, 1024} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			r := newRig(b)
			r.d.Resize(960, 540)
			for layer := range 4 {
				r.add(at(0, 0), filledMap(side, side), transform.DrawLayer(layer))
			}
			r.list(0)
			perFrame(b, r, func() { r.ok(r.Step(1)) })
		})
	}
}

// BenchmarkUndrawnTick shows what the system costs a game that has no frames.
func BenchmarkUndrawnTick(b *testing.B) {
	for _, systems := range [][]system.System{{motion.System()}, {motion.System(), render.System()}} {
		b.Run(systems[len(systems)-1].Name(), func(b *testing.B) {
			r := &rig{TB: b, Game: game.New()}
			r.ok(r.AddScene(scene.New("a")), r.ActivateScene("a"))
			for _, s := range systems {
				r.ok(r.AddSystem("a", s))
			}
			components := []any{at(0, 0), numbered(1), motion.Velocity{Linear: vec{1, 0}}}
			ids := make([]entity.ID, 100_000)
			for i := range ids {
				ids[i] = r.add(components...)
			}
			for b.Loop() {
				for i := range 100 {
					r.ok(r.RemoveEntity(ids[i]))
					ids[i] = r.add(components...)
				}
				r.ok(r.Step(1))
			}
		})
	}
}
