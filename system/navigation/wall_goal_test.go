package navigation_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
)

func TestAgentsStopAtTheNearSideOfABuildingOfAnySize(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		for _, c := range []struct {
			size   mgl32.Vec2
			follow bool
			rat    bool // a small agent elsewhere makes the cells fine
		}{
			{size: mgl32.Vec2{32, 32}},
			{size: mgl32.Vec2{200, 200}},
			{size: mgl32.Vec2{48, 48}, rat: true},
			{size: mgl32.Vec2{96, 96}, follow: true},
			{size: mgl32.Vec2{200, 48}, follow: true},
		} {
			for _, side := range []mgl32.Vec2{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
				s, agent := newStage(t), navigation.Agent{Speed: 120, Radius: 4, Goal: point(mgl32.Vec2{})}
				if building := s.spawn(at(mgl32.Vec2{}), box(c.size.Elem())); c.follow {
					agent.Follow = building
				}
				if c.rat {
					s.spawn(at(mgl32.Vec2{300, 300}), navigation.Agent{Radius: 1})
				}
				s.addAll(side.Mul(200), n, agent)
				s.until(300, "one arrives", func() bool { return len(s.arrived) > 0 })
				for id := range s.arrived {
					gap := s.position(id).Dot(side) - float32(math.Abs(float64(c.size.Dot(side))))/2
					if gap < 3.9 || gap > 8 || len(s.unreachable) > 0 {
						t.Errorf("%+v: from %v an agent stops at %v, and %d found no way", c, side, s.position(id), len(s.unreachable))
					}
				}
			}
		}
	})
}

func TestAFewFollowersAllReachABuilding(t *testing.T) {
	s := newStage(t)
	s.addBlock(mgl32.Vec2{-200, 0}, 5, 5, 9, func(int) navigation.Agent { return navigation.Agent{Speed: 120, Radius: 4} })
	building := s.spawn(at(mgl32.Vec2{}), box(64, 64))
	for _, id := range s.agents {
		s.edit(id).Follow = building
	}
	s.untilAllArrive(400)
}

func TestAGoalInABorderWallIsReachedFromInside(t *testing.T) {
	bySharing(t, func(t *testing.T, n int) {
		s, goal := newStage(t, room(20, 20, nil)...), mgl32.Vec2{2, -168}
		s.spawn(at(centre(12, 3)), box(16, 16)) // which makes the wall four cells thick
		s.addAll(centre(6, 4), n, navigation.Agent{Speed: 120, Radius: 4, Goal: point(goal)})
		s.untilAllArrive(300)
		for _, p := range s.positions() {
			if p[0] < tile || p.Sub(goal).Len() > float32(22+3*n) {
				t.Errorf("an agent stopped at %v", p)
			}
		}
	})
}

func TestAGoalInASealedRoomIsUnreachable(t *testing.T) {
	plan := []string{
		"...........",
		"....#######",
		"....#.....#",
		"....#..#..#",
		"....#.....#",
		"....#######",
	}
	bySharing(t, func(t *testing.T, n int) {
		for _, goal := range []mgl32.Vec2{centre(5, 3), centre(7, 3)} { // on its floor, and in its pillar
			s := newStage(t, plan...)
			s.addAll(centre(1, 2), n, navigation.Agent{Speed: 60, Radius: 4, Goal: point(goal)})
			s.until(20, "all know that there is no way", func() bool { return len(s.unreachable) == n })
		}
	})
}

func TestAFieldsRangeCountsFromTheSideOfABuilding(t *testing.T) {
	g := &navigation.Grid{Width: 200, Height: 200, CellSize: 1}
	g.Fill(50, 50, 100, 100, navigation.Blocked)
	field := mustBuild(t, new(navigation.Pathfinder), g, navigation.FlowQuery{Goals: []mgl32.Vec2{{100, 100}}, Radius: 0.5, Range: 10})
	if direction, distance := field.At(mgl32.Vec2{44.5, 100.5}); direction[0] < 0.9 || math.Abs(float64(distance-5)) > 0.5 {
		t.Errorf("got %v and %v", direction, distance)
	}
}
