package navigation_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
)

var crowdSeeds = flag.Int("crowds", 12, "the number of random crowds to try")

// twoRooms has a wall down column 25, with a door in its middle.
func twoRooms(door int) []string {
	return room(50, 25, func(x, y int) bool { return x == 25 && (y < 12 || y >= 12+door) })
}

// checkRest fails the test unless every agent stops moving within some ticks, and has had one Arrived.
func (s *stage) checkRest(within int) {
	s.t.Helper()
	s.step(within)
	before := s.positions()
	s.step(30)
	if !slices.Equal(before, s.positions()) {
		s.t.Errorf("agents still move %d ticks after the last arrived", within)
	}
	for _, id := range s.agents {
		if a := s.agent(id); s.arrived[id] != 1 || a.Status != navigation.AtGoal || a.Velocity != (mgl32.Vec2{}) {
			s.t.Fatalf("agent %v has had %d Arrived events, and is %+v", id, s.arrived[id], a)
		}
	}
}

// passage is what a crowd did on its way.
type passage struct {
	shakes
	overlap float32 // the worst that was seen
}

// watchUntilAllArrive checks the walls on every tick, and takes a picture on one.
func (s *stage) watchUntilAllArrive(limit int, pictureAt uint64) (p passage) {
	s.t.Helper()
	s.until(limit, "all have arrived", func() bool {
		s.checkWalls()
		p.watch(s.positions())
		if s.Engine().Tick()%50 == 0 {
			p.overlap = max(p.overlap, s.worstOverlap())
		}
		if s.Engine().Tick() == pictureAt {
			s.picture("moving")
		}
		return len(s.arrived) == len(s.agents)
	})
	s.checkRest(120)
	s.picture("rest")
	if overlap := s.worstOverlap(); overlap > 0.03 {
		s.t.Errorf("at rest, two overlap by %.2f of their radii", overlap)
	}
	return p
}

func TestACrowdPassesThroughADoorAndComesToRest(t *testing.T) {
	goal := point(centre(40, 12))
	for _, c := range []struct {
		name           string
		door, n, ticks int
		reversals      float64 // the most of all steps
		agent          func(i int) navigation.Agent
	}{
		{"one abreast", 1, 100, 2000, 0.005, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 6, Goal: goal} }},
		{"an exact fit", 1, 60, 2000, 0.005, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 8, Goal: goal} }},
		{"four abreast", 2, 400, 2000, 0.005, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 4, Goal: goal} }},
		{"mixed radii and speeds", 2, 200, 2200, 0.005, func(i int) navigation.Agent {
			return navigation.Agent{Speed: float32(50 + i%7*5), Radius: []float32{3, 5, 4, 7, 3, 4, 5, 3, 12}[i%9], Goal: goal}
		}},
		{"with inertia", 1, 100, 2100, 0.005, func(int) navigation.Agent {
			return navigation.Agent{Speed: 60, Radius: 6, Goal: goal, Acceleration: optional.Of(300)}
		}},
		{"fast", 1, 100, 600, 0.04, func(int) navigation.Agent { return navigation.Agent{Speed: 240, Radius: 6, Goal: goal} }},
		{"a goal each", 1, 100, 2200, 0.005, func(i int) navigation.Agent {
			return navigation.Agent{Speed: 60, Radius: 6, Goal: point(centre(float32(30+i%10*2), float32(3+i/10*2)))}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, twoRooms(c.door)...)
			s.addBlock(centre(2, 2), 20, c.n, 17, c.agent)
			p := s.watchUntilAllArrive(c.ticks, 450)
			if p.rate() > c.reversals || p.overlap > 0.8 {
				t.Errorf("%.2f%% of steps reverse, and the worst overlap is %.2f", 100*p.rate(), p.overlap)
			}
			if i := slices.IndexFunc(s.positions(), func(p mgl32.Vec2) bool { return p[0] < 26*tile }); i >= 0 {
				t.Errorf("agent %d has stopped short of the door", i)
			}
		})
	}
}

func TestTwoStreamsPassInACorridor(t *testing.T) {
	for _, c := range []struct {
		name            string
		width, n, ticks int
	}{
		{"two in single file", 1, 1, 650},
		{"streams in single file", 1, 20, 1100},
		{"three tiles", 3, 100, 1900},
		{"six tiles", 6, 200, 1900},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, room(50, 25, func(x, y int) bool { return x > 15 && x < 34 && (y < 10 || y >= 10+c.width) })...)
			for _, side := range [][2]float32{{7, 43}, {35, 6}} {
				s.addBlock(centre(side[0], 5), 10, c.n, 12, func(int) navigation.Agent {
					return navigation.Agent{Speed: 60, Radius: 5, Goal: point(centre(side[1], 12))}
				})
			}
			if p := s.watchUntilAllArrive(c.ticks, 350); p.rate() > 0.01 {
				t.Errorf("%.2f%% of steps reverse", 100*p.rate())
			}
			for i, p := range s.positions() {
				if (p[0] > 25*tile) != (i < c.n) {
					t.Fatalf("agent %d has stopped at %v, on its own side", i, p)
				}
			}
		})
	}
}

func TestFollowersSurroundAStillTargetAndStand(t *testing.T) {
	s := newStage(t, room(50, 25, nil)...)
	prey := s.spawn(at(centre(30, 12)), navigation.Agent{Radius: 8, Weight: optional.Of(1000)})
	s.addBlock(centre(2, 2), 20, 400, 17, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 5, Follow: prey} })
	s.step(1500)
	s.picture("rest")
	before := s.positions()
	s.step(30)
	moved, behind := 0, 0
	for i, p := range s.positions() {
		if p.Sub(before[i]).Len() > 0.25 { // of a pixel; those that wait are not asleep
			moved++
		}
		if p[0] > s.position(prey)[0] {
			behind++
		}
	}
	if overlap := s.worstOverlap(); moved > 0 || behind < 5 || overlap > 0.05 || len(s.arrived) < 6 {
		t.Errorf("%d still move, %d are on the far side, %d have arrived, and the worst overlap is %.2f", moved, behind, len(s.arrived), overlap)
	}
}

func TestFollowersFillTheRingRoundTheirTargetAndStand(t *testing.T) {
	for _, c := range []struct {
		name       string
		plan       []string
		target     mgl32.Vec2
		n, arrived int // a whole ring holds 15
	}{
		{"a dozen", nil, centre(20, 12), 12, 12},
		{"thirty", nil, centre(20, 12), 30, 13},
		{"a hundred", nil, centre(20, 12), 100, 13},
		{"against a wall", room(22, 25, nil), centre(20, 12), 40, 7},
	} {
		s := newStage(t, c.plan...)
		prey := s.spawn(at(c.target))
		s.addBlock(centre(1, 11), (c.n+4)/5, c.n, 10, func(int) navigation.Agent {
			return navigation.Agent{Speed: 60, Radius: 4, Follow: prey, StopDistance: 20}
		})
		s.step(1200)
		s.picture(c.name)
		before, arrived := s.positions(), 0
		for range 30 {
			s.step(1)
			for i, p := range s.positions() {
				if p.Sub(before[i]).Len() > 0.25 {
					t.Fatalf("%s: a follower still moves, from %v to %v", c.name, before[i], p)
				}
			}
		}
		for _, id := range s.agents {
			if s.agent(id).Status == navigation.AtGoal {
				arrived++
			}
		}
		if arrived < c.arrived {
			t.Errorf("%s: %d are in range, want at least %d", c.name, arrived, c.arrived)
		}
	}
}

func TestAgentsOnOneSpotSpreadOut(t *testing.T) {
	for _, c := range []struct{ n, ticks int }{{2, 3}, {100, 60}, {1000, 400}} {
		s := newStage(t, room(50, 25, nil)...)
		for range c.n {
			s.add(centre(2, 12), navigation.Agent{Radius: 4})
		}
		for range c.ticks {
			s.step(1)
			s.checkWalls()
		}
		if s.picture("spread"); s.worstOverlap() > 0.3 {
			t.Errorf("of %d agents, two still overlap by %.2f", c.n, s.worstOverlap())
		}
	}
}

func TestThousandsCannotPushAnAgentThroughAWall(t *testing.T) {
	s := newStage(t, room(12, 12, func(x, y int) bool { return x+y == 11 })...) // tiles that meet only at their corners
	for i := range 3000 {
		s.add(centre(2, 2), navigation.Agent{Radius: float32(1 + i%7)}, motion.Velocity{})
	}
	s.step(1)
	for i, id := range s.agents {
		entity.Get[motion.Velocity](s.World(), id).Linear = mgl32.Vec2{1, -1}.Mul(float32(i % 5 * 2000))
	}
	for range 20 {
		s.step(1)
		s.checkWalls()
	}
	if i := slices.IndexFunc(s.positions(), func(p mgl32.Vec2) bool { return min(p[0], -p[1]) < tile || p[0]-p[1] > 12*tile }); i >= 0 {
		t.Errorf("agent %d is through the wall, at %v", i, s.positions()[i])
	}
}

// Whatever the map and the crowd, no agent is left on its way for ever.
func TestRandomCrowdsNeverJam(t *testing.T) {
	for seed := range uint64(*crowdSeeds) {
		r := rand.New(rand.NewPCG(seed, 7))
		plan := room(24, 16, func(int, int) bool { return r.IntN(5) == 0 })
		free := func() mgl32.Vec2 {
			for {
				if x, y := r.IntN(24), r.IntN(16); plan[y][x] == '.' {
					return centre(float32(x), float32(y))
				}
			}
		}
		s, goals := newStage(t, plan...), make([]mgl32.Vec2, 1<<r.IntN(7))
		for i := range goals {
			goals[i] = free()
		}
		if seed%3 == 0 {
			s.spawn(navigation.Config{CellSize: optional.Of(tile / 2)})
		}
		for range 20 + r.IntN(100) {
			a := navigation.Agent{Speed: 60 + 120*r.Float32(), Radius: 2 + 6*r.Float32(), Goal: point(goals[r.IntN(len(goals))])}
			if seed%4 == 1 {
				a.Acceleration, a.Weight = optional.Of(200+800*r.Float32()), optional.Of(1+4*r.Float32())
			}
			s.add(free(), a)
		}
		s.until(3000, fmt.Sprint("with seed ", seed, " none is on its way"), func() bool {
			s.checkWalls()
			return !slices.ContainsFunc(s.agents, func(id entity.ID) bool { return s.agent(id).Status == navigation.Moving })
		})
	}
}
