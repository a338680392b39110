package navigation_test

import (
	"container/heap"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

// drawnGrid makes a grid of unit cells from a picture, top row first. '#' is blocked, and a digit is a cost.
func drawnGrid(rows ...string) *navigation.Grid {
	g := &navigation.Grid{Width: len(rows[0]), Height: len(rows), CellSize: 1}
	for i, row := range rows {
		for x, c := range row {
			if c == '#' {
				g.Set(x, len(rows)-1-i, navigation.Blocked)
			} else if c != '.' {
				g.Set(x, len(rows)-1-i, navigation.Cost(c-'0'))
			}
		}
	}
	return g
}

// randomGrid has walls, specks and perhaps terrain. Its sides are often at or next to a multiple of 64.
func randomGrid(r *rand.Rand) *navigation.Grid {
	side := func() int { return []int{1 + r.IntN(20), 20 + r.IntN(40), 61 + r.IntN(5), 125 + r.IntN(6)}[r.IntN(4)] }
	g := &navigation.Grid{Width: side(), Height: side(), CellSize: []float32{1, 16, 0.3}[r.IntN(3)]}
	g.Origin = mgl32.Vec2{r.Float32() - 0.5, r.Float32() - 0.5}.Mul(100 * g.CellSize)
	g.Fill(0, 0, g.Width, g.Height, []navigation.Cost{1, 1, 3}[r.IntN(3)])
	weighted := r.IntN(2) == 0
	for range r.IntN(g.Width+g.Height)/4 + 1 {
		randomEdit(r, g, weighted)
	}
	for range g.Width * g.Height * []int{0, 0, 1, 8, 40}[r.IntN(5)] / 100 {
		g.Set(r.IntN(g.Width), r.IntN(g.Height), randomCost(r, weighted))
	}
	return g
}

func randomCost(r *rand.Rand, weighted bool) navigation.Cost {
	if !weighted {
		return navigation.Blocked
	}
	return []navigation.Cost{0, 0, 0, 1, 2, 3, 9, 255}[r.IntN(8)]
}

// randomEdit draws a wall, a patch or a speck, or clears a patch.
func randomEdit(r *rand.Rand, g *navigation.Grid, weighted bool) {
	x, y, cost := r.IntN(g.Width), r.IntN(g.Height), randomCost(r, weighted)
	switch r.IntN(5) {
	case 0:
		g.Fill(x-g.Width/2, y, r.IntN(2*g.Width), 1, cost)
	case 1:
		g.Fill(x, y-g.Height/2, 1, r.IntN(2*g.Height), cost)
	case 2:
		g.Fill(x, y, r.IntN(12), r.IntN(12), cost)
	case 3:
		g.Set(x, y, cost)
	default:
		g.Fill(x, y, r.IntN(8), r.IntN(8), navigation.Open)
	}
}

// naiveGraph is the model that searches are checked against. A node is a square of cells, named by its bottom left one.
type naiveGraph struct {
	grid   *navigation.Grid
	size   int
	radius float32
	costs  map[image.Point]float64 // of the open nodes
	nodes  []image.Point
}

// newNaiveGraph picks an agent that fits a square of some size, exactly or with room to spare.
func newNaiveGraph(r *rand.Rand, g *navigation.Grid) *naiveGraph {
	size := []int{1, 1, 1, 2, 2, 3, 4, 7}[r.IntN(8)]
	n := &naiveGraph{grid: g, size: size, costs: map[image.Point]float64{}}
	n.radius = (float32(size) - []float32{0, 0.3, 0.95}[r.IntN(3)]) / 2 * g.CellSize
	for i := range g.Width * g.Height {
		p, fits := image.Pt(i%g.Width, i/g.Width), true
		for j := 0; j < size*size && fits; j++ {
			fits = g.At(p.X+j%size, p.Y+j/size) != navigation.Blocked
		}
		if low, high := (size-1)/2, size/2; fits {
			n.costs[p] = float64(max(g.At(p.X+low, p.Y+low), g.At(p.X+high, p.Y+low), g.At(p.X+low, p.Y+high), g.At(p.X+high, p.Y+high)))
			n.nodes = append(n.nodes, p)
		}
	}
	return n
}

func (n *naiveGraph) pick(r *rand.Rand) image.Point { return n.nodes[r.IntN(len(n.nodes))] }

func (n *naiveGraph) position(p image.Point) mgl32.Vec2 {
	shift := float32(n.size-1) / 2 * n.grid.CellSize
	return n.grid.Center(p.X, p.Y).Add(mgl32.Vec2{shift, shift})
}

// nodeAt returns the node that is nearest to a position.
func (n *naiveGraph) nodeAt(p mgl32.Vec2) image.Point {
	shift := float32(n.size-1) / 2 * n.grid.CellSize
	return image.Pt(n.grid.CellAt(p.Sub(mgl32.Vec2{shift, shift})))
}

// move returns the cost of a move between two nodes in cells, which is +Inf if it is not allowed.
func (n *naiveGraph) move(a, b image.Point, fourWay bool) float64 {
	d := b.Sub(a)
	squared := d.X*d.X + d.Y*d.Y
	if squared == 0 || squared > 2 || fourWay && squared > 1 ||
		n.costs[a]*n.costs[b]*n.costs[image.Pt(a.X, b.Y)]*n.costs[image.Pt(b.X, a.Y)] == 0 {
		return math.Inf(1)
	}
	return math.Sqrt(float64(squared)) * (n.costs[a] + n.costs[b]) / 2
}

type naiveEntry struct {
	node image.Point
	cost float64
}

type naiveQueue []naiveEntry

func (q *naiveQueue) Len() int           { return len(*q) }
func (q *naiveQueue) Less(i, j int) bool { return (*q)[i].cost < (*q)[j].cost }
func (q *naiveQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *naiveQueue) Push(e any)         { *q = append(*q, e.(naiveEntry)) }
func (q *naiveQueue) Pop() (e any)       { e, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]; return e }

// dijkstra returns the cost in cells from the nearest source to each node that can be reached.
func (n *naiveGraph) dijkstra(fourWay bool, sources ...image.Point) map[image.Point]float64 {
	costs, queue := map[image.Point]float64{}, &naiveQueue{}
	for _, s := range sources {
		heap.Push(queue, naiveEntry{s, 0})
	}
	for queue.Len() > 0 {
		e := heap.Pop(queue).(naiveEntry)
		if _, done := costs[e.node]; done {
			continue
		}
		costs[e.node] = e.cost
		for i := range 9 {
			next := e.node.Add(image.Pt(i%3-1, i/3-1))
			if _, done := costs[next]; !done {
				if cost := n.move(e.node, next, fourWay); !math.IsInf(cost, 1) {
					heap.Push(queue, naiveEntry{next, e.cost + cost})
				}
			}
		}
	}
	return costs
}

// wallDistance returns the distance in cells from p to the nearest blocked cell, or reach if that is less.
func wallDistance(g *navigation.Grid, p mgl32.Vec2, reach float64) float64 {
	x, y := float64((p[0]-g.Origin[0])/g.CellSize), float64((p[1]-g.Origin[1])/g.CellSize)
	least := reach
	for j := math.Floor(y - reach); j <= y+reach; j++ {
		for i := math.Floor(x - reach); i <= x+reach; i++ {
			if g.At(int(i), int(j)) == navigation.Blocked {
				least = min(least, math.Hypot(max(i-x, x-i-1, 0), max(j-y, y-j-1, 0)))
			}
		}
	}
	return least
}

// lineClearance is the least wallDistance of points a twentieth of a cell apart on a line.
func lineClearance(g *navigation.Grid, a, b mgl32.Vec2, reach float64) float64 {
	steps := int(b.Sub(a).Len()/g.CellSize*20) + 1
	for i := range steps + 1 {
		reach = wallDistance(g, a.Add(b.Sub(a).Mul(float32(i)/float32(steps))), reach)
	}
	return reach
}

func mustFind(tb testing.TB, f *navigation.Pathfinder, g *navigation.Grid, q navigation.PathQuery) navigation.Path {
	tb.Helper()
	path, err := f.FindPath(nil, g, q)
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

func mustBuild(tb testing.TB, f *navigation.Pathfinder, g *navigation.Grid, q navigation.FlowQuery) *navigation.FlowField {
	tb.Helper()
	field := &navigation.FlowField{}
	if err := f.BuildFlow(field, g, q); err != nil {
		tb.Fatal(err)
	}
	return field
}

// eachRandomGrid calls check with seeded random grids.
func eachRandomGrid(count int, check func(seed int, r *rand.Rand, g *navigation.Grid)) {
	if testing.Short() {
		count /= 3
	}
	for seed := range count {
		r := rand.New(rand.NewPCG(uint64(seed), 17))
		check(seed, r, randomGrid(r))
	}
}
