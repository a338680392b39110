package collision_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform/fmath"
)

func TestAJamOfRoundBodiesCrushesNoneAndMakesNoneJump(t *testing.T) {
	const side, radius, step = 20, 8, 100.0 / 60
	l := newLevel(t)
	var ids []entity.ID
	for i := range side * side {
		start := at(float32(i%side-side/2)*45+float32(i*7%10), float32(i/side-side/2)*45)
		ids = append(ids, l.spawn(start, solid(collision.Circle(radius)), motion.Velocity{}, collision.Body{TopDown: true}))
	}
	before := make([]vec, len(ids))
	for tick := range 400 {
		for i, id := range ids {
			before[i] = l.position(id)
			get[motion.Velocity](l, id).Linear = fmath.Mul2(fmath.Normalize2(before[i]), -60*step)
		}
		l.step(1)
		for i, id := range ids {
			if crushed := l.body(id).Crushed; crushed || !near(l.position(id), before[i], 1.1*step) {
				t.Fatalf("tick %d: a body went from %v to %v, and Crushed is %v", tick, before[i], l.position(id), crushed)
			}
		}
	}
	for i, id := range ids {
		for _, other := range ids[:i] {
			if near(l.position(id), l.position(other), 2*radius-0.01) {
				t.Fatalf("the bodies at %v and %v overlap", l.position(id), l.position(other))
			}
		}
	}
}

func TestABodyWalksOutOfAGapThatIsTooNarrowOnlyByRounding(t *testing.T) {
	l := newLevel(t)
	id := l.spawn(at(1000, 0), solid(collision.Box(16, 16)), perTick(0, 1), collision.Body{TopDown: true})
	l.block(900, -100, 992.0005, 100)
	l.block(1007.9995, -100, 1100, 100)
	if l.step(10); l.body(id).Crushed {
		t.Error("it is crushed")
	}
	l.expectAt(id, vec{1000, 10}, 0.01)
}
