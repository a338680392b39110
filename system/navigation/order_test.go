package navigation_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/navigation"
)

// newQueue has agents that walk in single file to the end of a corridor.
func newQueue(t *testing.T) (s *stage, goal mgl32.Vec2) {
	s, goal = newStage(t, room(30, 3, nil)...), centre(28, 1)
	s.addBlock(centre(1, 1), 10, 10, tile, func(int) navigation.Agent { return navigation.Agent{Speed: 120, Radius: 7, Goal: point(goal)} })
	return s, goal
}

func TestARepeatedOrderMovesAnAgentThatStoppedShort(t *testing.T) {
	for _, stopFirst := range []bool{false, true} {
		s, goal := newQueue(t)
		last := s.agents[0]
		s.untilAllArrive(1500)
		for _, id := range s.agents[1:] {
			must.OK(t, s.RemoveEntity(id))
		}
		if s.step(60); s.position(last).Sub(goal).Len() < tile {
			t.Fatal("it did not stop short")
		}
		if stopFirst {
			s.edit(last).Stop()
		}
		s.edit(last).GoTo(goal)
		if s.step(200); s.position(last).Sub(goal).Len() > 0.5 || s.arrived[last] != 2 {
			t.Errorf("it is at %v after %d Arrived events", s.position(last), s.arrived[last])
		}
	}
}

func TestARepeatedOrderBringsBackAnAgentThatWasPushedAway(t *testing.T) {
	s, goal := newStage(t), mgl32.Vec2{10, 0}
	id := s.add(mgl32.Vec2{}, navigation.Agent{Speed: 60, Radius: 4})
	for round := 1; round <= 2; round++ {
		s.edit(id).GoTo(goal)
		if s.step(100); s.position(id).Sub(goal).Len() > 0.5 || s.arrived[id] != round {
			t.Fatalf("it is at %v after %d Arrived events", s.position(id), s.arrived[id])
		}
		s.spawn(at(mgl32.Vec2{-60, 0}), navigation.Agent{Speed: 60, Radius: 20, Goal: point(mgl32.Vec2{200, 0})})
		if s.step(400); s.position(id).Sub(goal).Len() < 4 {
			t.Fatal("it was not pushed")
		}
	}
}

func TestRepeatedOrdersLeaveACrowdAtRest(t *testing.T) {
	inTheOpen := func(t *testing.T) (*stage, mgl32.Vec2) {
		s := newStage(t)
		s.addAll(mgl32.Vec2{-100, 0}, 40, navigation.Agent{Speed: 120, Radius: 4})
		return s, mgl32.Vec2{}
	}
	atAWall := func(t *testing.T) (*stage, mgl32.Vec2) {
		s := newStage(t, bend...)
		s.add(centre(1, 1), navigation.Agent{Speed: 120, Radius: 4})
		return s, centre(5, 1)
	}
	for name, c := range map[string]struct {
		build func(*testing.T) (*stage, mgl32.Vec2)
		every int
	}{
		"a queue, on every tick":           {newQueue, 1},
		"a crowd, on every tick":           {inTheOpen, 1},
		"a crowd, on every tenth":          {inTheOpen, 10},
		"a goal in a wall, on every tenth": {atAWall, 10},
	} {
		s, goal := c.build(t)
		run := func(ticks int) {
			for range ticks / c.every {
				for _, id := range s.agents {
					s.edit(id).GoTo(goal)
				}
				s.step(c.every)
			}
		}
		run(1500)
		before := s.positions()
		if run(60); !slices.Equal(before, s.positions()) {
			t.Errorf("%s: agents still move", name)
		}
		for _, id := range s.agents {
			if s.arrived[id] != 1 {
				t.Errorf("%s: an agent has had %d Arrived events", name, s.arrived[id])
			}
		}
	}
}
