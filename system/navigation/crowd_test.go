package navigation_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/optional"
)

// twoRooms has a wall down column 25, with a door in its middle.
func twoRooms(door int) []string {
	return room(50, 25, func(x, y int) bool { return x == 25 && (y < 12 || y >= 12+door) })
}

// checkRest fails the test unless every agent stops moving within some ticks, and has had one Arrived.
func (s *stage) checkRest(within int) {
	s.t.Helper()
	var last []mgl32.Vec2
	s.t.Log("rest after", s.until(within*20, "all rest", func() bool {
		before := last
		last = s.positions()
		return slices.Equal(before, last)
	}))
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

func TestACrowdPassesThroughADoorAndComesToRest(t *testing.T) {
	goal := point(centre(40, 12))
	for _, c := range []struct {
		name          string
		door, n, most int
		agent         func(i int) navigation.Agent
	}{
		{"one abreast", 1, 100, 1500, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 6, Goal: goal} }},
		{"an exact fit", 1, 60, 1500, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 8, Goal: goal} }},
		{"four abreast", 2, 400, 1500, func(int) navigation.Agent { return navigation.Agent{Speed: 60, Radius: 4, Goal: goal} }},
		{"mixed radii and speeds", 2, 200, 2000, func(i int) navigation.Agent {
			return navigation.Agent{Speed: float32(50 + i%7*5), Radius: []float32{3, 5, 4, 7, 3, 4, 5, 3, 12}[i%9], Goal: goal}
		}},
		{"with inertia", 1, 100, 2000, func(int) navigation.Agent {
			return navigation.Agent{Speed: 60, Radius: 6, Goal: goal, Acceleration: optional.Of(300)}
		}},
		{"fast", 1, 100, 600, func(int) navigation.Agent { return navigation.Agent{Speed: 240, Radius: 6, Goal: goal} }},
		{"a goal each", 1, 100, 2000, func(i int) navigation.Agent {
			return navigation.Agent{Speed: 60, Radius: 6, Goal: point(centre(float32(30+i%10*2), float32(3+i/10*2)))}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, twoRooms(c.door)...)
			s.addBlock(centre(2, 2), 20, c.n, 17, c.agent)
			var k shakes
			var worst float32
			ticks := s.until(c.most*3, "all have arrived", func() bool {
				s.checkWalls()
				k.watch(s.positions())
				if tick := s.Engine().Tick(); tick%50 == 0 {
					worst = max(worst, s.worstOverlap())
				} else if tick == 451 {
					s.picture("queue")
				}
				return len(s.arrived) == c.n
			})
			s.checkRest(120)
			s.picture("rest")
			t.Logf("%d ticks; %.3f%% of steps reverse; overlap %.2f on the way and %.2f at rest", ticks, 100*k.rate(), worst, s.worstOverlap())
		})
	}
}

func TestTwoStreamsPassInACorridor(t *testing.T) {
	for _, c := range []struct {
		name           string
		width, n, most int
	}{
		{"two in single file", 1, 1, 800},
		{"streams in single file", 1, 20, 1500},
		{"three tiles", 3, 100, 1500},
		{"six tiles", 6, 200, 1500},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStage(t, room(50, 25, func(x, y int) bool { return x > 15 && x < 34 && (y < 10 || y >= 10+c.width) })...)
			for _, side := range [][2]float32{{7, 43}, {35, 6}} {
				s.addBlock(centre(side[0], 5), 10, c.n, 12, func(int) navigation.Agent {
					return navigation.Agent{Speed: 60, Radius: 5, Goal: point(centre(side[1], 12))}
				})
			}
			var k shakes
			var worst float32
			ticks := s.until(c.most*3, "all have arrived", func() bool {
				s.checkWalls()
				k.watch(s.positions())
				if tick := s.Engine().Tick(); tick%50 == 0 {
					worst = max(worst, s.worstOverlap())
				} else if tick == 351 {
					s.picture("meeting")
				}
				return len(s.arrived) == 2*c.n
			})
			s.checkRest(120)
			s.picture("rest")
			for i, p := range s.positions() {
				if (p[0] > 25*tile) != (i < c.n) {
					t.Fatalf("agent %d has stopped at %v, on its own side", i, p)
				}
			}
			t.Logf("%d ticks; %.3f%% of steps reverse; overlap %.2f", ticks, 100*k.rate(), worst)
		})
	}
}

func TestAgentsOnOneSpotSpreadOut(t *testing.T) {
	for _, n := range []int{2, 100, 2000} {
		s := newStage(t, room(50, 25, nil)...)
		for range n {
			s.add(centre(2, 12), navigation.Agent{Radius: 4})
		}
		var last []mgl32.Vec2
		apart := 0
		ticks := s.until(3000, "all rest", func() bool {
			s.checkWalls()
			before := last
			last = s.positions()
			if tick := int(s.Engine().Tick()); apart == 0 && tick%20 == 0 && s.worstOverlap() < 0.3 {
				apart = tick
			}
			return slices.Equal(before, last)
		})
		s.picture("rest")
		t.Logf("%d agents: apart %d, rest %d ticks; overlap %.2f", n, apart, ticks, s.worstOverlap())
	}
}
