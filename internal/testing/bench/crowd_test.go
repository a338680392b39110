package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/jakecoffman/cp/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

const (
	chaserRadius = 4
	chaserSpeed  = 60
	arenaTile    = 16
)

// arena is a square of tiles with a border and a pillar in each 8 by 8, and the places where the chasers start.
type arena struct {
	side   int // in tiles
	starts []mgl32.Vec2
}

// newArena has 256 square units for each chaser. They start either all over it, or touching each other round the target.
func newArena(n int, packed bool) *arena {
	a := &arena{side: int(math.Sqrt(float64(n)))/8*8 + 16}
	spacing := float32(arenaTile * 0.75)
	if packed {
		spacing = 2 * chaserRadius
	}
	size := float32(a.side * arenaTile)
	for row, y := 0, float32(0); y < size; row, y = row+1, y+spacing*0.867 {
		for x := spacing * float32(row%2) / 2; x < size; x += spacing {
			if !slices.ContainsFunc([]mgl32.Vec2{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}, func(corner mgl32.Vec2) bool {
				return a.isWall(int((x+corner[0]*chaserRadius)/arenaTile), int((y+corner[1]*chaserRadius)/arenaTile))
			}) {
				a.starts = append(a.starts, mgl32.Vec2{x, -y})
			}
		}
	}
	if target := a.target(0); packed {
		slices.SortFunc(a.starts, func(p, q mgl32.Vec2) int { return int(p.Sub(target).LenSqr()) - int(q.Sub(target).LenSqr()) })
		a.starts = a.starts[:n]
	}
	// A game's entities are not stored in the order of their positions.
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(a.starts), func(i, j int) { a.starts[i], a.starts[j] = a.starts[j], a.starts[i] })
	a.starts = a.starts[:n]
	return a
}

func (a *arena) isWall(x, y int) bool {
	return min(x, y) <= 0 || max(x, y) >= a.side-1 || x%8/2 == 2 && y%8/2 == 2
}

// target goes round one pillar near the middle, at half the chasers' speed.
func (a *arena) target(tick int) mgl32.Vec2 {
	const radius = 3 * arenaTile
	pillar := float32((a.side/16*8 + 5) * arenaTile)
	sin, cos := math.Sincos(float64(tick) * chaserSpeed / 2 / 60 / radius)
	return mgl32.Vec2{pillar + radius*float32(cos), -pillar + radius*float32(sin)}
}

// chase is one implementation of the crowd.
type chase struct {
	tick      func()
	positions func() []mgl32.Vec2
}

// inDiorama gives each chaser an Agent that follows the target. With sensors, each also has a collider for bullets to hit.
func (a *arena) inDiorama(moves, sensors bool) chase {
	walls := render.Tilemap{CellSize: mgl32.Vec2{arenaTile, arenaTile}, Tilesets: []render.Tileset{{Tiles: []render.Tile{{Solid: true}}}}}
	for i := range a.side * a.side {
		if x, y := i%a.side, i/a.side; a.isWall(x, y) {
			walls.Set(int32(x), int32(y), 1)
		}
	}
	g, systems := game.New(), []system.System{navigation.System()}
	if sensors {
		systems = append(systems, collision.System())
	}
	check(g.AddScene(scene.New("arena", scene.Systems(systems...), scene.Entity(transform.Transform2d{}, walls))))
	check(g.ActivateScene("arena"))
	target, err := g.Spawn("arena", transform.Transform2d{})
	check(err)
	var chasers []entity.ID
	for _, p := range a.starts {
		components := []any{transform.Transform2d{Position: p}, navigation.Agent{Speed: chaserSpeed, Radius: chaserRadius, Follow: target}}
		if !moves {
			components[1] = navigation.Agent{Radius: chaserRadius}
		}
		if sensors {
			const enemies, bullets = 2, 4
			components = append(components, collision.Collider{Shape: collision.Circle(chaserRadius), Sensor: true, Layer: collision.Only(enemies), Mask: collision.Only(bullets)})
		}
		id, err := g.Spawn("arena", components...)
		check(err)
		chasers = append(chasers, id)
	}
	tick := 0
	return chase{
		tick: func() {
			tick++
			entity.Get[transform.Transform2d](g.World(), target).Position = a.target(tick)
			check(g.Step(1))
		},
		positions: func() (all []mgl32.Vec2) {
			for _, id := range chasers {
				local, _ := entity.Value[transform.Transform2d](g.World(), id)
				all = append(all, local.Position)
			}
			return all
		},
	}
}

// inCP steers each body straight at the target, so it pays nothing for finding ways. The steering is a gentle
// force, since setting the velocity outright presses a deep crowd into a heap that takes cp far longer.
func (a *arena) inCP() chase {
	space := cp.NewSpace()
	space.Iterations = 2
	space.UseSpatialHash(4*chaserRadius, 10*len(a.starts))
	for i := range a.side * a.side {
		if x, y := float64(i%a.side), float64(i/a.side); a.isWall(int(x), int(y)) {
			space.AddShape(cp.NewBox2(space.StaticBody, cp.BB{L: x * arenaTile, B: -(y + 1) * arenaTile, R: (x + 1) * arenaTile, T: -y * arenaTile}, 0))
		}
	}
	var bodies []*cp.Body
	for _, p := range a.starts {
		body := space.AddBody(cp.NewBody(1, cp.INFINITY))
		body.SetPosition(cp.Vector{X: float64(p[0]), Y: float64(p[1])})
		space.AddShape(cp.NewCircle(body, chaserRadius, cp.Vector{}))
		bodies = append(bodies, body)
	}
	tick := 0
	return chase{
		tick: func() {
			tick++
			to := a.target(tick)
			target := cp.Vector{X: float64(to[0]), Y: float64(to[1])}
			for _, body := range bodies {
				body.SetVelocityVector(body.Velocity().Lerp(target.Sub(body.Position()).Normalize().Mult(chaserSpeed), 0.05))
			}
			space.Step(1.0 / 60)
		},
		positions: func() (all []mgl32.Vec2) {
			for _, body := range bodies {
				all = append(all, mgl32.Vec2{float32(body.Position().X), float32(body.Position().Y)})
			}
			return all
		},
	}
}

// meanOverlap returns the mean over the chasers of each one's deepest overlap, as a percentage of a diameter.
func meanOverlap(positions []mgl32.Vec2) float64 {
	const diameter = 2 * chaserRadius
	cellOf := func(p mgl32.Vec2) [2]int { return [2]int{int(p[0] / diameter), int(p[1] / diameter)} }
	cells := map[[2]int][]int{}
	for i, p := range positions {
		cells[cellOf(p)] = append(cells[cellOf(p)], i)
	}
	var sum float64
	for i, p := range positions {
		nearest, cell := float32(diameter), cellOf(p)
		for k := range 9 {
			for _, j := range cells[[2]int{cell[0] + k%3 - 1, cell[1] + k/3 - 1}] {
				if j != i {
					nearest = min(nearest, p.Sub(positions[j]).Len())
				}
			}
		}
		sum += float64(1 - nearest/diameter)
	}
	return 100 * sum / float64(len(positions))
}

// warmUpTicks lets the first flow field be built, and a packed crowd settle.
const warmUpTicks = 120

// BenchmarkCrowd times whole ticks of agents that chase a moving target among walls, beside the same crowd in Chipmunk.
// A spread crowd gathers as the benchmark runs, so give a count of ticks, as with -benchtime 100x. Compare one core and two with -cpu 1,2.
func BenchmarkCrowd(b *testing.B) {
	for _, start := range []string{"spread", "packed"} {
		for _, n := range []int{200, 20_000, 200_000} {
			if testing.Short() && n > 200 {
				continue
			}
			a := newArena(n, start == "packed")
			for _, v := range []struct {
				name string
				make func() chase
			}{
				{"diorama", func() chase { return a.inDiorama(true, false) }},
				{"sensors", func() chase { return a.inDiorama(true, true) }},
				{"resting", func() chase { return a.inDiorama(false, false) }},
				{"cp", a.inCP},
			} {
				b.Run(fmt.Sprintf("%s/%d/%s", start, n, v.name), func(b *testing.B) { timeChase(b, v.make(), n) })
			}
		}
	}
}

func timeChase(b *testing.B, c chase, n int) {
	for range warmUpTicks {
		c.tick()
	}
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		c.tick()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/agent")
	b.ReportMetric(float64(times[len(times)/2])/float64(n), "median-ns/agent")
	b.ReportMetric(meanOverlap(c.positions()), "%overlap")
}

func TestBothCrowdsChaseAndKeepApart(t *testing.T) {
	const n, ticks = 500, 600
	a := newArena(n, false)
	meanDistance := func(positions []mgl32.Vec2) (mean float32) {
		for _, p := range positions {
			mean += p.Sub(a.target(ticks)).Len() / n
		}
		return mean
	}
	ours, theirs := a.inDiorama(true, false), a.inCP()
	for range ticks {
		ours.tick()
		theirs.tick()
	}
	for name, c := range map[string]chase{"diorama": ours, "cp": theirs} {
		overlap, distance := meanOverlap(c.positions()), meanDistance(c.positions())
		t.Logf("%s: %.1f%% overlap, %.0f from the target", name, overlap, distance)
		if start := meanDistance(a.starts); overlap > 15 || distance > start*0.6 {
			t.Errorf("%s's crowd overlaps by %.1f%%, and has come from %.0f to %.0f from the target", name, overlap, start, distance)
		}
	}
	if a, b := meanOverlap(ours.positions()), meanOverlap(theirs.positions()); a > b+2 {
		t.Errorf("our agents overlap by %.1f%%, and cp's by only %.1f%%", a, b)
	}
	if allocations := testing.AllocsPerRun(100, ours.tick); allocations > 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
}
