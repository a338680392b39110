package navigation_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation"
)

func box(width, height float32) collision.Collider {
	return collision.Collider{Shape: collision.Box(width, height)}
}

// fillTiles sets a rectangle of tiles whose top left one is (x, y).
func (s *stage) fillTiles(x, y, width, height int32) {
	for i := range width * height {
		s.setTile(x+i%width, y+i/width, wallTile)
	}
}

func TestAnAgentLeavesANewWallOnItsOwnSideOfOldOnes(t *testing.T) {
	start := mgl32.Vec2{21, -168} // against the west wall
	builds := map[string]func(*stage){
		"tiles":                 func(s *stage) { s.fillTiles(1, 9, 2, 3) },
		"a wall that wedges it": func(s *stage) { s.spawn(at(mgl32.Vec2{46, -168}), box(48, 96)) },
	}
	for _, side := range []float32{16, 48, 200} {
		builds[fmt.Sprint("a tower of ", side)] = func(s *stage) { s.spawn(at(mgl32.Vec2{tile + side/2, -168}), box(side, side)) }
	}
	for name, build := range builds {
		for _, keepsLayout := range []bool{false, true} {
			s := newStage(t, room(20, 20, nil)...)
			if keepsLayout { // the grid is already as fine as a collider makes it
				s.spawn(at(centre(18, 1)), box(4, 4))
			}
			id := s.add(start, navigation.Agent{Radius: 4})
			s.step(5)
			build(s)
			s.step(5)
			if p := s.position(id); p[0] < tile || p == start || s.costAt(p) == navigation.Blocked {
				t.Errorf("%s, same layout %v: the agent is at %v", name, keepsLayout, p)
			}
		}
	}
}

func TestAnAgentWhoseRoomIsFilledStaysThere(t *testing.T) {
	s := newStage(t, room(4, 4, nil)...)
	id := s.add(centre(1, 1), navigation.Agent{Speed: 60, Radius: 4})
	s.step(5)
	s.fillTiles(1, 1, 2, 2)
	s.step(5)
	s.setTile(4, 0, wallTile) // any later edit has it look again
	if s.step(5); s.position(id) != centre(1, 1) {
		t.Errorf("it went to %v", s.position(id))
	}
	s.move(id, centre(0, 1))
	if s.step(1); s.position(id)[0] > 0 {
		t.Errorf("after a teleport into the outer wall, it is at %v", s.position(id))
	}
}
