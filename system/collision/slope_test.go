package collision_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

var roundAndSquare = map[string]collision.Shape{"box": collision.Box(16, 16), "circle": collision.Circle(8)}

// A jump beside an upright wall lasts 39 ticks. Sliding down a slope takes longer by up to 1/sin of its angle.
func TestABodySlidesDownASteepSlopeThatItRunsAt(t *testing.T) {
	for name, shape := range roundAndSquare {
		for _, degrees := range []float32{51, 60, 75, 89} {
			for _, speed := range []float32{0.2, 1, 10} {
				t.Run(fmt.Sprint(name, " on ", degrees, "° at ", speed), func(t *testing.T) {
					l := newLevel(t)
					l.block(-1000, -10, 1000, 0)
					l.spawn(pose{Position: vec{10, 0}, Rotation: transform.Degrees(degrees)}, solid(collision.Box(400, 10).At(200, -5)))
					hero := l.hero(0, 8, solid(shape), perTick(0, 5))
					for l.run(hero, speed); !l.body(hero).OnFloor(); l.run(hero, speed) {
						if l.Engine().Tick() > 46 {
							t.Fatalf("it still hangs at %v", l.position(hero))
						}
					}
				})
			}
		}
	}
}

func TestAJumpIntoASlopedCeilingGainsNoSidewaysSpeed(t *testing.T) {
	for name, shape := range roundAndSquare {
		for _, degrees := range []float32{10, 45, 60, 80} {
			t.Run(fmt.Sprint(name, " under ", degrees, "°"), func(t *testing.T) {
				l := newLevel(t)
				l.block(-1000, -10, 1000, 0)
				l.spawn(pose{Position: vec{-8, 30}, Rotation: transform.Degrees(degrees)}, solid(collision.Box(400, 10).At(200, 5)))
				hero, touched := l.hero(0, 8, solid(shape), perTick(0, 7)), false
				for range 80 {
					l.step(1)
					touched = touched || l.body(hero).OnCeiling() || l.body(hero).OnWall()
					if v := l.velocity(hero); v[0] != 0 {
						t.Fatalf("tick %d: its velocity is %v", l.Engine().Tick(), v)
					}
				}
				if x := l.position(hero)[0]; !touched || !l.body(hero).OnFloor() || degrees < 50 && math.Abs(float64(x)) > 1e-3 {
					t.Errorf("touched is %v, and it ended at %v: %+v", touched, l.position(hero), l.body(hero))
				}
			})
		}
	}
}

func TestABodyThatFallsOnASteepSlopeLeavesItAtItsAngle(t *testing.T) {
	l := newLevel(t)
	l.spawn(pose{Rotation: transform.Degrees(60)}, solid(collision.Box(1000, 10)))
	hero := l.hero(0, 40, motion.Velocity{})
	l.step(30)
	if v := l.velocity(hero).Normalize(); !near(v, transform.Degrees(240).Apply(vec{1, 0}), 1e-3) {
		t.Errorf("it moves along %v", v)
	}
}

func TestABodyWedgedBetweenSteepSlopesStandsAndCanJump(t *testing.T) {
	for name, shape := range roundAndSquare {
		for _, left := range []float32{-100, -40, -15, 0} {
			t.Run(fmt.Sprint(name, " from ", left), func(t *testing.T) {
				l := newLevel(t)
				l.spawn(pose{}, solid(collision.Polyline(vec{left, 200}, vec{0, 0}, vec{70, 200})))
				hero := l.hero(25, 150, solid(shape))
				for tick := range 120 {
					before := l.position(hero)
					was := l.body(hero).OnFloor()
					if l.step(1); was && (!l.body(hero).OnFloor() || !near(l.position(hero), before, 1e-3)) {
						t.Fatalf("tick %d: it stood at %v, and is at %v: %+v", tick, before, l.position(hero), l.body(hero))
					}
				}
				rest := l.position(hero)
				if floor := l.body(hero).Floor; floor.Normal != (vec{0, 1}) || l.velocity(hero) != (vec{}) {
					t.Fatalf("its floor is %+v, and it moves at %v", floor, l.velocity(hero))
				}
				get[motion.Velocity](l, hero).Linear[1] = 315
				l.step(1)
				l.expectAt(hero, rest.Add(vec{0, 5}), 1e-3)
			})
		}
	}
}
