package collision_test

import (
	"testing"

	"github.com/diorama/diorama/system/motion"
)

func TestABodyCopiedToAnotherGameStaysWhereItWas(t *testing.T) {
	from, to := newLevel(t), newLevel(t)
	from.block(-100, -20, 100, 0)
	hero := from.hero(10, 0)
	from.step(20)
	to.block(400, -20, 600, 0) // it has the ID of the hero's floor
	to.block(-100, -20, 100, 0)
	twin := to.spawn(from.World().Components(hero)...)
	to.step(2)
	to.expectAt(twin, from.position(hero), 0.1)
}

func TestABodyCopiedOnAPlatformRidesItAtOnce(t *testing.T) {
	l := newLevel(t)
	l.block(-100, -20, 100, 0, motion.Velocity{Linear: vec{120, 0}})
	hero := l.hero(10, 0)
	l.step(20)
	parts, start := l.World().Components(hero), l.position(hero)
	l.must(l.RemoveEntity(hero))
	twin := l.spawn(parts...)
	l.step(1)
	l.expectAt(twin, start.Add(vec{2, 0}), 0.01)
}
