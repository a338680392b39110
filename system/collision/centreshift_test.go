package collision_test

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestAnOffsetColliderIsNotFlippedThroughAThinFloor(t *testing.T) {
	for name, flip := range map[string]func(l *level, id entity.ID){
		"a mirror":   func(l *level, id entity.ID) { get[pose](l, id).Scale = transform.Scaled(1, -1) },
		"a rotation": func(l *level, id entity.ID) { get[pose](l, id).Rotation = transform.Degrees(180) },
		"a shape":    func(l *level, id entity.ID) { get[collision.Collider](l, id).Shape = collision.Box(16, 16).At(0, -8) },
		"a tween": func(l *level, id entity.ID) {
			l.must(entity.Set(l.World(), id, motion.ScaleTo{To: transform.Scaled(1, -1), Ticks: 1}))
		},
	} {
		for _, oneWay := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", oneWay), func(t *testing.T) {
				l := newLevel(t)
				get[collision.Collider](l, l.block(-100, -2, 100, 0)).OneWay = oneWay
				hero := l.hero(0, 0, solid(collision.Box(16, 16).At(0, 8)))
				l.step(2)
				flip(l, hero)
				l.step(1)
				l.expectUncrushedAt(hero, vec{0, 16})
			})
		}
	}
}

func TestFacingTheOtherWayMovesABodyOnlyBesideAWall(t *testing.T) {
	for from, want := range map[float32]float32{-2: -14, -10: -14, -50: -50} {
		l := newLevel(t)
		l.block(0, -100, 2, 100)
		hero := l.hero(from, 0, solid(collision.Box(16, 16).At(-6, 0)), motion.Gravity{})
		l.step(2)
		get[pose](l, hero).Scale = transform.Scaled(-1, 1)
		l.step(1)
		l.expectUncrushedAt(hero, vec{want, 0})
	}
}
