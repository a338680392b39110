package navigation_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

var bend = []string{
	"############",
	"#....#.....#",
	"#....#.....#",
	"#....#.....#",
	"#..........#",
	"############",
}

// bySharing runs a test with one agent, which gets a route, and with enough to share a flow field.
func bySharing(t *testing.T, test func(t *testing.T, n int)) {
	t.Run("a route", func(t *testing.T) { test(t, 1) })
	t.Run("a flow field", func(t *testing.T) { test(t, 12) })
}

func (s *stage) addAll(p mgl32.Vec2, n int, agent navigation.Agent) {
	s.addBlock(p, 4, n, 2*agent.Radius, func(int) navigation.Agent { return agent })
}

func (s *stage) move(id entity.ID, to mgl32.Vec2) {
	entity.Get[transform.Transform2d](s.World(), id).Position = to
}

func TestAnAgentArrivesOnceAndInGoodTime(t *testing.T) {
	from, to := centre(1, 1), centre(10, 1)
	wall := collision.Collider{Shape: collision.Box(10, 80)}
	for _, c := range []struct {
		name       string
		plan       []string
		extra      []any
		agent      navigation.Agent
		ticks, end float32 // how long it should take, and how far from the goal it should stop
	}{
		{"with no walls", nil, nil, navigation.Agent{Speed: 60, Radius: 6}, 144, 0},
		{"round tiles", bend, nil, navigation.Agent{Speed: 60, Radius: 6}, 175, 0},
		{"round a collider", nil, []any{at(centre(5, 1)), wall}, navigation.Agent{Speed: 60, Radius: 6}, 182, 0},
		{"flying", bend, nil, navigation.Agent{Speed: 60, Radius: 6, Flying: true}, 144, 0},
		{"at a stopping distance", bend, nil, navigation.Agent{Speed: 60, Radius: 6, StopDistance: 30}, 145, 30},
		{"not through the wall", bend, nil, navigation.Agent{Speed: 60, Radius: 6, StopDistance: 120}, 62, 110},
		{"with inertia", nil, nil, navigation.Agent{Speed: 60, Radius: 6, Acceleration: optional.Of(60)}, 205, 0},
		{"at ten tiles a tick", bend, nil, navigation.Agent{Speed: 9600, Radius: 6}, 5, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, c.plan...)
			if c.extra != nil {
				s.spawn(c.extra...)
			}
			c.agent.GoTo(to)
			id := s.add(from, c.agent)
			ticks := s.until(400, "it arrives", func() bool {
				if !c.agent.Flying {
					s.checkWalls()
				}
				if a := s.agent(id); a.Velocity.Len() > a.Speed*1.001 {
					t.Fatalf("its velocity is %v", a.Velocity)
				}
				return s.arrived[id] > 0
			})
			if end := s.position(id).Sub(to).Len(); math.Abs(float64(float32(ticks)-c.ticks)) > 0.04*float64(c.ticks)+2 || math.Abs(float64(end-c.end)) > 0.05*float64(c.end)+0.5 {
				t.Errorf("it stopped %v from the goal after %d ticks; want about %v after %v", end, ticks, c.end, c.ticks)
			}
			s.checkRest(1)
		})
	}
}

func TestAGoalInAWallStandsForTheNearestPlace(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t, bend...)
		goal := centre(5, 1).Add(mgl32.Vec2{5, 0})
		s.addAll(centre(1, 1), n, navigation.Agent{Speed: 60, Radius: 4, Goal: point(goal)})
		s.untilAllArrive(400)
		if !slices.ContainsFunc(s.positions(), func(p mgl32.Vec2) bool { return p.Sub(goal).Len() < 22 }) {
			t.Errorf("they are at %v", s.positions())
		}
	})
}

func TestADoorThatClosesAndOpens(t *testing.T) {
	for _, door := range []string{"tile", "collider"} {
		t.Run(door, func(t *testing.T) {
			bySharing(t, func(t *testing.T, n int) {
				s := newStage(t, bend...)
				s.addAll(centre(1, 1), n, navigation.Agent{Speed: 60, Radius: 4, Goal: point(centre(9, 2))})
				s.step(10)
				open := func() { s.setTile(5, 4, 0) }
				if door == "tile" {
					s.setTile(5, 4, wallTile)
				} else {
					id := s.spawn(at(centre(5, 4)), collision.Collider{Shape: collision.Box(4, 16)})
					open = func() { must.OK(t, s.RemoveEntity(id)) }
				}
				s.until(20, "all know that there is no way", func() bool { return len(s.unreachable) == n })
				s.step(100)
				open()
				s.untilAllArrive(400)
				for _, id := range s.agents {
					if s.unreachable[id] != 1 || s.arrived[id] != 1 {
						t.Errorf("%d Unreachable and %d Arrived events", s.unreachable[id], s.arrived[id])
					}
				}
			})
		})
	}
}

func TestEveryAgentNoticesANewWallWhenTheSystemSkipsTicks(t *testing.T) {
	s := newStage(t)
	must.OK(t, s.AddScene(scene.New("slow")), s.AddSystem("slow", navigation.System(), system.Every(2)), s.ActivateScene("slow"))
	var ids []entity.ID
	for i := range 2 { // one has an even index, and one an odd
		y := float32(20 * i)
		ids = append(ids, must.Get(s.Spawn("slow", at(mgl32.Vec2{0, y}), navigation.Agent{Speed: 60, Radius: 4, Goal: optional.XY(100, y)})))
	}
	s.step(20)
	must.Get(s.Spawn("slow", at(mgl32.Vec2{50, 10}), collision.Collider{Shape: collision.Box(8, 60)}))
	s.step(800)
	for _, id := range ids {
		if status := s.agent(id).Status; status != navigation.AtGoal {
			t.Errorf("%v is %v at %v", id, status, s.position(id))
		}
	}
}

func TestAGapThatIsTooNarrowIsNoWay(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t, twoRooms(1)...)
		s.addAll(centre(20, 12), n, navigation.Agent{Speed: 60, Radius: 8.02, Goal: point(centre(30, 12))})
		s.until(20, "all know that there is no way", func() bool { return len(s.unreachable) == n })
	})
}

func TestFollowing(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t, bend...)
		prey := s.spawn(at(centre(9, 2)))
		s.addAll(centre(1, 1), n, navigation.Agent{Speed: 60, Radius: 4, Follow: prey, StopDistance: 24, Goal: point(centre(8, 2))})
		for _, p := range []mgl32.Vec2{centre(9, 2), centre(2, 2)} {
			clear(s.arrived)
			s.move(prey, p)
			s.step(400)
			for _, id := range s.agents {
				if away := s.position(id).Sub(p).Len(); away > 50 || s.arrived[id] > 0 != (s.agent(id).Status == navigation.AtGoal) || s.arrived[id] > 0 && away > 28 {
					t.Errorf("an agent is %v from its prey after %d Arrived events: %+v", away, s.arrived[id], s.agent(id))
				}
			}
			if len(s.arrived) == 0 {
				t.Error("none arrived")
			}
		}
		clear(s.arrived)
		must.OK(t, s.RemoveEntity(prey))
		s.untilAllArrive(400)
		if len(s.lost) != n || s.lost[0].Other != prey || s.agent(s.lost[0].ID).Follow != 0 || s.position(s.agents[0])[0] < 6*tile {
			t.Errorf("the Lost events are %v, and the first agent is at %v", s.lost, s.position(s.agents[0]))
		}
	})
}

func TestAGoalThatMovesOnEveryTickIsChased(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t, twoRooms(1)...)
		s.spawn(navigation.Config{Work: optional.OfInt(300)}) // a field takes dozens of ticks
		s.addAll(centre(20, 3), n, navigation.Agent{Speed: 120, Radius: 4})
		s.until(600, "one arrives", func() bool {
			for _, id := range s.agents {
				entity.Get[navigation.Agent](s.World(), id).GoTo(centre(30, 3).Add(mgl32.Vec2{0.3 * float32(s.Engine().Tick()), 0}))
			}
			return s.position(s.agents[0])[0] > 30*tile
		})
	})
}

func TestAGridThatChangesOnEveryTickStarvesNoSearch(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t, twoRooms(1)...)
		s.spawn(navigation.Config{Work: optional.OfInt(5 * n * n)})
		s.addAll(centre(20, 3), n, navigation.Agent{Speed: 120, Radius: 4, Goal: point(centre(30, 3))})
		if s.step(4); s.agent(s.agents[0]).Velocity != (mgl32.Vec2{}) {
			t.Fatal("the search was not spread over ticks")
		}
		s.until(600, "all arrive", func() bool {
			s.setTile(45, 20, wallTile&^s.tileAt(45, 20))
			return len(s.arrived) == n
		})
	})
}

func TestAgentsReachGoalsOutsideTheGridAndComeBack(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s := newStage(t)
		s.spawn(at(mgl32.Vec2{}), collision.Collider{Shape: collision.Box(20, 200)})
		s.addAll(mgl32.Vec2{-900, 0}, n, navigation.Agent{Speed: 300, Radius: 4})
		for _, goal := range []mgl32.Vec2{{900, 0}, {-20, 0}, {700, 10}} {
			clear(s.arrived)
			for _, id := range s.agents {
				entity.Get[navigation.Agent](s.World(), id).GoTo(goal)
			}
			if s.untilAllArrive(450); s.position(s.agents[0]).Sub(goal).Len() > 40 {
				t.Errorf("an agent stopped at %v, and not at %v", s.position(s.agents[0]), goal)
			}
		}
	})
}

func TestAThousandAgentsReachAThousandGoals(t *testing.T) {
	const side, n = 96, 1000
	r := rand.New(rand.NewPCG(5, 6))
	plan := room(side, side, func(x, y int) bool { return x%12 == 0 && y%12 < 8 || y%12 == 0 && x%12 < 8 })
	var free []mgl32.Vec2
	for i := range side * side {
		if x, y := i%side, i/side; plan[y][x] == '.' {
			free = append(free, centre(float32(x), float32(y)))
		}
	}
	r.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
	s := newStage(t, plan...)
	for i := range n {
		s.add(free[i], navigation.Agent{Speed: 120, Radius: 5, Goal: point(free[n+i])})
	}
	s.until(2000, "all arrive", func() bool { return len(s.arrived) == n })
	s.checkWalls()
	s.checkRest(60)
	if len(s.unreachable) > 0 {
		t.Errorf("%d found no way", len(s.unreachable))
	}
}

func TestTerrainIsAvoidedWhenADetourIsCheaper(t *testing.T) {
	plan := room(30, 16, nil)
	for y := 1; y < 10; y++ {
		plan[y] = plan[y][:12] + "~~~~~" + plan[y][17:]
	}
	for _, c := range []struct {
		name    string
		terrain func(*stage)
		detour  bool
	}{
		{"no cost", func(*stage) {}, false},
		{"tiles", func(s *stage) {
			must.OK(s.t, entity.Set(s.World(), s.tilemap, navigation.Terrain{Tiles: map[uint32]navigation.Cost{2: 9}}))
		}, true},
		{"a region", func(s *stage) { s.spawn(at(centre(14, 5)), navigation.Terrain{Shape: collision.Box(80, 144), Cost: 9}) }, true},
		{"a road", func(s *stage) {
			s.spawn(navigation.Config{Ground: 4})
			s.spawn(at(centre(14, 11)), navigation.Terrain{Shape: collision.Box(400, 32), Cost: 1})
		}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			bySharing(t, func(t *testing.T, n int) {
				s := newStage(t, plan...)
				s.addAll(centre(3, 6), n, navigation.Agent{Speed: 120, Radius: 4, Goal: point(centre(26, 6))})
				s.step(3) // so that the terrain appears across a way that they have already
				c.terrain(s)
				var lowest float32
				s.until(400, "all arrive", func() bool {
					lowest = min(lowest, s.position(s.agents[0])[1])
					return len(s.arrived) == n
				})
				if lowest < -9.5*tile != c.detour {
					t.Errorf("it went down to %v", lowest)
				}
			})
		})
	}
}

func TestAKnockBackCarriesAnAgentButNotThroughAWall(t *testing.T) {
	s := newStage(t, bend...)
	id := s.add(centre(1, 1), navigation.Agent{Speed: 60, Radius: 6}, motion.Velocity{})
	s.step(1)
	for _, c := range []struct{ speed, want float32 }{{600, 34}, {6000, 5*tile - 6}} {
		entity.Get[motion.Velocity](s.World(), id).Linear[0] = c.speed
		if s.step(1); math.Abs(float64(s.position(id)[0]-c.want)) > 0.01 || s.agent(id).Velocity != (mgl32.Vec2{}) {
			t.Errorf("at %v it went to %v, and is %+v", c.speed, s.position(id), s.agent(id))
		}
	}
}

func TestAnAgentInAWallLeavesIt(t *testing.T) {
	s := newStage(t, bend...)
	s.add(centre(5, 2), navigation.Agent{Radius: 6})
	s.add(centre(8, 2), navigation.Agent{Radius: 6})
	s.step(10)
	s.checkWalls()
	s.setTile(8, 2, wallTile) // onto one that is asleep
	s.step(1)
	s.checkWalls()
}

func TestATeleportedAgentFindsItsWayAfresh(t *testing.T) {
	s := newStage(t, bend...)
	id := s.add(centre(1, 1), navigation.Agent{Speed: 60, Radius: 6, Goal: point(centre(10, 1))})
	s.step(150)
	s.move(id, centre(4, 1))
	s.untilAllArrive(170)
}

func TestAChildWalksInTheWorld(t *testing.T) {
	s := newStage(t, bend...)
	parent := transform.Transform2d{Position: centre(1, 1), Rotation: transform.Degrees(70), Scale: transform.Scaled(2, 3)}
	id := s.add(mgl32.Vec2{}, navigation.Agent{Speed: 60, Radius: 6, Goal: point(centre(10, 1))}, entity.ChildOf(s.spawn(parent)))
	s.spawn(at(mgl32.Vec2{}), entity.ChildOf(id), collision.Collider{Shape: collision.Circle(9)}) // a hit box is no wall
	if ticks := s.untilAllArrive(180); ticks < 170 || s.position(id).Sub(centre(10, 1)).Len() > 0.1 {
		t.Errorf("after %d ticks it is at %v", ticks, s.position(id))
	}
}

func TestTheLighterAgentYields(t *testing.T) {
	for _, c := range []struct {
		name        string
		other       navigation.Agent
		least, most float32
	}{
		{"light", navigation.Agent{Radius: 6}, 3, 15},
		{"heavy", navigation.Agent{Radius: 6, Weight: optional.Of(1000)}, 0, 0.5},
		{"flying", navigation.Agent{Radius: 6, Flying: true}, 0, 0},
	} {
		s := newStage(t)
		s.add(mgl32.Vec2{-50, 0}, navigation.Agent{Speed: 60, Radius: 6, Goal: optional.XY(50, 0)})
		other := s.spawn(at(mgl32.Vec2{}), c.other)
		if s.untilAllArrive(130); s.position(other).Len() < c.least || s.position(other).Len() > c.most {
			t.Errorf("the %s one was pushed to %v", c.name, s.position(other))
		}
	}
}

func TestAnAgentInTwoScenesMovesOnce(t *testing.T) {
	s := newStage(t)
	id := s.add(mgl32.Vec2{}, navigation.Agent{Speed: 60, Radius: 6, Goal: optional.XY(50, 0)})
	must.OK(t, s.AddScene(scene.New("other", scene.Systems(navigation.System()))), s.ActivateScene("other"), s.Enter("other", id), s.Step(10))
	must.OK(t, s.DeactivateScene("level"), s.Step(10))
	if p := s.position(id); math.Abs(float64(p[0]-20)) > 0.01 {
		t.Errorf("it is at %v", p)
	}
}

func TestBadInputFailsTheGame(t *testing.T) {
	nan, here := float32(math.NaN()), transform.Transform2d{}
	for want, c := range map[string]struct {
		err        error
		components []any
	}{
		"Radius":                  {navigation.ErrInvalid, []any{here, navigation.Agent{}}},
		"Speed":                   {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 1, Speed: -1}}},
		"Goal":                    {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 1, Goal: optional.XY(nan, 0)}}},
		"StopDistance":            {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 1, StopDistance: nan}}},
		"Weight":                  {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 1, Weight: optional.Of(0)}}},
		"Acceleration":            {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 1, Acceleration: optional.Of(-1)}}},
		"position":                {navigation.ErrInvalid, []any{at(mgl32.Vec2{0, nan}), navigation.Agent{Radius: 1}}},
		"cells of the grid":       {navigation.ErrInvalid, []any{here, navigation.Agent{Radius: 600}}},
		"CellSize":                {navigation.ErrInvalid, []any{navigation.Config{CellSize: optional.Of(0)}}},
		"Work":                    {navigation.ErrInvalid, []any{navigation.Config{Work: optional.OfInt(0)}}},
		"Width":                   {navigation.ErrInvalid, []any{navigation.Grid{}}},
		"needs a Transform2d":     {system.ErrIncomplete, []any{transform.Transform3d{}, navigation.Agent{Radius: 1}}},
		"collision.Body":          {system.ErrIncomplete, []any{here, navigation.Agent{Radius: 1}, collision.Body{}}},
		"transform.Ignore":        {system.ErrIncomplete, []any{here, navigation.Agent{Radius: 1}, transform.Ignore{}}},
		"a Terrain needs":         {system.ErrIncomplete, []any{navigation.Terrain{Shape: collision.Circle(1)}}},
		"Tiles needs a Tilemap":   {system.ErrIncomplete, []any{here, navigation.Terrain{Tiles: map[uint32]navigation.Cost{1: 2}}}},
		"bad shape":               {collision.ErrShape, []any{here, navigation.Terrain{Cost: 2}}},
		"must be finite and keep": {collision.ErrRange, []any{at(mgl32.Vec2{nan, 0}), collision.Collider{Shape: collision.Circle(1)}}},
	} {
		s := newStage(t, bend...)
		s.add(centre(1, 1), navigation.Agent{Radius: 4})
		s.spawn(append(c.components, entity.Name("culprit"))...)
		if err := s.Step(1); !errors.Is(err, c.err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "culprit") {
			t.Errorf("%s: the error is %v", want, err)
		}
	}
}
