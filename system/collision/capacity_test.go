package collision_test

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
)

func memory() (m runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m
}

// allocatedBy returns the MiB that a function allocates, whether or not it keeps them.
func allocatedBy(f func()) uint64 {
	before := memory().TotalAlloc
	f()
	return (memory().TotalAlloc - before) >> 20
}

func (l *level) pile(n int, c collision.Collider) (ids []entity.ID) {
	for range n {
		ids = append(ids, l.spawn(pose{}, c, perTick(0.1, 0)))
	}
	return ids
}

func TestTooManyContactsAreRefusedInBoundedMemory(t *testing.T) {
	l := newLevel(t)
	l.pile(20_000, solid(collision.Circle(8))) // 200 million pairs
	var err error
	if used := allocatedBy(func() { err = l.Step(1) }); !errors.Is(err, collision.ErrContacts) || used > 400 {
		t.Errorf("the tick allocated %d MiB, and gave %v", used, err)
	}
}

func TestAPileThatMasksPartTakesLittleMemory(t *testing.T) {
	l := newLevel(t)
	l.pile(3000, collision.Collider{Shape: collision.Circle(8), Mask: collision.Only(2)})
	if used := allocatedBy(func() { l.step(1) }); used > 16 {
		t.Errorf("the tick allocated %d MiB", used)
	}
}

func TestTheMemoryOfContactsIsGivenBack(t *testing.T) {
	for name, end := range map[string]func(l *level, ids []entity.ID){
		"by a restart": func(l *level, _ []entity.ID) { l.must(l.RestartScene("level")) },
		"when they are removed": func(l *level, ids []entity.ID) {
			for _, id := range ids {
				l.must(l.RemoveEntity(id))
			}
			l.step(520)
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			before := memory().HeapAlloc
			ids := l.pile(700, solid(collision.Circle(8))) // about 30 MiB of contacts
			l.step(1)
			end(l, ids)
			if kept := int64(memory().HeapAlloc-before) >> 20; kept > 4 {
				t.Errorf("it holds %d MiB", kept)
			}
			runtime.KeepAlive(l)
		})
	}
}

// comb is a row of teeth with gaps between them.
func comb(teeth int) collision.Shape {
	var parts []collision.Shape
	for i := range teeth {
		parts = append(parts, collision.Box(2, 10).At(float32(6*i), 0))
	}
	return collision.Group(parts...)
}

func TestInterleavedBodiesOfManyPartsTakeLittleMemory(t *testing.T) {
	for _, speed := range []float32{0.1, 5, 1e4} {
		l := newLevel(t)
		first := l.hero(0, 0, solid(comb(400)), motion.Gravity{}, perTick(speed, 0))
		l.hero(3, 0, solid(comb(400)), motion.Gravity{})
		if used := allocatedBy(func() { l.step(20) }); used > 4 {
			t.Errorf("at %v, the ticks allocated %d MiB", speed, used)
		}
		l.expectAt(first, vec{1, 0}, 1e-3)
	}
}

// BenchmarkInterleavedBodies should take the same time for each part at every size.
func BenchmarkInterleavedBodies(b *testing.B) {
	for _, n := range []int{100, 400, 1600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			l := newLevel(b)
			first := l.hero(0, 0, solid(comb(n)), motion.Gravity{})
			l.hero(3, 0, solid(comb(n)), motion.Gravity{})
			timeTicks(b, n, func() { l.run(first, 1000) })
		})
	}
}

// BenchmarkMovingChain should take the same time for each link at every length.
func BenchmarkMovingChain(b *testing.B) {
	for _, colliders := range []bool{false, true} {
		for _, n := range []int{1000, 4000} {
			b.Run(fmt.Sprintf("colliders=%v/%d", colliders, n), func(b *testing.B) {
				l := newLevel(b)
				l.hero(0, -500, solid(collision.Box(1, 1)), motion.Gravity{})
				l.block(0, -600, 1, -599)
				var link entity.ID
				for range n {
					if link = l.spawn(entity.ChildOf(link), at(0, 3), perTick(1, 0)); colliders {
						l.must(entity.Set(l.World(), link, solid(collision.Box(1, 1))))
					}
				}
				timeTicks(b, n, func() { l.step(1) })
			})
		}
	}
}
