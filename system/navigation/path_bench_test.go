package navigation_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

func openGrid(side int) *navigation.Grid {
	return &navigation.Grid{Width: side, Height: side, CellSize: 1}
}

// roomsGrid has rooms of 15 by 15 cells, with a door two cells wide in each wall.
func roomsGrid(side int) *navigation.Grid {
	g, r := openGrid(side), rand.New(rand.NewPCG(1, 1))
	for y := 0; y < side; y += 16 {
		for x := 0; x < side; x += 16 {
			g.Fill(x, y, 16, 1, navigation.Blocked)
			g.Fill(x, y, 1, 16, navigation.Blocked)
			g.Fill(x+1+r.IntN(14), y, 2, 1, navigation.Open)
			g.Fill(x, y+1+r.IntN(14), 1, 2, navigation.Open)
		}
	}
	return g
}

// mazeGrid is a maze with no loops, whose corridors are three cells wide.
func mazeGrid(side int) *navigation.Grid {
	g, r := openGrid(side), rand.New(rand.NewPCG(1, 1))
	g.Fill(0, 0, side, side, navigation.Blocked)
	for stack := []image.Point{{1, 1}}; len(stack) > 0; {
		at, first := stack[len(stack)-1], r.IntN(4)
		stack = stack[:len(stack)-1]
		for i := range 4 {
			next := at.Add([]image.Point{{4, 0}, {0, 4}, {-4, 0}, {0, -4}}[(first+i)%4])
			if next.In(image.Rect(0, 0, side, side)) && g.At(next.X, next.Y) == navigation.Blocked {
				g.Fill(min(at.X, next.X), min(at.Y, next.Y), 3+max(at.X-next.X, next.X-at.X), 3+max(at.Y-next.Y, next.Y-at.Y), navigation.Open)
				stack = append(stack, at, next)
				break
			}
		}
	}
	return g
}

// patchyGrid is open ground, about a third of which is under patches of walls and of costs up to 4.
func patchyGrid(side int) *navigation.Grid {
	g, r := openGrid(side), rand.New(rand.NewPCG(1, 1))
	for range side * side / 400 {
		g.Fill(r.IntN(side), r.IntN(side), 4+r.IntN(20), 4+r.IntN(20), navigation.Cost(r.IntN(5)))
	}
	return g
}

// noisyGrid gives each cell a cost from 1 to 4, so no jump is possible.
func noisyGrid(side int) *navigation.Grid {
	g, r := openGrid(side), rand.New(rand.NewPCG(1, 1))
	for i := range side * side {
		g.Set(i%side, i/side, navigation.Cost(1+r.IntN(4)))
	}
	return g
}

func eachBenchmarkGrid(b *testing.B, run func(*testing.B, *navigation.Grid)) {
	b.Helper()
	for _, side := range []int{256, 2048} {
		for _, kind := range []struct {
			name string
			make func(int) *navigation.Grid
		}{{"open", openGrid}, {"rooms", roomsGrid}, {"maze", mazeGrid}, {"patchy", patchyGrid}, {"noisy", noisyGrid}} {
			b.Run(fmt.Sprint(kind.name, side), func(b *testing.B) { run(b, kind.make(side)) })
		}
	}
}

// benchmarkQueries reports the mean time of a query, over all of them.
func benchmarkQueries(b *testing.B, g *navigation.Grid, queries []navigation.PathQuery) {
	b.Helper()
	var finder navigation.Pathfinder
	var path navigation.Path
	all := func() {
		for _, q := range queries {
			path, _ = finder.FindPath(path.Points[:0], g, q)
		}
	}
	all()
	b.ReportAllocs()
	for b.Loop() {
		all()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(queries)), "ns/op")
}

// BenchmarkPath finds smoothed paths between random points.
func BenchmarkPath(b *testing.B) {
	eachBenchmarkGrid(b, func(b *testing.B, g *navigation.Grid) {
		r, queries := rand.New(rand.NewPCG(2, 2)), make([]navigation.PathQuery, 16384/g.Width)
		for i := range queries {
			queries[i] = navigation.PathQuery{From: randomPoint(r, g), To: randomPoint(r, g), Radius: 0.4}
		}
		benchmarkQueries(b, g, queries)
	})
}

func BenchmarkPathCorpus(b *testing.B) {
	for _, m := range pathCorpus(b) {
		b.Run(m.name, func(b *testing.B) { benchmarkQueries(b, m.grid, m.queries) })
	}
}

// BenchmarkGridEdit opens or shuts a door, and then asks whether the far corner of the grid can be reached.
func BenchmarkGridEdit(b *testing.B) {
	eachBenchmarkGrid(b, func(b *testing.B, g *navigation.Grid) {
		var finder navigation.Pathfinder
		door := navigation.Open
		toggle := func() {
			door = navigation.Open - door
			g.Fill(101, 101, 1, 3, door)
			_, _ = finder.Reachable(g, g.Center(1, 1), g.Center(g.Width-1, g.Height-1), 0)
		}
		toggle()
		b.ReportAllocs()
		for b.Loop() {
			toggle()
		}
	})
}

// BenchmarkGridIndex is the first call with a grid, which builds the indexes.
func BenchmarkGridIndex(b *testing.B) {
	eachBenchmarkGrid(b, func(b *testing.B, g *navigation.Grid) {
		for b.Loop() {
			_, _ = new(navigation.Pathfinder).Reachable(g, g.Center(1, 1), g.Center(g.Width-1, g.Height-1), 0)
		}
	})
}

func BenchmarkFlowBuild(b *testing.B) {
	eachBenchmarkGrid(b, func(b *testing.B, g *navigation.Grid) {
		var finder navigation.Pathfinder
		q := navigation.FlowQuery{Goals: []mgl32.Vec2{g.Center(g.Width/2+2, g.Height/2+2)}}
		field := mustBuild(b, &finder, g, q)
		b.ReportAllocs()
		for b.Loop() {
			_ = finder.BuildFlow(field, g, q)
		}
	})
}

func BenchmarkFlowAt(b *testing.B) {
	g, r := openGrid(256), rand.New(rand.NewPCG(2, 2))
	field := mustBuild(b, new(navigation.Pathfinder), g, navigation.FlowQuery{Goals: []mgl32.Vec2{g.Center(100, 100)}})
	var points, directions [4096]mgl32.Vec2
	for i := range points {
		points[i] = g.Center(r.IntN(256), r.IntN(256))
	}
	for b.Loop() {
		lookUpAll(field, points[:], directions[:])
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(points)), "ns/op")
}

func lookUpAll(field *navigation.FlowField, points, directions []mgl32.Vec2) {
	for i, p := range points {
		directions[i], _ = field.At(p)
	}
}
