package navigation_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func (s *stage) costAt(p mgl32.Vec2) navigation.Cost {
	if g := navigation.GridOf(s.c); g != nil {
		return g.At(g.CellAt(p))
	}
	return navigation.Open
}

func TestWhatIsAWall(t *testing.T) {
	box := collision.Box(20, 20)
	for _, c := range []struct {
		name       string
		components []any
		wall       bool
	}{
		{"a solid", []any{collision.Collider{Shape: box}}, true},
		{"a segment on a line of the grid", []any{collision.Collider{Shape: collision.Segment(mgl32.Vec2{0, -50}, mgl32.Vec2{0, 50})}}, true},
		{"blocked terrain", []any{navigation.Terrain{Shape: box}}, true},
		{"a sensor", []any{collision.Collider{Shape: box, Sensor: true}}, false},
		{"a one-way platform", []any{collision.Collider{Shape: box, OneWay: true}}, false},
		{"a mover", []any{collision.Collider{Shape: box}, motion.Velocity{}}, false},
		{"an agent", []any{collision.Collider{Shape: box}, navigation.Agent{Radius: 3}}, false},
		{"a layer that is chosen", []any{collision.Collider{Shape: box, Layer: collision.Only(6)}, navigation.Config{Walls: collision.Only(2)}}, true},
		{"another layer", []any{collision.Collider{Shape: box}, navigation.Config{Walls: collision.Only(2)}}, false},
	} {
		s := newStage(t)
		s.spawn(append(c.components, transform.Transform2d{})...)
		if s.step(1); s.costAt(mgl32.Vec2{0.1, 0.1}) == navigation.Blocked != c.wall {
			t.Errorf("%s: it should be %v that it is a wall", c.name, c.wall)
		}
	}
}

// The collision system is the oracle: a cell is blocked if a solid reaches well into it, and open if none comes near.
func TestTheGridFollowsEveryChange(t *testing.T) {
	for seed := range uint64(8) {
		r, s := rand.New(rand.NewPCG(seed, 3)), newStage(t, bend...)
		must.OK(t, s.AddSystem("level", collision.System()))
		m := entity.Get[render.Tilemap](s.World(), s.tilemap)
		m.Layout = render.Layout{Kind: render.LayoutKind(seed % 4), Side: 8}
		m.Tilesets[0].Tiles = append(m.Tilesets[0].Tiles, render.Tile{ID: 1, Shapes: []render.TileShape{{Points: []mgl32.Vec2{{0, 0}, {25, 0}, {0, 9}}}}})
		s.spawn(navigation.Config{CellSize: optional.Of(12)})
		s.add(mgl32.Vec2{}, navigation.Agent{Radius: 2, Flying: true})
		pose := func() transform.Transform2d {
			return transform.Transform2d{Position: mgl32.Vec2{r.Float32(), r.Float32()}.Mul(200), Rotation: transform.Degrees(float32(r.IntN(4)) * 30)}
		}
		shapes := []collision.Shape{collision.Circle(15), collision.Box(50, 7), collision.Capsule(mgl32.Vec2{}, mgl32.Vec2{40, 9}, 3), collision.Segment(mgl32.Vec2{}, mgl32.Vec2{70, 33})}
		var solids []entity.ID
		var past *game.Snapshot
		for round := range 40 {
			solids = slices.DeleteFunc(solids, func(id entity.ID) bool { return !s.World().Alive(id) })
			solid := collision.Collider{Shape: shapes[r.IntN(len(shapes))], Sensor: r.IntN(5) == 0}
			switch kind := r.IntN(9); {
			case kind == 0 || len(solids) == 0:
				solids = append(solids, s.spawn(pose(), solid))
			case kind == 1:
				must.OK(t, s.RemoveEntity(solids[0]))
			case kind == 2:
				must.OK(t, entity.Set(s.World(), solids[0], pose()))
			case kind == 3:
				must.OK(t, entity.Set(s.World(), solids[0], solid))
			case kind == 4:
				must.OK(t, entity.Set(s.World(), s.tilemap, pose()))
			case kind == 5 && past != nil:
				must.OK(t, s.Restore(past))
			case kind == 5:
				past, _ = s.Snapshot()
			default:
				s.setTile(r.Int32N(6)-3, r.Int32N(6)-3, render.Cell(r.IntN(3)))
			}
			s.step(1)
			g, space := navigation.GridOf(s.c), collision.SpaceOf(s.c)
			for i := range g.Width * g.Height {
				x, y := i%g.Width, i/g.Width
				side := map[bool]float32{true: 12.5, false: 11.5}[g.At(x, y) == navigation.Blocked]
				if hit := len(space.Overlapping(nil, collision.Box(side, side), at(g.Center(x, y)), collision.Filter{Solid: true})) > 0; hit != (side > 12) {
					t.Fatalf("seed %d, round %d: the cell at %v costs %d", seed, round, g.Center(x, y), g.At(x, y))
				}
			}
		}
	}
}

func TestTheCellSizeSuitsTheScene(t *testing.T) {
	rock := func(s *stage, size float32) {
		s.spawn(at(mgl32.Vec2{}), collision.Collider{Shape: collision.Circle(size)})
	}
	for _, c := range []struct {
		name         string
		plan         []string
		rock         float32
		radius, want float32
	}{
		{"tiles", bend, 0, 3, tile},
		{"tiles and a collider", bend, 9, 5, tile / 4},
		{"a collider", nil, 9, 5, 4},
		{"in metres", nil, 3, 0.3, 0.25},
		{"a vast level", nil, 2500, 5, 4},
	} {
		s := newStage(t, c.plan...)
		if s.add(mgl32.Vec2{2e5, 0}, navigation.Agent{Radius: c.radius}); c.rock > 0 {
			rock(s, c.rock)
		}
		if s.step(1); navigation.GridOf(s.c).CellSize != c.want {
			t.Errorf("%s: the cell size is %v, want %v", c.name, navigation.GridOf(s.c).CellSize, c.want)
		}
	}
}

func TestAFarRockLeavesADoorwayOpen(t *testing.T) {
	s := newStage(t, room(20, 20, nil)...)
	s.spawn(at(mgl32.Vec2{160, -84}), box(16, 136))
	s.spawn(at(mgl32.Vec2{160, -238}), box(16, 132)) // which leaves a gap of 20
	s.spawn(at(mgl32.Vec2{1e4, 1e4}), box(16, 16))
	s.add(mgl32.Vec2{50, -100}, navigation.Agent{Speed: 120, Radius: 6, Goal: optional.XY(250, -100)})
	s.untilAllArrive(200)
}

func TestASceneThatNeedsACoarserGridFailsAndNamesTheSetting(t *testing.T) {
	for name, components := range map[string][]any{
		"a very far rock":   {at(mgl32.Vec2{1e5, 1e5}), box(16, 16)},
		"a very wide agent": {at(mgl32.Vec2{500, 0}), navigation.Agent{Radius: 200}},
	} {
		s := newStage(t)
		s.spawn(at(mgl32.Vec2{}), box(16, 16))
		s.add(mgl32.Vec2{50, 0}, navigation.Agent{Radius: 6})
		s.spawn(components...)
		if err := s.Step(1); !errors.Is(err, navigation.ErrInvalid) || !strings.Contains(err.Error(), "Config.CellSize") {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}

func TestALevelThatSpreadsSeldomGetsANewGrid(t *testing.T) {
	s := newStage(t, room(60, 20, nil)...)
	s.add(centre(2, 2), navigation.Agent{Radius: 4})
	widths := map[int]bool{}
	for i := range 60 {
		s.spawn(at(centre(float32(59+i), 5)), box(16, 16))
		s.step(1)
		widths[navigation.GridOf(s.c).Width] = true
	}
	if len(widths) > 5 {
		t.Errorf("while the level doubled in width, it had %d grids", len(widths))
	}
}

func TestTheGameMayGiveTheGrid(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s, given := newStage(t), navigation.Grid{Width: 70, Height: 9, CellSize: 10}
		given.Fill(66, 0, 1, 9, navigation.Blocked)
		id := s.spawn(given)
		s.addAll(given.Center(60, 4), n, navigation.Agent{Speed: 60, Radius: 3, Goal: point(given.Center(69, 4))})
		s.until(20, "all know that there is no way round its edge", func() bool { return len(s.unreachable) == n })
		entity.Get[navigation.Grid](s.World(), id).Set(66, 8, navigation.Open)
		s.untilAllArrive(400)
		for _, p := range s.positions() {
			if given.At(given.CellAt(p)) == navigation.Blocked && p[0] > 670 {
				t.Errorf("an agent is off the grid, at %v", p)
			}
		}
	})
}

func TestAgentsWalkStraightOnceTheGivenGridIsRemoved(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s, given := newStage(t), navigation.Grid{Width: 30, Height: 9, CellSize: 10}
		given.Fill(20, 0, 1, 8, navigation.Blocked)
		id := s.spawn(given)
		s.addAll(given.Center(10, 4), n, navigation.Agent{Speed: 60, Radius: 3, Goal: point(given.Center(25, 4))})
		s.step(5)
		must.OK(t, s.RemoveEntity(id))
		s.untilAllArrive(400)
	})
}

func TestGridOfSeesAnEditAtOnce(t *testing.T) {
	s := newStage(t, bend...)
	var seen []navigation.Cost
	must.OK(t, s.AddSystem("level", system.New("build", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			for _, cell := range []render.Cell{0, wallTile, 0} {
				s.setTile(5, 4, cell)
				seen = append(seen, s.costAt(centre(5, 4)))
			}
		})
		return nil
	})), s.Step(1))
	if !slices.Equal(seen, []navigation.Cost{1, 0, 1}) {
		t.Errorf("the costs were %v", seen)
	}
}

func TestMisuseOfGridOfFailsTheGame(t *testing.T) {
	s := newStage(t, bend...)
	s.add(centre(1, 1), navigation.Agent{Radius: 4})
	navigation.GridOf(s.c).Set(0, 0, 7)
	if err := s.Step(1); !errors.Is(err, navigation.ErrInvalid) {
		t.Errorf("after a write, the error is %v", err)
	}
	g := game.New()
	must.OK(t, g.AddScene(scene.New("bare")))
	if err := g.AddSystem("bare", system.New("ask", func(c *system.Context) error {
		navigation.GridOf(c)
		return nil
	})); !errors.Is(err, navigation.ErrNoSystem) {
		t.Errorf("with no system, the error is %v", err)
	}
}

func TestAgentsAtRestAreNotWritten(t *testing.T) {
	type placed struct {
		ID    []entity.ID
		Local []transform.Transform2d `cache:"read"`
	}
	type steered struct {
		ID    []entity.ID
		Agent []navigation.Agent `cache:"read"`
	}
	s := newStage(t, twoRooms(1)...)
	s.addBlock(centre(2, 2), 20, 400, 17, func(int) navigation.Agent { return navigation.Agent{Radius: 4} })
	s.add(centre(30, 2), navigation.Agent{Speed: 60, Radius: 4, Goal: point(centre(32, 2))})
	var transforms, agents int
	must.OK(t, s.AddSystem("level", system.New("count", func(c *system.Context) error {
		a, b := system.NewCache[placed](c), system.NewCache[steered](c)
		system.On(c, func(system.Computation) {
			transforms, agents = 0, 0
			for batch := range a.Changed() {
				transforms += len(batch.ID)
			}
			for batch := range b.Changed() {
				agents += len(batch.ID)
			}
		})
		return nil
	})))
	if s.step(10); transforms != 1 {
		t.Errorf("while one walks, %d transforms are written", transforms)
	}
	if s.step(40); transforms+agents != 0 {
		t.Errorf("while all rest, %d transforms and %d agents are written", transforms, agents)
	}
}

// BenchmarkLargeGrid times what must stay cheap on a map of a million tiles, while 200 agents follow a flow field across it.
func BenchmarkLargeGrid(b *testing.B) {
	s := newStage(b, room(1024, 1024, func(x, y int) bool { return x%8 == 4 && y%8 > 3 })...)
	s.addBlock(centre(1, 1), 200, 200, 12, func(int) navigation.Agent {
		return navigation.Agent{Speed: 1, Radius: 4, Goal: point(centre(1001, 1001))}
	})
	s.step(100)
	snapshot, err := s.Snapshot()
	must.OK(b, err)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"tick", func() { s.step(1) }},
		{"hash", func() { s.Hash() }},
		{"snapshot", func() { must.OK(b, s.SnapshotInto(snapshot)) }},
		{"restore and tick", func() { must.OK(b, s.Restore(snapshot), s.Step(1)) }},
		{"edit and tick", func() {
			s.setTile(500, 1, wallTile&^s.tileAt(500, 1))
			s.step(1)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.run()
			}
		})
	}
}
