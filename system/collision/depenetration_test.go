package collision_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

func (l *level) ground(rows int) entity.ID {
	return l.spawn(at(-168, 0), tiles(slices.Repeat([]string{strings.Repeat("#", 21)}, rows)...))
}

func TestASolidPutOnABodyLeavesItAboveGround(t *testing.T) {
	for name, put := range map[string]func(l *level, ground entity.ID){
		"a body":  func(l *level, _ entity.ID) { l.hero(0, 8) },
		"a crate": func(l *level, _ entity.ID) { l.block(-16, 0, 16, 32) },
		"a tile":  func(l *level, ground entity.ID) { get[render.Tilemap](l, ground).Set(10, -1, 1) },
	} {
		for _, rows := range []int{1, 5} {
			t.Run(fmt.Sprint(name, " over ", rows), func(t *testing.T) {
				l := newLevel(t)
				ground, hero := l.ground(rows), l.hero(0, 8)
				l.step(10)
				put(l, ground)
				l.step(1)
				if p := l.position(hero); p[1] < 7.99 || len(l.space.Contacts(nil, hero)) > 0 {
					t.Errorf("it is at %v, in %v", p, l.space.Contacts(nil, hero))
				}
			})
		}
	}
}

func TestBodiesSpawnedInACornerStayInTheRoom(t *testing.T) {
	l := newLevel(t)
	wall := strings.Repeat("#", 22)
	l.spawn(at(-16, 336), tiles(slices.Concat([]string{wall}, slices.Repeat([]string{"#" + strings.Repeat(" ", 20) + "#"}, 20), []string{wall})...))
	var bodies []entity.ID
	for range 120 {
		bodies = append(bodies, l.hero(8, 8))
	}
	l.step(30)
	for _, id := range bodies {
		if p := l.position(id); min(p[0], p[1]) < 4 || max(p[0], p[1]) > 316 {
			t.Errorf("%v is at %v", id, p)
		}
	}
}

func TestABodyWithNoRoomStaysCrushedWhereItIs(t *testing.T) {
	l := newLevel(t)
	l.spawn(at(-24, 32), tiles("###", "# #", "###"))
	hero := l.hero(0, 8)
	l.step(1)
	crate := l.block(-8, 0, 8, 16)
	for range 30 {
		l.run(hero, 100)
	}
	if l.expectAt(hero, vec{0, 8}, 1e-4); !l.body(hero).Crushed {
		t.Error("it is not crushed")
	}
	if l.must(l.RemoveEntity(crate), l.Step(1)); l.body(hero).Crushed {
		t.Error("it is still crushed")
	}
}

func TestABodySpawnedDeepInTilesComesOut(t *testing.T) {
	for _, from := range []vec{{0, -40}, {8, -32}, {3, -37}} {
		l := newLevel(t)
		l.ground(9)
		hero := l.hero(from[0], from[1])
		l.step(1)
		l.expectAt(hero, vec{from[0], 8}, 1e-4)
	}
}

func TestAWallStopsABodyThatIsCarried(t *testing.T) {
	for name, carry := range map[string]func(l *level) any{
		"by a tween":  func(*level) any { return motion.MoveTo{To: vec{300, 8}, Ticks: 3} },
		"by a parent": func(l *level) any { return entity.ChildOf(l.spawn(pose{}, perTick(100, 0))) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.spawn(pose{}, solid(collision.Segment(vec{50, -100}, vec{50, 100})))
			hero := l.hero(0, 8, motion.Gravity{}, carry(l))
			l.step(3)
			l.expectAt(hero, vec{42, 8}, 1e-3)
		})
	}
}

func TestACratePutOnABodyPushesItAsideUncrushed(t *testing.T) {
	for _, oneWay := range []bool{false, true} {
		for _, crate := range []struct{ half, bottom float32 }{{30, 10}, {30, 1}, {10, 0}, {100, 0}, {100, 10}} {
			t.Run(fmt.Sprint(oneWay, crate), func(t *testing.T) {
				l := newLevel(t)
				get[collision.Collider](l, l.block(-400, -4, 400, 0)).OneWay = oneWay
				hero := l.hero(1, 8)
				l.step(2)
				l.block(-crate.half, crate.bottom, crate.half, 300)
				l.step(1)
				l.expectUncrushedAt(hero, vec{crate.half + 8, 8})
			})
		}
	}
}

func TestAPressCrushesABodyOnAOneWayFloor(t *testing.T) {
	l := newLevel(t)
	get[collision.Collider](l, l.block(-400, -4, 400, 0)).OneWay = true
	hero := l.hero(0, 8)
	l.block(-100, 20, 100, 300, perTick(0, -1))
	l.step(7)
	if l.expectAt(hero, vec{0, 8}, 1e-3); !l.body(hero).Crushed {
		t.Error("it is not crushed")
	}
}

func TestABodyThatGrowsInALongTunnelStaysThereCrushed(t *testing.T) {
	l := newLevel(t)
	l.block(-900, -4, 900, 0)
	l.block(-400, 20, 400, 30)
	hero := l.hero(0, 8)
	l.step(2)
	get[collision.Collider](l, hero).Shape = collision.Box(16, 24)
	l.step(1)
	if l.expectAt(hero, vec{0, 8}, 4); !l.body(hero).Crushed {
		t.Error("it is not crushed")
	}
}
