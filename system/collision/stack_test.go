package collision_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
)

// spawnOrders are the orders in which three bodies can be made, and so in which they move.
var spawnOrders = [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// heroes spawns three bodies, at first, first + step and first + 2*step, in a given order.
func (l *level) heroes(order [3]int, first, step vec) (ids [3]entity.ID) {
	for _, i := range order {
		ids[i] = l.hero(first.Add(step.Mul(float32(i))).Elem())
	}
	return ids
}

func (l *level) expectUncrushedAt(id entity.ID, want vec) {
	l.t.Helper()
	if l.expectAt(id, want, 0.02); l.body(id).Crushed {
		l.t.Fatalf("tick %d: %v is crushed", l.Engine().Tick(), id)
	}
}

func TestBodiesRideAPlatformTogether(t *testing.T) {
	for name, step := range map[string]vec{"a stack": {0, 16}, "a row": {16, 0}} {
		for _, by := range []vec{{0, 0.5}, {0, 5}, {0, 15}, {0, 50}, {0, -50}, {1, 0}, {-50, 0}, {3, 2}, {30, 40}} {
			t.Run(fmt.Sprint(name, " by ", by), func(t *testing.T) {
				for _, order := range spawnOrders {
					for _, oneWay := range []bool{false, true} {
						l := newLevel(t)
						lift, ids := l.block(-50, -4, 50, 0), l.heroes(order, vec{0, 8}, step)
						get[collision.Collider](l, lift).OneWay = oneWay
						l.step(3)
						l.must(entity.Set(l.World(), lift, perTick(by.Elem())))
						for range 10 {
							l.step(1)
							for i, id := range ids {
								l.expectUncrushedAt(id, l.position(lift).Add(vec{0, 10}).Add(step.Mul(float32(i))))
							}
						}
					}
				}
			})
		}
	}
}

func TestALiftPicksUpAStack(t *testing.T) {
	for _, speed := range []float32{1, 7, 60} {
		for _, order := range spawnOrders {
			l := newLevel(t)
			l.block(-50, -4, 50, 0)
			lift, ids := l.block(-50, -14, 50, -10), l.heroes(order, vec{0, 8}, vec{0, 16})
			l.step(3)
			l.must(entity.Set(l.World(), lift, perTick(0, speed)), l.Step(20))
			for i, id := range ids {
				l.expectUncrushedAt(id, l.position(lift).Add(vec{0, float32(10 + 16*i)}))
			}
		}
	}
}

func TestARiderStopsAJumpOnALiftAsOnTheGround(t *testing.T) {
	l := newLevel(t)
	lift, lower, upper := l.block(-50, -4, 50, 0, perTick(0, 1)), l.hero(0, 9), l.hero(0, 25)
	l.step(5)
	get[motion.Velocity](l, lower).Linear[1] = 300
	l.step(1)
	if l.expectUncrushedAt(upper, l.position(lift).Add(vec{0, 26})); l.body(lower).Ceiling.Other != upper {
		t.Errorf("%+v", l.body(lower))
	}
}

func TestASolidPushesARowOfBodies(t *testing.T) {
	// Each returns a wall whose right side is 2 from its position, and a way to move it before each tick.
	for name, build := range map[string]func(l *level, speed float32) (entity.ID, func()){
		"a velocity": func(l *level, speed float32) (entity.ID, func()) {
			return l.block(-2, 0, 2, 1000, perTick(speed, 0)), func() {}
		},
		"a write": func(l *level, speed float32) (entity.ID, func()) {
			wall := l.block(-2, 0, 2, 1000)
			l.step(1)
			return wall, func() { get[pose](l, wall).Position[0] += speed }
		},
		"a parent that is a body": func(l *level, speed float32) (entity.ID, func()) {
			return l.block(18, -7, 22, 1000, entity.ChildOf(l.hero(-20, 8, perTick(speed, 0)))), func() {}
		},
	} {
		for _, speed := range []float32{1, 3.7, 10, 20, 100} {
			t.Run(fmt.Sprint(name, " at ", speed), func(t *testing.T) {
				for _, order := range spawnOrders {
					l := newLevel(t)
					l.block(-100, -10, 2000, 0)
					ids := l.heroes(order, vec{30, 8}, vec{20, 0})
					l.step(2)
					wall, move := build(l, speed)
					for range int(200 / speed) {
						move()
						l.step(1)
						for i, id := range ids {
							l.expectUncrushedAt(id, vec{max(float32(30+20*i), l.position(wall)[0]+float32(10+16*i)), 8})
						}
					}
				}
			})
		}
	}
}

func TestARowWithNoRoomIsCrushedAndNeverJumpsFar(t *testing.T) {
	for _, speed := range []float32{1, 10, 100} {
		for _, order := range spawnOrders {
			l := newLevel(t)
			l.block(-1000, -10, 1000, 0)
			l.block(100, 0, 101, 1000)
			ids, crushed := l.heroes(order, vec{30, 8}, vec{20, 0}), false
			l.block(-400, 0, 0, 1000, perTick(speed, 0))
			for range int(200 / speed) {
				l.step(1)
				for _, id := range ids {
					if p := l.position(id); p[0] < 30 || p[0] > 100 || p[1] < 0 || p[1] > 100 {
						t.Fatalf("at speed %v, tick %d: %v is at %v", speed, l.Engine().Tick(), id, p)
					}
					crushed = crushed || l.body(id).Crushed
				}
			}
			if !crushed {
				t.Errorf("at speed %v, none was crushed", speed)
			}
		}
	}
}

func TestAnAttachedSolidPushesABodyThatHasMovedAlready(t *testing.T) {
	for _, speed := range []float32{2, 10, 50} {
		l := newLevel(t)
		l.block(-100, -10, 2000, 0)
		other := l.hero(50, 8)
		l.block(-2, 100, 2, 104, entity.ChildOf(other)) // so it moves first
		blade := l.block(18, -7, 22, 30, entity.ChildOf(l.hero(-20, 8, perTick(speed, 0))))
		for range int(200 / speed) {
			l.step(1)
			l.expectUncrushedAt(other, vec{max(50, l.position(blade)[0]+10), 8})
		}
	}
}

func TestABodyRidesAnAttachedSolid(t *testing.T) {
	l := newLevel(t)
	l.block(-100, -10, 2000, 0)
	hero, truck := l.hero(0, 28), l.hero(0, 8)
	l.block(-20, 8, 20, 12, entity.ChildOf(truck))
	l.step(2)
	for range 5 {
		l.run(truck, 30)
		l.expectUncrushedAt(hero, vec{l.position(truck)[0], 28})
	}
}

func TestAFastWallPushesALongRow(t *testing.T) {
	l := newLevel(t)
	l.block(-100, -10, 5000, 0)
	var row []entity.ID
	for i := range 200 {
		row = append(row, l.hero(float32(8+16*i), 8))
	}
	l.block(-4, 0, 0, 100, perTick(200, 0))
	l.step(3)
	for i, id := range row {
		l.expectUncrushedAt(id, vec{float32(608 + 16*i), 8})
	}
}

func TestALiftCrushesAStackAgainstACeiling(t *testing.T) {
	for _, speed := range []float32{1, 10, 40} {
		for _, order := range spawnOrders {
			l := newLevel(t)
			l.block(-500, 88, 500, 90)
			lift, ids := l.block(-50, -4, 50, 0), l.heroes(order, vec{0, 8}, vec{0, 16})
			l.step(2)
			l.must(entity.Set(l.World(), lift, perTick(0, speed)), l.Step(int(40/speed)))
			for i, id := range ids {
				l.expectUncrushedAt(id, vec{0, float32(48 + 16*i)})
			}
			if l.step(1); !slices.ContainsFunc(ids[:], func(id entity.ID) bool { return l.body(id).Crushed }) {
				t.Errorf("at speed %v in order %v, none is crushed", speed, order)
			}
		}
	}
}

func TestABodyWithManyChildrenAllocatesNothing(t *testing.T) {
	l := newLevel(t)
	l.block(-100, -10, 5000, 0)
	hero := l.hero(0, 8, perTick(1, 0))
	for range 100 {
		l.spawn(pose{}, entity.ChildOf(hero))
	}
	l.step(10)
	if n := testing.AllocsPerRun(20, func() { l.step(1) }); n > 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}
