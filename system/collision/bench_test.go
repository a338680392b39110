package collision_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/jakecoffman/cp/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

type ball struct {
	at, velocity vec
	radius       float32
}

// crowd scatters balls of radius 4 with 1,000 square units each, at up to a unit a tick, and lets edit change each.
func crowd(n int, edit func(r *rand.Rand, i int, b *ball)) []ball {
	r, side := rand.New(rand.NewPCG(1, 2)), float32(math.Sqrt(1000*float64(n)))
	balls := make([]ball, n)
	for i := range balls {
		balls[i] = ball{vec{r.Float32(), r.Float32()}.Mul(side), vec{r.Float32() - 0.5, r.Float32() - 0.5}.Mul(120), 4}
		edit(r, i, &balls[i])
	}
	return balls
}

var crowds = []struct {
	name string
	edit func(r *rand.Rand, i int, b *ball)
}{
	{"even", func(*rand.Rand, int, *ball) {}},
	{"dense", func(_ *rand.Rand, _ int, b *ball) { b.radius = 12 }},
	{"mixed", func(r *rand.Rand, _ int, b *ball) { b.radius = min(1/float32(math.Sqrt(r.Float64())), 200) }},
	{"clusters", func(_ *rand.Rand, i int, b *ball) {
		b.at = b.at.Mul(0.2).Add(vec{float32(i % 4), float32(i / 4 % 4)}.Mul(50_000))
	}},
	{"far", func(_ *rand.Rand, _ int, b *ball) { b.at = b.at.Add(vec{1e6, -1e6}) }},
	{"line", func(r *rand.Rand, i int, b *ball) { b.at = vec{10 * float32(i), 100 * r.Float32()} }},
}

// turnEvery is the number of ticks after which every ball turns back, so that a crowd keeps its density.
const turnEvery = 100

func crowdedLevel(t tester, balls []ball, shape func(radius float32) collision.Shape) *level {
	l := newLevel(t)
	for _, b := range balls {
		l.spawn(pose{Position: b.at}, motion.Velocity{Linear: b.velocity}, collision.Collider{Shape: shape(b.radius), Sensor: true})
	}
	l.must(l.AddSystem("level", system.Each("turn", func(_ system.Computation, batch struct{ Velocity []motion.Velocity }) {
		for i, v := range batch.Velocity {
			batch.Velocity[i].Linear = v.Linear.Mul(-1)
		}
	}), system.Every(turnEvery)))
	return l
}

func timeTicks(b *testing.B, bodies int, tick func()) {
	for range 10 {
		tick()
	}
	b.ReportAllocs()
	for b.Loop() {
		tick()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*bodies), "ns/body")
}

// timeOverlaps times whole ticks, and reports how many overlaps began in each, which shows that both sides do the same work.
func timeOverlaps(b *testing.B, l *level, bodies int) {
	entered := 0
	eventbus.Subscribe(l.EventBus(), func(collision.Entered) { entered++ })
	eventbus.Subscribe(l.EventBus(), func(collision.Exited) {})
	timeTicks(b, bodies, func() { l.step(1) })
	b.ReportMetric(float64(entered)/2/float64(l.Engine().Tick()), "begun/tick")
}

func timeChipmunk(b *testing.B, balls []ball, hashed bool) {
	space, begun, ticks := cp.NewSpace(), 0, 0
	if hashed {
		space.UseSpatialHash(32, 10*len(balls))
	}
	handler := space.NewCollisionHandler(0, 0)
	handler.BeginFunc = func(*cp.Arbiter, *cp.Space, any) bool {
		begun++
		return true
	}
	for _, ball := range balls {
		body := space.AddBody(cp.NewBody(1, 1))
		body.SetPosition(cp.Vector{X: float64(ball.at[0]), Y: float64(ball.at[1])})
		body.SetVelocity(float64(ball.velocity[0]), float64(ball.velocity[1]))
		space.AddShape(cp.NewCircle(body, float64(ball.radius), cp.Vector{})).SetSensor(true)
	}
	timeTicks(b, len(balls), func() {
		if ticks++; ticks%turnEvery == 0 {
			space.EachBody(func(body *cp.Body) { body.SetVelocityVector(body.Velocity().Neg()) })
		}
		space.Step(1.0 / 60)
	})
	b.ReportMetric(float64(begun)/float64(ticks), "begun/tick")
}

func BenchmarkOverlaps(b *testing.B) {
	for _, c := range crowds {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d/diorama", c.name, n), func(b *testing.B) {
				timeOverlaps(b, crowdedLevel(b, crowd(n, c.edit), collision.Circle), n)
			})
		}
		b.Run(c.name+"/10000/cp", func(b *testing.B) { timeChipmunk(b, crowd(10_000, c.edit), false) })
	}
	b.Run("even/10000/cp-hashed", func(b *testing.B) { timeChipmunk(b, crowd(10_000, crowds[0].edit), true) })
	b.Run("boxes/10000/diorama", func(b *testing.B) {
		timeOverlaps(b, crowdedLevel(b, crowd(10_000, crowds[0].edit), func(r float32) collision.Shape { return collision.Box(2*r, 2*r) }), 10_000)
	})
}

// BenchmarkStatic times a tick among resting colliders, many of which overlap each other.
func BenchmarkStatic(b *testing.B) {
	for _, movers := range []int{0, 100} {
		for _, n := range []int{0, 10_000, 100_000} {
			b.Run(fmt.Sprintf("moving=%d/static=%d", movers, n), func(b *testing.B) {
				l := crowdedLevel(b, crowd(movers, crowds[0].edit), collision.Circle)
				for _, ball := range crowd(n, crowds[0].edit) {
					l.spawn(pose{Position: ball.at}, solid(collision.Box(8, 8)))
				}
				l.step(10)
				for b.Loop() {
					l.step(1)
				}
			})
		}
	}
}

func BenchmarkQueries(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		balls := crowd(n, crowds[0].edit)
		l := crowdedLevel(b, balls, collision.Circle)
		var ids []entity.ID
		var inTick func()
		l.step(1)
		l.must(l.AddSystem("level", system.New("ask", func(c *system.Context) error {
			system.On(c, func(system.Computation) { inTick() })
			return nil
		})))
		for _, q := range []struct {
			name string
			ask  func(from, to vec)
		}{
			{"AtPoint", func(p, _ vec) { ids = l.space.AtPoint(ids[:0], p, collision.Filter{}) }},
			{"Overlapping", func(p, _ vec) {
				ids = l.space.Overlapping(ids[:0], collision.Circle(40), pose{Position: p}, collision.Filter{})
			}},
			{"Nearest", func(p, _ vec) { l.space.Nearest(p, float32(math.Inf(1)), collision.Filter{}) }},
			{"Raycast", func(p, to vec) { l.space.Raycast(p, to, collision.Filter{}) }},
			{"ShapeCast", func(p, to vec) {
				l.space.ShapeCast(collision.Box(8, 8), pose{Position: p}, to.Sub(p), collision.Filter{})
			}},
		} {
			b.Run(fmt.Sprintf("%s/%d", q.name, n), func(b *testing.B) {
				inTick = func() {
					for i := 0; b.Loop(); i++ {
						q.ask(balls[i%n].at.Add(vec{500, 0}).Mul(0.8), balls[(i+1)%n].at)
					}
				}
				l.step(1)
			})
		}
	}
}

// BenchmarkRaycast3d times rays of 500 units among spheres that lie on the ground, on a wall, or all about.
func BenchmarkRaycast3d(b *testing.B) {
	for _, spread := range []struct {
		name string
		axes mgl32.Vec3
	}{{"ground", mgl32.Vec3{1, 0, 1}}, {"wall", mgl32.Vec3{1, 1, 0}}, {"cloud", mgl32.Vec3{1, 1, 1}}} {
		for _, n := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(spread.name, "/", n), func(b *testing.B) {
				l, r, axes := newLevel(b), rand.New(rand.NewPCG(1, 2)), spread.axes
				side := 30 * float32(math.Pow(float64(n), 1/float64(axes.Dot(axes))))
				place := func() mgl32.Vec3 {
					return mgl32.Vec3{r.Float32() * axes[0], r.Float32() * axes[1], r.Float32() * axes[2]}.Mul(side)
				}
				for range n {
					l.spawn(transform.Transform3d{Position: place()}, collision.Collider3d{Radius: 4})
				}
				l.step(1)
				for b.Loop() {
					from := place()
					l.space.Raycast3d(from, from.Add(place().Sub(from).Normalize().Mul(500)), collision.Filter{})
				}
			})
		}
	}
}
