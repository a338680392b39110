package navigation_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

func TestPathsGoWhereAGameExpects(t *testing.T) {
	type (
		v     = mgl32.Vec2
		query = navigation.PathQuery
	)
	door := drawnGrid(
		"....#....",
		".........",
		".........",
		"....#....",
		"....#....",
	)
	split := drawnGrid("..#..")
	for _, c := range []struct {
		name  string
		grid  *navigation.Grid
		query query
		found bool
		want  []v
	}{
		{"straight when nothing is in the way", door, query{From: v{0.2, 2.3}, To: v{8.7, 3.9}}, true, []v{{0.2, 2.3}, {8.7, 3.9}}},
		{"to where it is", door, query{From: v{1, 1}, To: v{1, 1}}, true, []v{{1, 1}, {1, 1}}},
		{"from corner to corner of the grid", drawnGrid("..", ".."), query{To: v{2, 2}}, true, []v{{0, 0}, {2, 2}}},
		{"down the middle of a door that exactly fits", door, query{From: v{1, 1}, To: v{8, 1}, Radius: 1}, true, []v{{1, 1}, {3, 3}, {6, 3}, {8, 1}}},
		{"not through a door that is too narrow", door, query{From: v{2, 2}, To: v{7, 2}, Radius: 1.01}, false, nil},
		{"not between cells that meet at a corner", drawnGrid("#.", ".#"), query{From: v{0.5, 0.5}, To: v{1.5, 1.5}}, false, nil},
		{"not into a passage that is too narrow", drawnGrid("..###", "....."), query{From: v{1, 1}, To: v{3.5, 0.5}, Radius: 1}, false, nil},
		{"out of a passage that is too narrow", drawnGrid("..###", "....."), query{From: v{3.5, 0.5}, To: v{1, 1}, Radius: 1}, true, []v{{3.5, 0.5}, {1, 1}}},
		{"not through a wall, out of a room that is too small", drawnGrid("..#.", "..#."), query{From: v{3.5, 0.5}, To: v{1, 1}, Radius: 1}, false, nil},
		{"cell by cell", drawnGrid("..", ".#"), query{From: v{0.1, 0.1}, To: v{1.9, 1.9}, Raw: true}, true, []v{{0.5, 0.5}, {0.5, 1.5}, {1.5, 1.5}}},
		{"short of a goal that is against a wall", split, query{From: v{0.5, 0.5}, To: v{1.9, 0.5}, Radius: 0.25}, true, []v{{0.5, 0.5}, {1.75, 0.5}}},
		{"to the near side of a goal in a wall", split, query{From: v{0.5, 0.5}, To: v{2.7, 0.5}, Radius: 0.5}, true, []v{{0.5, 0.5}, {1.5, 0.5}}},
		{"out of a wall by the nearest side", split, query{From: v{2.7, 0.5}, To: v{4.5, 0.5}, Radius: 0.5}, true, []v{{2.7, 0.5}, {3.5, 0.5}, {4.5, 0.5}}},
		{"onto the grid from far off", split, query{From: v{-99, 0.5}, To: v{1.5, 0.5}, Radius: 0.5}, true, []v{{-99, 0.5}, {0.5, 0.5}, {1.5, 0.5}}},
		{"not to a goal far off the grid", split, query{From: v{1.5, 0.5}, To: v{-99, 0.5}}, false, nil},
		{"as near as it can, if asked", split, query{From: v{0.5, 0.5}, To: v{1e12, 0.5}, Radius: 0.5, Closest: true}, false, []v{{0.5, 0.5}, {1.5, 0.5}}},
		{"nowhere if the agent fits nowhere", split, query{From: v{0.5, 0.5}, To: v{1.5, 0.5}, Radius: 32, Closest: true}, false, nil},
		{"round mud, with no shortcut across it", drawnGrid(".....", ".999.", ".999."), query{From: v{0.5, 0.5}, To: v{4.5, 0.5}}, true, []v{{0.5, 0.5}, {0.5, 1.5}, {1.5, 2.5}, {3.5, 2.5}, {4.5, 1.5}, {4.5, 0.5}}},
		{"straight through mud that is cheaper to cross", drawnGrid(".....", "..2..", "..2..", "..2.."), query{From: v{0.5, 0.5}, To: v{4.5, 0.5}}, true, []v{{0.5, 0.5}, {4.5, 0.5}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := []v{{-1, -1}}
			path, err := new(navigation.Pathfinder).FindPath(before, c.grid, c.query)
			if err != nil || path.Found != c.found || !slices.Equal(path.Points, append(before, c.want...)) {
				t.Errorf("got %+v, %v, want Found %v and %v appended", path, err, c.found, c.want)
			}
		})
	}
}

func TestBadQueriesAreRefusedByName(t *testing.T) {
	nan, good := float32(math.NaN()), navigation.Grid{Width: 4, Height: 4, CellSize: 1}
	resized := navigation.Grid{Width: 4, Height: 4, CellSize: 1}
	resized.Set(0, 0, 2)
	resized.Width = 100
	for _, c := range []struct {
		names string
		grid  navigation.Grid
		query navigation.PathQuery
	}{
		{names: "Width and Height"},
		{names: "Width and Height", grid: navigation.Grid{Width: navigation.MaxGridSide + 1, Height: 1, CellSize: 1}},
		{names: "Width and Height", grid: navigation.Grid{Width: 4097, Height: 4096, CellSize: 1}},
		{names: "changed", grid: resized},
		{names: "CellSize", grid: navigation.Grid{Width: 1, Height: 1}},
		{names: "CellSize", grid: navigation.Grid{Width: 1, Height: 1, CellSize: nan}},
		{names: "Origin", grid: navigation.Grid{Width: 1, Height: 1, CellSize: 1, Origin: mgl32.Vec2{0, nan}}},
		{names: "Chunks", grid: navigation.Grid{Width: 1, Height: 1, CellSize: 1, Chunks: []navigation.GridChunk{{Costs: []navigation.Cost{1}}}}},
		{"From", good, navigation.PathQuery{From: mgl32.Vec2{nan, 0}}},
		{"To", good, navigation.PathQuery{To: mgl32.Vec2{0, 1e13}}},
		{"Radius", good, navigation.PathQuery{Radius: -1}},
		{"Radius", good, navigation.PathQuery{Radius: nan}},
		{"Radius", good, navigation.PathQuery{Radius: navigation.MaxRadiusCells + 0.1}},
	} {
		var finder navigation.Pathfinder
		_, pathErr := finder.FindPath(nil, &c.grid, c.query)
		flowErr := finder.BuildFlow(new(navigation.FlowField), &c.grid, navigation.FlowQuery{Goals: []mgl32.Vec2{c.query.From, c.query.To}, Radius: c.query.Radius})
		if !errors.Is(pathErr, navigation.ErrInvalid) || !strings.Contains(pathErr.Error(), c.names) || !errors.Is(flowErr, navigation.ErrInvalid) {
			t.Errorf("got %v and %v, want errors about %s", pathErr, flowErr, c.names)
		}
	}
}

func TestTheLongestAndCostliestGridsWork(t *testing.T) {
	const side = navigation.MaxGridSide
	for _, g := range []*navigation.Grid{{Width: side, Height: 2, CellSize: 1}, {Width: 2, Height: side, CellSize: 1}} {
		g.Fill(0, 0, side, side, 255)
		q := navigation.PathQuery{From: g.Center(0, 0), To: g.Center(g.Width-1, g.Height-1), FourWay: true, Raw: true}
		var finder navigation.Pathfinder
		if path := mustFind(t, &finder, g, q); path.Cost != 255*side || len(path.Points) != side+1 {
			t.Errorf("the path has %d points and costs %v", len(path.Points), path.Cost)
		}
		if _, got := mustBuild(t, &finder, g, navigation.FlowQuery{Goals: []mgl32.Vec2{q.To}}).At(q.From); math.Abs(float64(got)/(255*side)-1) > 0.001 {
			t.Errorf("the field's distance is %v", got)
		}
	}
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	g := roomsGrid(130)
	g.Fill(40, 40, 30, 30, 3)
	var (
		finder navigation.Pathfinder
		field  navigation.FlowField
		path   navigation.Path
	)
	round := func() {
		for _, door := range []navigation.Cost{navigation.Blocked, navigation.Open} {
			g.Fill(64, 0, 1, 130, door)
			path, _ = finder.FindPath(path.Points[:0], g, navigation.PathQuery{From: g.Center(2, 2), To: g.Center(120, 120), Radius: 1, Closest: true})
			_ = finder.BuildFlow(&field, g, navigation.FlowQuery{Goals: []mgl32.Vec2{g.Center(2, 2)}})
		}
	}
	if allocations := testing.AllocsPerRun(3, round); allocations != 0 || !path.Found {
		t.Errorf("%v allocations, and Found is %v", allocations, path.Found)
	}
}

func TestANilGridIsOpenGround(t *testing.T) {
	s := newStage(t)
	s.step(1)
	g, finder := navigation.GridOf(s.c), new(navigation.Pathfinder)
	from, to := mgl32.Vec2{-3, 0}, mgl32.Vec2{0, 4}
	if path := mustFind(t, finder, g, navigation.PathQuery{From: from, To: to, Radius: 9}); !path.Found || path.Length != 5 || path.Cost != 5 || !slices.Equal(path.Points, []mgl32.Vec2{from, to}) {
		t.Errorf("the path is %+v", path)
	}
	reachable, _ := finder.Reachable(g, from, to, 9)
	if inSight, _ := finder.LineOfSight(g, from, to, 9); !reachable || !inSight {
		t.Errorf("Reachable is %v, and LineOfSight %v", reachable, inSight)
	}
	field := mustBuild(t, finder, g, navigation.FlowQuery{Goals: []mgl32.Vec2{{2, 1}, to}, Range: 6})
	if direction, distance := field.At(from); !direction.ApproxEqualThreshold(mgl32.Vec2{0.6, 0.8}, 1e-5) || distance != 5 {
		t.Errorf("the field gives %v and %v", direction, distance)
	}
	if _, distance := field.At(mgl32.Vec2{-9, 0}); !math.IsInf(float64(distance), 1) {
		t.Errorf("out of range, the distance is %v", distance)
	}
	g.Set(0, 4, navigation.Blocked)
	if g.Fill(0, 0, 9, 9, navigation.Blocked); g.At(g.CellAt(g.Center(0, 4))) != navigation.Open || g.Validate() != nil {
		t.Error("its cells are not open")
	}
	if _, err := finder.FindPath(nil, g, navigation.PathQuery{Radius: -1}); !errors.Is(err, navigation.ErrInvalid) {
		t.Errorf("a negative radius gives %v", err)
	}
}
