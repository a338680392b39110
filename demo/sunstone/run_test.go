package sunstone_test

import "testing"

// jumpHeight holds the key for some ticks, and returns the whole cells that the player rises.
func jumpHeight(s *session, ticks int) int {
	floor := s.cellOf("player")[1]
	s.hold("jump", ticks)
	s.until("the top of the jump", func() bool { return !s.rising() })
	return int(floor - s.cellOf("player")[1])
}

// jumpsAfterTheEdge runs off a ledge, and reports whether a jump works the given ticks later.
func jumpsAfterTheEdge(s *session, ticks int) bool {
	s.press("right")
	s.until("off the ledge", func() bool { return !s.body().OnFloor() })
	s.wait(ticks)
	s.hold("jump", 1)
	return s.rising()
}

// jumpsOnLanding presses the key at a height in cells above the sand, and reports whether the landing is a jump.
func jumpsOnLanding(s *session, height float32) bool {
	s.until("near the sand", func() bool { return s.cellOf("player")[1] > 15-height })
	s.press("jump")
	s.until("on the sand", func() bool { return s.body().OnFloor() })
	s.wait(1)
	return s.rising()
}

func TestMoving(t *testing.T) {
	runLevelCases(t, "desert", []levelCase{
		{"a tap is a hop", 5, 15, func(s *session) { s.want("cells", 0, jumpHeight(s, 1)) }},
		{"a held jump clears three cells", 5, 15, func(s *session) { s.want("cells", 3, jumpHeight(s, 20)) }},
		{"a jump works just past a ledge", 47, 14, func(s *session) { s.want("jumps", true, jumpsAfterTheEdge(s, 3)) }},
		{"but not long past it", 47, 14, func(s *session) { s.want("jumps", false, jumpsAfterTheEdge(s, 9)) }},
		{"a jump just before landing waits for it", 5, 10, func(s *session) { s.want("jumps", true, jumpsOnLanding(s, 1)) }},
		{"but not one long before", 5, 10, func(s *session) { s.want("jumps", false, jumpsOnLanding(s, 4)) }},
		{"a wall jump needs no pressing on the wall", 81.6, 9, func(s *session) {
			s.wait(8)
			s.hold("jump", 5)
			s.want("up and away", true, s.rising() && s.cellOf("player")[0] < 81.2)
		}},
		{"the edge of the desert stops a runner, and cannot be climbed", 1, 11, func(s *session) {
			s.hold("left", 12)
			s.hold("jump", 2)
			s.want("rising, inside", [2]bool{false, true}, [2]bool{s.rising(), s.cellOf("player")[0] > 0.3})
			s.hold("left", 90)
			s.want("row, inside", [2]bool{true, true}, [2]bool{s.cellOf("player")[1] == 15, s.cellOf("player")[0] > 0.3})
		}},
		{"pressing on a wall slows a fall", 81.6, 7, func(s *session) {
			s.hold("right", 40)
			s.want("still high", true, s.cellOf("player")[1] < 10)
		}},
		{"a plank lets a jump through, holds, and drops", 90, 14, func(s *session) {
			s.hold("jump", 50)
			s.want("row", float32(11), s.cellOf("player")[1])
			s.tap("down", 40)
			s.want("row", float32(14), s.cellOf("player")[1])
		}},
		{"the fox keeps up over a step", 11, 15, func(s *session) {
			s.teleport(16, 14)
			s.until("at heel", func() bool { return s.cellOf("fox").Sub(s.cellOf("player")).Len() < 1.5 })
		}},
		{"and turns up where it cannot climb", 83, 6, func(s *session) {
			s.until("at heel", func() bool { return s.cellOf("fox").Sub(s.cellOf("player")).Len() < 1.5 })
		}},
	})
}
