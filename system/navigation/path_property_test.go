package navigation_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

func TestRawPathsCostWhatDijkstraFinds(t *testing.T) {
	var finder navigation.Pathfinder // one for all the grids, so that it has to notice each new one
	eachRandomGrid(150, func(seed int, r *rand.Rand, g *navigation.Grid) {
		for range 2 {
			model, fourWay := newNaiveGraph(r, g), r.IntN(2) == 0
			if len(model.nodes) == 0 {
				continue
			}
			from := model.pick(r)
			costs := model.dijkstra(fourWay, from)
			for range 20 {
				to := model.pick(r)
				q := navigation.PathQuery{From: model.position(from), To: model.position(to), Radius: model.radius, FourWay: fourWay, Raw: true, Closest: true}
				path := mustFind(t, &finder, g, q)
				_, reachable := costs[to]
				if quick, _ := finder.Reachable(g, q.From, q.To, q.Radius); path.Found != reachable || quick != reachable {
					t.Fatalf("seed %d, %+v: Found is %v and Reachable %v, want %v", seed, q, path.Found, quick, reachable)
				}
				walked, end := 0.0, model.nodeAt(path.Points[0])
				if end != from {
					t.Fatalf("seed %d: the path starts at %v, want %v", seed, end, from)
				}
				for _, p := range path.Points[1:] {
					walked, end = walked+model.move(end, model.nodeAt(p), fourWay), model.nodeAt(p)
				}
				if want := costs[end]; math.Abs(walked-want) > 1e-6 || math.Abs(float64(path.Cost/g.CellSize)-want) > 1e-6*want {
					t.Fatalf("seed %d, %+v: the moves cost %v and Cost is %v cells, want %v", seed, q, walked, path.Cost/g.CellSize, want)
				}
				miss := end.Sub(to)
				for n := range costs {
					if miss.X == 0 && miss.Y == 0 {
						break
					}
					if d := n.Sub(to); d.X*d.X+d.Y*d.Y < miss.X*miss.X+miss.Y*miss.Y {
						t.Fatalf("seed %d: the path to %v ends at %v, and %v is nearer", seed, to, end, n)
					}
				}
			}
			randomEdit(r, g, seed%2 == 0)
		}
	})
}

func TestSmoothedPathsKeepClearAndCostNoMore(t *testing.T) {
	var finder navigation.Pathfinder
	eachRandomGrid(150, func(seed int, r *rand.Rand, g *navigation.Grid) {
		model := newNaiveGraph(r, g)
		radius := float64(model.radius / g.CellSize)
		for i := range min(len(model.nodes), 8) {
			q := navigation.PathQuery{From: model.position(model.pick(r)), To: model.position(model.pick(r)), Radius: model.radius, FourWay: i%4 == 0}
			centred := i%2 == 0
			if !centred {
				q.From, q.To = q.From.Add(randomOffset(r, g, 0.49)), q.To.Add(randomOffset(r, g, 0.49))
			}
			path := mustFind(t, &finder, g, q)
			q.Raw = true
			raw := mustFind(t, &finder, g, q)
			if path.Found != raw.Found || centred && path.Cost > raw.Cost*1.0001+0.02*g.CellSize {
				t.Fatalf("seed %d, %+v: smoothed it is %+v, and raw %+v", seed, q, path, raw)
			}
			if !path.Found {
				continue
			}
			if end := path.Points[len(path.Points)-1]; path.Points[0] != q.From || centred && end != q.To || end.Sub(q.To).Len() > g.CellSize*0.71 {
				t.Fatalf("seed %d, %+v: the ends of %v are wrong", seed, q, path.Points)
			}
			var length float32
			for j, b := range path.Points[1:] {
				a := path.Points[j]
				length += b.Sub(a).Len()
				// The first move may be the one out of a wall, or over to where the agent fits its cells.
				if got := lineClearance(g, a, b, radius); got < radius-0.005 && (centred || j > 0) {
					t.Fatalf("seed %d, %+v: move %d of %v is %v cells from a wall, want %v", seed, q, j, path.Points, got, radius)
				}
			}
			if math.Abs(float64(length-path.Length)) > float64(0.1*g.CellSize) {
				t.Fatalf("seed %d: Length is %v, want %v", seed, path.Length, length)
			}
		}
	})
}

// randomOffset returns a vector of up to some cells along each axis.
func randomOffset(r *rand.Rand, g *navigation.Grid, cells float32) mgl32.Vec2 {
	return mgl32.Vec2{2*r.Float32() - 1, 2*r.Float32() - 1}.Mul(cells * g.CellSize)
}

// randomPoint returns a point on the grid or a little off it.
func randomPoint(r *rand.Rand, g *navigation.Grid) mgl32.Vec2 {
	return g.Center(r.IntN(g.Width), r.IntN(g.Height)).Add(randomOffset(r, g, 2))
}

func TestLineOfSightIsThatOfACircle(t *testing.T) {
	var finder navigation.Pathfinder
	eachRandomGrid(150, func(seed int, r *rand.Rand, g *navigation.Grid) {
		for i := range 60 {
			a, radius := randomPoint(r, g), 0.05+r.Float64()*r.Float64()*2
			b := a.Add(randomOffset(r, g, []float32{0, 2, 10, 40}[r.IntN(4)]))
			if axis := i % 6; axis < 2 {
				b[axis] = a[axis]
			}
			got, err := finder.LineOfSight(g, a, b, float32(radius)*g.CellSize)
			if gap := lineClearance(g, a, b, radius+0.1) - radius; err != nil || got && gap < -0.005 || !got && gap > 0.03 {
				t.Fatalf("seed %d: from %v to %v with a gap of %v cells, got %v, %v", seed, a, b, gap, got, err)
			}
		}
	})
}

func TestAnEditedGridAnswersAsANewOneDoes(t *testing.T) {
	eachRandomGrid(60, func(seed int, r *rand.Rand, g *navigation.Grid) {
		var old navigation.Pathfinder
		for range 12 {
			for range r.IntN(4) {
				randomEdit(r, g, seed%2 == 0)
			}
			var fresh navigation.Pathfinder
			radius := float32(r.IntN(4)) / 2 * g.CellSize
			for i := range 10 {
				q := navigation.PathQuery{From: randomPoint(r, g), To: randomPoint(r, g), Radius: radius, FourWay: i&1 != 0, Raw: i&2 != 0, Closest: i&4 != 0}
				if got, want := mustFind(t, &old, g, q), mustFind(t, &fresh, g, q); !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, %+v: got %+v, want %+v", seed, q, got, want)
				}
			}
		}
	})
}
