package collision_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestAFastSolidKeepsABodyAheadOfIt(t *testing.T) {
	plank := solid(collision.Box(2, 40))
	rams := map[string]func(l *level, speed float32) entity.ID{
		"by velocity": func(l *level, speed float32) entity.ID { return l.spawn(at(-30, 20), plank, perTick(speed, 0)) },
		"by a tween that ends": func(l *level, speed float32) entity.ID {
			return l.spawn(at(-30, 20), plank, motion.MoveTo{To: vec{3*speed - 30, 20}, Ticks: 3, Ease: motion.InQuad})
		},
		"by a scaled ancestor": func(l *level, speed float32) entity.ID {
			root := l.spawn(pose{Scale: transform.Scaled(-100, 100)})
			cart := l.spawn(at(0.3, 0.2), perTick(-speed/100, 0), entity.ChildOf(root))
			return l.spawn(pose{Scale: transform.Scaled(0.01, 0.01)}, plank, entity.ChildOf(cart))
		},
		"of two that go together": func(l *level, speed float32) entity.ID {
			cart := l.spawn(at(-30, 20), plank, perTick(speed, 0))
			l.spawn(at(-1, 0), plank, entity.ChildOf(cart))
			return cart
		},
		"of tiles": func(l *level, speed float32) entity.ID {
			cart := l.spawn(at(-30, 20), perTick(speed, 0))
			l.spawn(at(-15, 20), tiles("#", "#", "#"), entity.ChildOf(cart))
			return cart
		},
	}
	for name, build := range rams {
		for _, speed := range []float32{15, 33.3, 1000} {
			t.Run(fmt.Sprint(name, " at ", speed), func(t *testing.T) {
				l := newLevel(t)
				l.block(-100, -10, 10_000, 0)
				hero, ram := l.hero(0, 8), build(l, speed)
				l.step(3)
				if l.expectAt(hero, vec{l.position(ram)[0] + 9, 8}, 0.01); l.body(hero).Crushed || l.velocity(hero) != (vec{}) {
					t.Errorf("%+v, moving at %v", l.body(hero), l.velocity(hero))
				}
			})
		}
	}
}

func TestWhatAFastSolidDoesToABody(t *testing.T) {
	plank, wall := solid(collision.Box(2, 40)), func(l *level) { l.block(50, 0, 52, 100) }
	deck := collision.Collider{Shape: collision.Box(40, 2), OneWay: true}
	for name, c := range map[string]struct {
		build   func(l *level)
		want    vec
		crushed bool
	}{
		"it crushes it against a wall":    {func(l *level) { l.spawn(at(-30, 20), plank, perTick(200, 0)); wall(l) }, vec{42, 8}, true},
		"it crushes it against the floor": {func(l *level) { l.spawn(at(0, 60), solid(deck.Shape), perTick(0, -100)) }, vec{0, 8}, true},
		"a boulder drives it along the floor": {
			func(l *level) { l.spawn(at(-100, 40), solid(collision.Circle(40)), perTick(300, 0)) }, vec{200 + 32 + 8, 8}, false,
		},
		"a face that slides does not drag it": {func(l *level) { l.spawn(at(-9, 0), solid(collision.Box(2, 900)), perTick(30, 90)) }, vec{30, 8}, false},
		"a one-way lift picks it up":          {func(l *level) { l.spawn(at(0, -20), deck, perTick(0, 100)) }, vec{0, 89}, false},
		"a one-way platform falls past it":    {func(l *level) { l.spawn(at(0, 60), deck, perTick(0, -100)) }, vec{0, 8}, false},
		"one that grazes it passes":           {func(l *level) { l.spawn(at(-30, 36), plank, perTick(200, 0)) }, vec{0, 8}, false},
		"one that leaves it does not pull":    {func(l *level) { l.spawn(at(9, 20), plank, perTick(200, 0)) }, vec{0, 8}, false},
		"one that is teleported past it does nothing": {func(l *level) {
			id := l.spawn(at(-30, 20), plank, perTick(1, 0))
			l.step(1)
			l.must(render.Teleport(l.World(), id, vec{300, 20}))
		}, vec{0, 8}, false},
		"a loop's jump back does nothing": {func(l *level) {
			l.spawn(at(-300, 20), plank, motion.MoveTo{From: vec{300, 20}, To: vec{-300, 20}, Ticks: 60, Elapsed: 60, Repeat: motion.Loop})
		}, vec{0, 8}, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.block(-1000, -10, 1000, 0)
			hero := l.hero(0, 8)
			l.step(1)
			c.build(l)
			l.step(1)
			if l.expectAt(hero, c.want, 1e-3); l.body(hero).Crushed != c.crushed {
				t.Errorf("%+v", l.body(hero))
			}
		})
	}
}

func TestARiderKeepsItsPlaceInAFastCarOfSeveralColliders(t *testing.T) {
	for _, by := range []vec{{100, 0}, {0, 100}, {0, -100}, {-70, 30}} {
		l := newLevel(t)
		car := l.spawn(pose{}, motion.Velocity{})
		for _, r := range [][4]float32{{-20, -2, 0, 0}, {0, -2, 20, 0}, {-22, 0, -20, 30}, {20, 0, 22, 30}, {-20, 30, 20, 32}} {
			l.block(r[0], r[1], r[2], r[3], entity.ChildOf(car))
		}
		hero := l.hero(0, 8)
		l.step(1)
		*get[motion.Velocity](l, car) = perTick(by.Elem())
		for range 5 {
			l.step(1)
			l.expectAt(hero, l.position(car).Add(vec{0, 8}), 1e-3)
		}
	}
}

func TestABodyNeverLeavesAShakenCage(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		gen, l := newGenerator(rapid.Uint64().Draw(t, "seed")), newLevel(t)
		bars := collision.Polyline(vec{-50, -50}, vec{50, -50}, vec{50, 50}, vec{-50, 50}, vec{-50, -50})
		cage := l.spawn(pose{Rotation: transform.Degrees(gen.between(0, 90))}, motion.Velocity{})
		if gen.oneIn(2) {
			bars.Parts = []collision.Shape{collision.Group(bars.Parts...)}
		}
		for _, bar := range bars.Parts {
			l.spawn(pose{}, solid(bar), entity.ChildOf(cage))
		}
		shape := []collision.Shape{collision.Circle(8), collision.Box(16, 16)}[gen.IntN(2)]
		hero := l.hero(0, 0, solid(shape), collision.Body{TopDown: gen.oneIn(2)})
		for range 30 {
			*get[motion.Velocity](l, cage) = perTick(gen.vec([]float32{3, 30, 1000}[gen.IntN(3)]).Elem())
			l.step(1)
			if p := value[pose](l, cage).Rotation.Inverse().Apply(l.position(hero).Sub(l.position(cage))); max(p[0], -p[0], p[1], -p[1]) > 42.1 {
				t.Fatalf("tick %d: it is at %v in the cage: %+v", l.Engine().Tick(), p, l.body(hero))
			}
		}
	})
}

func TestAFastBodyAndAThinSensor(t *testing.T) {
	line := collision.Collider{Shape: collision.Segment(vec{0, -20}, vec{0, 20}), Sensor: true}
	crossing := []string{"1 hero entered line", "1 line entered hero", "2 hero exited line", "2 line exited hero"}
	for name, c := range map[string]struct {
		line []any
		want []string
	}{
		"it is crossed":              {[]any{at(50, 0)}, crossing},
		"it is behind a wall":        {[]any{at(150, 0)}, nil},
		"it is grazed":               {[]any{at(50, 28)}, nil},
		"its mask leaves it out":     {[]any{at(50, 0), collision.Collider{Shape: line.Shape, Sensor: true, Mask: collision.Only(2)}}, nil},
		"it is a body at rest":       {[]any{at(50, 0), collision.Collider{Shape: collision.Circle(1), Sensor: true}, collision.Body{}, motion.Velocity{}}, crossing},
		"it follows and is as fast":  {[]any{at(-30, 0), perTick(100, 0)}, nil},
		"it is stopped in, and once": {[]any{at(90, 0)}, crossing[:2]},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.hero(0, 0, entity.Name("hero"), perTick(200, 0), motion.Gravity{})
			sensor := l.spawn(append([]any{entity.Name("line"), line}, c.line...)...)
			l.block(100, -50, 110, 50)
			l.record()
			l.step(1)
			if v := get[motion.Velocity](l, sensor); v != nil {
				*v = motion.Velocity{}
			}
			snapshot, err := l.Snapshot()
			l.must(err, l.Step(3))
			hash := l.Hash()
			var overlaps []string
			for _, entry := range l.log {
				if entry != "1 hero hit" {
					overlaps = append(overlaps, entry)
				}
			}
			l.log = overlaps
			l.expectLog(c.want...)
			if l.must(l.Restore(snapshot), l.Step(3)); l.Hash() != hash {
				t.Error("a restore gave another future")
			}
		})
	}
}
