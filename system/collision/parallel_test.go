package collision_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
)

// A crowd this large is moved and tested on all cores.
func TestACrowdHasTheContactsThatTheModelFinds(t *testing.T) {
	const columns, rows, apart = 80, 60, 20
	l, gen := newLevel(t), newGenerator(1)
	spawn := func(i int) entity.ID {
		shape := []collision.Shape{collision.Circle(9), collision.Box(18, 12), collision.Group(collision.Circle(4).At(-6, 0), collision.Box(6, 6).At(6, 0))}[gen.IntN(3)]
		at := vec{float32(i % columns * apart), float32(i / columns * apart)}.Add(gen.vec(3))
		return l.spawn(pose{Position: at}, collision.Collider{Shape: shape}, motion.Velocity{Linear: gen.vec(3), Angular: gen.between(-9, 9)})
	}
	ids := make([]entity.ID, columns*rows)
	for i := range ids {
		ids[i] = spawn(i)
	}
	for range 3 {
		l.must(l.Step(1))
		for range 50 {
			i := gen.IntN(len(ids))
			l.must(l.RemoveEntity(ids[i]))
			ids[i] = spawn(i)
		}
	}
	l.must(l.Step(1))
	touching := 0
	for i := 0; i < len(ids)-columns; i += 3 {
		contacts := l.space.Contacts(nil, ids[i])
		for _, other := range []entity.ID{ids[i+1], ids[i+columns]} {
			gap := leastGap(l.hulls(ids[i]), l.hulls(other))
			if math.Abs(gap) > 0.01 && slices.Contains(contacts, other) != (gap < 0) {
				t.Fatalf("%v is %v from %v, and has the contacts %v", ids[i], gap, other, contacts)
			}
			if gap < 0 {
				touching++
			}
		}
	}
	if touching < 100 {
		t.Errorf("only %d pairs touch", touching)
	}

	get[pose](l, ids[2000]).Position[0] = float32(math.NaN())
	if err := l.Step(1); !errors.Is(err, collision.ErrRange) {
		t.Errorf("a position that is not a number gave %v", err)
	}
}

func TestACrowdFindsATileMapOnAllCores(t *testing.T) {
	const columns, rows = 80, 60
	l := newLevel(t)
	stripes := l.spawn(pose{}, tiles(slices.Repeat([]string{strings.Repeat("# ", columns/2)}, rows)...))
	for i := range columns * rows { // one in the middle of each cell
		l.spawn(at(float32(i%columns*16+8), float32(-i/columns*16-8)), solid(collision.Circle(4)))
	}
	l.step(1)
	if got := len(l.space.Contacts(nil, stripes)); got != columns*rows/2 {
		t.Errorf("the map has %d contacts, want %d", got, columns*rows/2)
	}
}
