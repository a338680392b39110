package collision_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func sensor(shape collision.Shape) collision.Collider {
	return collision.Collider{Shape: shape, Sensor: true}
}

func TestASweptColliderMeetsThingsInTheOrderThatItReachesThem(t *testing.T) {
	small, topDown := solid(collision.Box(2, 2)), collision.Body{TopDown: true}
	bullets := map[string][]any{
		"velocity":       {pose{}, small, perTick(50, 0)},
		"ending inside":  {pose{}, small, perTick(40, 0)},
		"tween":          {pose{}, small, motion.MoveTo{To: vec{100, 0}, Ticks: 2}},
		"turn":           {pose{Position: vec{0, -500}}, solid(collision.Box(2, 2).At(0, 500)), motion.Velocity{Angular: -6}},
		"two parts":      {pose{}, solid(collision.Group(collision.Circle(1), collision.Circle(1).At(-30, 0))), perTick(90, 0)},
		"body":           {pose{}, small, topDown, perTick(50, 0)},
		"tweened body":   {pose{}, small, topDown, motion.Velocity{}, motion.MoveTo{To: vec{100, 0}, Ticks: 2}},
		"carried, walks": {pose{}, small, topDown, perTick(25, 0), motion.MoveTo{To: vec{25, 0}}},
	}
	walls := map[string][]any{
		"box": {at(20, 0), sensor(collision.Box(4, 100))},
		"parts on both sides": {pose{}, sensor(collision.Group(
			collision.Box(2, 100).At(47, 0), collision.Box(2, 100).At(20, 0), collision.Box(2, 100).At(48, 0)))},
		"tiles": {pose{Position: vec{20, 8}, Scale: transform.Scaled(0.25, 1)}, tiles("#      #"), sensor(collision.Shape{})},
	}
	for bulletName, bullet := range bullets {
		for wallName, wall := range walls {
			start := func(t *testing.T) (*level, entity.ID) {
				l := newLevel(t)
				l.record()
				l.spawn(entity.Name("enemy"), at(40, 0), sensor(collision.Box(8, 8)))
				l.spawn(append(wall, entity.Name("wall"))...)
				return l, l.spawn(append(bullet, entity.Name("bullet"))...)
			}
			t.Run(bulletName+" through "+wallName, func(t *testing.T) {
				l, _ := start(t)
				l.step(1)
				l.expectLog("1 wall entered bullet", "1 bullet entered wall", "1 enemy entered bullet", "1 bullet entered enemy")

				l, id := start(t)
				eventbus.Subscribe(l.EventBus(), func(e collision.Entered) {
					if e.ID == id {
						l.must(l.RemoveEntity(id))
					}
				})
				l.step(3)
				l.expectLog("1 wall entered bullet", "1 bullet entered wall", "2 wall exited")
			})
		}
	}
}

func TestBothSidesHearOfTheImpactThatRemovesABullet(t *testing.T) {
	l := newLevel(t)
	l.record()
	bullet := l.ball("bullet", 0, perTick(90, 0))
	l.ball("enemy", 60)
	l.ball("wall", 30)
	eventbus.Subscribe(l.EventBus(), func(collision.Entered) { l.must(l.Leave("level", bullet)) }, eventbus.Once())
	l.step(3)
	l.expectLog("1 bullet entered wall", "1 wall entered bullet", "2 wall exited bullet")
}

func TestABulletPassesWhereAnEarlierOneRemovedItsTarget(t *testing.T) {
	l := newLevel(t)
	l.record()
	l.ball("late", -80, perTick(100, 0))
	l.ball("early", 0, at(0, 20), perTick(0, -100))
	enemy := l.ball("enemy", 0)
	eventbus.Subscribe(l.EventBus(), func(e collision.Entered) {
		if e.ID == enemy {
			l.must(l.RemoveEntity(enemy))
		}
	})
	l.step(3)
	l.expectLog("1 early entered enemy", "1 enemy entered early", "2 early exited")
}
