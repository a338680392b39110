package navigation_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

// followField walks in steps of some cells until it is on a goal, has no way, or has taken too long.
func followField(field *navigation.FlowField, g *navigation.Grid, p mgl32.Vec2, step float32, visit func(mgl32.Vec2)) (end mgl32.Vec2, arrived bool) {
	for range 20 * (g.Width + 4) * (g.Height + 4) {
		direction, distance := field.At(p)
		if distance < 0.01*g.CellSize || direction == (mgl32.Vec2{}) {
			return p, distance < 0.01*g.CellSize
		}
		p = p.Add(direction.Mul(min(distance, step*g.CellSize)))
		visit(p)
	}
	return p, false
}

func TestFieldsLeadToAGoalClearOfWalls(t *testing.T) {
	var finder navigation.Pathfinder
	eachRandomGrid(120, func(seed int, r *rand.Rand, g *navigation.Grid) {
		model := newNaiveGraph(r, g)
		if len(model.nodes) == 0 {
			return
		}
		var sources []image.Point
		q := navigation.FlowQuery{Radius: model.radius}
		for i := range 1 + r.IntN(3) {
			sources = append(sources, model.pick(r))
			q.Goals = append(q.Goals, model.position(sources[i]))
		}
		field, costs := mustBuild(t, &finder, g, q), model.dijkstra(false, sources...)
		for _, n := range model.nodes {
			_, got := field.At(model.position(n))
			if _, reachable := costs[n]; reachable == math.IsInf(float64(got), 1) {
				t.Fatalf("seed %d: the distance of %v is %v, and reachable is %v", seed, n, got, reachable)
			}
		}
		radius := float64(model.radius / g.CellSize)
		brush := 0.0
		if float64(model.size)/2-radius < 0.2 { // it nearly fills its cells
			brush = 0.2
		}
		for range 10 {
			start := model.pick(r)
			if _, reachable := costs[start]; !reachable {
				continue
			}
			end, arrived := followField(field, g, model.position(start), 0.1, func(p mgl32.Vec2) {
				if got := wallDistance(g, p, radius); got == 0 || got < radius-brush {
					t.Fatalf("seed %d: from %v, %v is %v cells from a wall, want %v", seed, start, p, got, radius)
				}
			})
			if !arrived || !slices.Contains(sources, model.nodeAt(end)) {
				t.Fatalf("seed %d: from %v the field leads to %v, want one of %v", seed, start, model.nodeAt(end), sources)
			}
		}
	})
}

func TestAgentsInTheOpenHeadStraightForTheGoal(t *testing.T) {
	for _, cost := range []navigation.Cost{1, 7} {
		g := &navigation.Grid{Width: 150, Height: 130, CellSize: 2}
		g.Fill(0, 0, g.Width, g.Height, cost)
		goal := mgl32.Vec2{130.3, 141.6}
		field := mustBuild(t, new(navigation.Pathfinder), g, navigation.FlowQuery{Goals: []mgl32.Vec2{goal}})
		var worstAngle, worstError float64
		for i := range g.Width * g.Height {
			p := g.Center(i%g.Width, i/g.Width)
			direction, distance := field.At(p)
			straight := goal.Sub(p)
			worstAngle = max(worstAngle, math.Acos(min(float64(direction.Dot(straight.Normalize())), 1))*180/math.Pi)
			if straight.Len() > 1.25*g.CellSize {
				worstError = max(worstError, math.Abs(float64(distance/straight.Len()/float32(cost))-1))
			}
		}
		// Eight lanes would be off by 22.5°.
		if worstAngle > 6 || worstError > 0.04 {
			t.Errorf("at cost %d, directions are off by up to %.1f° and distances by %.1f%%", cost, worstAngle, 100*worstError)
		}
	}
}

func TestFieldDistancesAreNearThoseOfPaths(t *testing.T) {
	var finder navigation.Pathfinder
	r := rand.New(rand.NewPCG(1, 2))
	for _, g := range []*navigation.Grid{roomsGrid(100), patchyGrid(100)} {
		goal := g.Center(5, 5)
		field := mustBuild(t, &finder, g, navigation.FlowQuery{Goals: []mgl32.Vec2{goal}})
		for range 100 {
			p := g.Center(30+r.IntN(70), r.IntN(100))
			path := mustFind(t, &finder, g, navigation.PathQuery{From: p, To: goal, Raw: true})
			if _, got := field.At(p); g.At(g.CellAt(p)) != navigation.Blocked && (got < 0.9*path.Cost || got > 1.1*path.Cost) {
				t.Errorf("the distance of %v is %v, and its path costs %v", p, got, path.Cost)
			}
		}
	}
}

func TestFieldsAtTheirEdges(t *testing.T) {
	type v = mgl32.Vec2
	inf := float32(math.Inf(1))
	split, long := drawnGrid("...#..."), &navigation.Grid{Width: 200, Height: 1, CellSize: 1}
	for _, c := range []struct {
		name      string
		grid      *navigation.Grid
		query     navigation.FlowQuery
		at        v
		direction v
		distance  float32
	}{
		{"on the goal", split, navigation.FlowQuery{Goals: []v{{0.25, 0.75}}}, v{0.25, 0.75}, v{}, 0},
		{"with no goals", split, navigation.FlowQuery{}, v{0.5, 0.5}, v{}, inf},
		{"with a goal far off the grid", split, navigation.FlowQuery{Goals: []v{{-1e12, 0}}}, v{0.5, 0.5}, v{}, inf},
		{"behind a wall", split, navigation.FlowQuery{Goals: []v{{0.5, 0.5}}}, v{4.1, 0.5}, v{}, inf},
		{"in the near side of a wall", split, navigation.FlowQuery{Goals: []v{{0.5, 0.5}}}, v{3.25, 0.5}, v{-1, 0}, 2.75},
		{"in the far side of a wall", split, navigation.FlowQuery{Goals: []v{{0.5, 0.5}}}, v{3.75, 0.5}, v{}, inf},
		{"in a narrow gap, with a wall before the nearest room", drawnGrid("..#.", "..#."), navigation.FlowQuery{Goals: []v{{1, 1}}, Radius: 1}, v{3.5, 1}, v{}, inf},
		{"in a narrow gap that opens into a room", drawnGrid("..##", "...."), navigation.FlowQuery{Goals: []v{{1, 1}}, Radius: 1}, v{3.4, 0.3}, v{-0.96, 0.28}, 2.5},
		{"off the grid", split, navigation.FlowQuery{Goals: []v{{2.5, 0.5}}}, v{-99.5, 0.5}, v{1, 0}, 102},
		{"at NaN", split, navigation.FlowQuery{Goals: []v{{2.5, 0.5}}}, v{inf - inf, 0.5}, v{}, inf},
		{"left of a goal in a wall", split, navigation.FlowQuery{Goals: []v{{3.4, 0.5}}, Radius: 0.5}, v{0.5, 0.5}, v{1, 0}, 2},
		{"right of a goal in a wall", split, navigation.FlowQuery{Goals: []v{{3.4, 0.5}}, Radius: 0.5}, v{6.5, 0.5}, v{-1, 0}, 2},
		{"nearer to the second goal", long, navigation.FlowQuery{Goals: []v{{0.5, 0.5}, {100.5, 0.5}}}, v{60.5, 0.5}, v{1, 0}, 40},
		{"just in range", long, navigation.FlowQuery{Goals: []v{{100.5, 0.5}}, Range: 30}, v{130.5, 0.5}, v{-1, 0}, 30},
		{"just out of range", long, navigation.FlowQuery{Goals: []v{{100.5, 0.5}}, Range: 30}, v{131.5, 0.5}, v{}, inf},
		{"far out of range", long, navigation.FlowQuery{Goals: []v{{100.5, 0.5}}, Range: 30}, v{199.5, 0.5}, v{}, inf},
	} {
		direction, distance := mustBuild(t, new(navigation.Pathfinder), c.grid, c.query).At(c.at)
		if direction.Sub(c.direction).Len() > 1e-4 || distance != c.distance && !(math.Abs(float64(distance-c.distance)) < 1e-3) {
			t.Errorf("%s: got %v and %v, want %v and %v", c.name, direction, distance, c.direction, c.distance)
		}
	}
	if err := new(navigation.Pathfinder).BuildFlow(new(navigation.FlowField), split, navigation.FlowQuery{Range: -1}); !errors.Is(err, navigation.ErrInvalid) {
		t.Errorf("a negative Range gives %v", err)
	}
}

func TestFieldsLeadOutOfWallsToGoalsAnywhere(t *testing.T) {
	var finder navigation.Pathfinder
	eachRandomGrid(150, func(seed int, r *rand.Rand, g *navigation.Grid) {
		q := navigation.FlowQuery{Goals: []mgl32.Vec2{randomPoint(r, g), randomPoint(r, g)}, Radius: r.Float32() * 2 * g.CellSize, Range: float32(r.IntN(3)*20) * g.CellSize}
		field := mustBuild(t, &finder, g, q)
		for range 20 {
			start := randomPoint(r, g)
			if _, distance := field.At(start); !math.IsInf(float64(distance), 1) {
				if end, arrived := followField(field, g, start, 0.05+0.4*r.Float32(), func(mgl32.Vec2) {}); !arrived {
					t.Fatalf("seed %d, %+v: from %v the field leads only to %v", seed, q, start, end)
				}
			}
		}
	})
}
