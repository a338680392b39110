package collision_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jakecoffman/cp/v2"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform/fmath"
)

// dungeon is a top-down level for round walkers: a walled square of cells 16 wide, of which about a tenth are solid, in runs of 1 to 6.
// There are 8 cells for each walker. A walker has a radius of 5 and goes a unit in each tick.
type dungeon struct {
	rows    []string // as for tiles
	walkers []vec    // where each starts, in a free cell of its own
}

func newDungeon(walkers int) dungeon {
	r, side := rand.New(rand.NewPCG(1, 2)), int(math.Sqrt(8*float64(walkers)))+2
	cells := []byte(strings.Repeat("#", side) + strings.Repeat("#"+strings.Repeat(".", side-2)+"#", side-2) + strings.Repeat("#", side))
	for range len(cells) / 35 {
		at, stride := r.IntN(len(cells)), []int{1, side}[r.IntN(2)]
		for n := 1 + r.IntN(6); n > 0 && at < len(cells); n, at = n-1, at+stride {
			cells[at] = '#'
		}
	}
	var d dungeon
	for y := range side {
		d.rows = append(d.rows, string(cells[y*side:][:side]))
	}
	for _, i := range r.Perm(len(cells)) {
		if cells[i] != '#' && len(d.walkers) < walkers {
			d.walkers = append(d.walkers, vec{float32(i%side*16 + 8), float32(-i/side*16 - 8)})
		}
	}
	return d
}

// walls covers the solid cells with few boxes: each grows to the right as far as it can, and then down.
func (d dungeon) walls() (boxes []cp.BB) {
	var rows [][]byte
	for _, row := range d.rows {
		rows = append(rows, []byte(row))
	}
	for y, row := range rows {
		for x := range row {
			width := len(row[x:]) - len(strings.TrimLeft(string(row[x:]), "#"))
			bottom := y
			for ; width > 0 && bottom < len(rows) && string(rows[bottom][x:x+width]) == strings.Repeat("#", width); bottom++ {
				clear(rows[bottom][x : x+width])
			}
			if width > 0 {
				boxes = append(boxes, cp.BB{L: float64(16 * x), R: float64(16 * (x + width)), B: float64(-16 * bottom), T: float64(-16 * y)})
			}
		}
	}
	return boxes
}

// wanderTicks is how long a wandering walker keeps its velocity, or what walls and other walkers leave of it.
const wanderTicks = 60

func randomHeading(r *rand.Rand) vec {
	sin, cos := fmath.Sincos(2 * math.Pi * r.Float32())
	return vec{60 * cos, 60 * sin}
}

func (d dungeon) level(t tester, steer system.System) *level {
	l, r := newLevel(t), rand.New(rand.NewPCG(3, 4))
	floor := tiles(d.rows...)
	floor.Tilesets[0].Tiles = floor.Tilesets[0].Tiles[:1] // the walls are the only tiles that collide
	l.spawn(pose{}, floor)
	for _, p := range d.walkers {
		l.spawn(pose{Position: p}, solid(collision.Circle(5)), collision.Body{TopDown: true}, motion.Velocity{Linear: randomHeading(r)})
	}
	l.must(l.AddSystem("level", steer))
	return l
}

func wanderingLevel(t tester, walkers int) *level {
	r := rand.New(rand.NewPCG(5, 6))
	return newDungeon(walkers).level(t, system.Each("wander", func(e system.Computation, batch struct{ Velocity []motion.Velocity }) {
		for i := int(e.Tick % wanderTicks); i < len(batch.Velocity); i += wanderTicks {
			batch.Velocity[i].Linear = randomHeading(r)
		}
	}))
}

// timeSettled is timeTicks after the bodies have had time to reach the walls and each other.
func timeSettled(b *testing.B, bodies, settle int, tick func()) {
	for range settle {
		tick()
	}
	timeTicks(b, bodies, tick)
}

// BenchmarkWander times whole ticks of walkers that slide along walls and each other, beside the same in Chipmunk.
func BenchmarkWander(b *testing.B) {
	for _, n := range []int{200, 2000, 20_000} {
		b.Run(fmt.Sprint(n, "/diorama"), func(b *testing.B) {
			l := wanderingLevel(b, n)
			timeSettled(b, n, 20, func() { l.step(1) })
		})
		b.Run(fmt.Sprint(n, "/cp"), func(b *testing.B) {
			d, space, r := newDungeon(n), cp.NewSpace(), rand.New(rand.NewPCG(3, 4))
			space.Iterations = 2
			space.UseSpatialHash(32, 10*n)
			for _, box := range d.walls() {
				space.AddShape(cp.NewBox2(space.StaticBody, box, 0))
			}
			var bodies []*cp.Body
			turn := func(body *cp.Body) {
				v := randomHeading(r)
				body.SetVelocity(float64(v[0]), float64(v[1]))
			}
			for _, p := range d.walkers {
				body := space.AddBody(cp.NewBody(1, cp.INFINITY))
				body.SetPosition(cp.Vector{X: float64(p[0]), Y: float64(p[1])})
				space.AddShape(cp.NewCircle(body, 5, cp.Vector{}))
				turn(body)
				bodies = append(bodies, body)
			}
			tick := 0
			timeSettled(b, n, 20, func() {
				tick++
				for i := tick % wanderTicks; i < n; i += wanderTicks {
					turn(bodies[i])
				}
				space.Step(1.0 / 60)
			})
		})
	}
}

// hordeLevel has walkers that all head for its middle, where they jam.
func hordeLevel(t tester, walkers int) *level {
	type chasers struct {
		Velocity []motion.Velocity
		Pose     []pose `cache:"read"`
	}
	d := newDungeon(walkers)
	target := vec{8, -8}.Mul(float32(len(d.rows)))
	return d.level(t, system.Each("chase", func(_ system.Computation, batch chasers) {
		for i, p := range batch.Pose {
			to := target.Sub(p.Position)
			batch.Velocity[i].Linear = to.Mul(60 / max(fmath.Len2(to), 1))
		}
	}))
}

func BenchmarkHorde(b *testing.B) {
	l := hordeLevel(b, 1000)
	timeSettled(b, 1000, 300, func() { l.step(1) })
}

// BenchmarkNothingNear times whole ticks of circles that never meet, as bodies and as plain colliders that motion moves.
func BenchmarkNothingNear(b *testing.B) {
	const n, columns = 2000, 50
	for _, kind := range []string{"body", "collider"} {
		b.Run(kind, func(b *testing.B) {
			l := newLevel(b)
			for i := range n {
				components := []any{at(float32(i%columns*40), float32(i/columns*40)), solid(collision.Circle(5)), perTick(0.5, 0.25)}
				if kind == "body" {
					components = append(components, collision.Body{TopDown: true})
				}
				l.spawn(components...)
			}
			timeTicks(b, n, func() { l.step(1) })
		})
	}
}

// BenchmarkBodies times bodies that pace the floors of a tile map, and turn at its walls and at each other.
func BenchmarkBodies(b *testing.B) {
	for _, n := range []int{100, 500, 1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			l := pacingLevel(b, n)
			timeTicks(b, n, func() { l.step(1) })
		})
	}
}

func pacingLevel(t tester, bodies int) *level {
	l := newLevel(t)
	var rows []string
	for floor := range bodies / 10 {
		rows = append(rows, "#"+strings.Repeat(" ", 80)+"#", "#"+strings.Repeat("     /\\ ", 10)+"#", strings.Repeat("#", 82))
		for i := range 10 {
			l.hero(float32(40+128*i), float32(-24-48*floor), perTick(float32(i%2*2-1), 0))
		}
	}
	l.spawn(pose{}, tiles(rows...))
	eventbus.Subscribe(l.EventBus(), func(e collision.HitWall) { get[motion.Velocity](l, e.ID).Linear[0] = 60 * e.Normal[0] })
	return l
}
