package collision_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// contactsOf counts the Entered and Exited events of an entity.
func (l *level) contactsOf(id entity.ID) (entered, exited *int) {
	entered, exited = new(int), new(int)
	eventbus.Subscribe(l.EventBus(), func(e collision.Entered) {
		if e.ID == id {
			*entered++
		}
	})
	eventbus.Subscribe(l.EventBus(), func(e collision.Exited) {
		if e.ID == id {
			*exited++
		}
	})
	return entered, exited
}

func TestAFastColliderMeetsWhatItPasses(t *testing.T) {
	shot := collision.Collider{Shape: collision.Box(2, 2), Sensor: true}
	shots := map[string]func(l *level, x float32) entity.ID{
		"velocity": func(l *level, x float32) entity.ID { return l.spawn(at(x, 0), shot, perTick(20, 0)) },
		"Velocity3d": func(l *level, x float32) entity.ID {
			return l.spawn(transform.Transform3d{Position: mgl32.Vec3{x, 0, 0}}, shot, motion.Velocity3d{Linear: mgl32.Vec3{1200, 0, 9}})
		},
		"tween": func(l *level, x float32) entity.ID {
			return l.spawn(at(x, 0), shot, motion.MoveTo{To: vec{200, 0}, Ticks: 15})
		},
		"3D tween": func(l *level, x float32) entity.ID {
			return l.spawn(transform.Transform3d{Position: mgl32.Vec3{x, 0, 0}}, shot, motion.MoveTo3d{To: mgl32.Vec3{200, 0, 0}, Ticks: 15})
		},
		"parent": func(l *level, x float32) entity.ID {
			return l.spawn(pose{}, shot, entity.ChildOf(l.spawn(at(x, 0), perTick(20, 0))))
		},
		"turning parent": func(l *level, x float32) entity.ID {
			hub := l.spawn(pose{Position: vec{0, -200}, Rotation: transform.Radians(-x / 200)}, motion.Velocity{Angular: -6})
			return l.spawn(at(0, 200), shot, entity.ChildOf(hub))
		},
		"parent that is a body": func(l *level, x float32) entity.ID {
			return l.spawn(at(0, -500), shot, entity.ChildOf(l.hero(x, 500, perTick(20, 0), motion.Gravity{})))
		},
	}
	wall := solid(collision.Box(8, 100))
	targets := map[string][]any{
		"wall":        {pose{}, wall},
		"tiles":       {pose{Position: vec{0, 24}, Scale: transform.Scaled(0.25, 1)}, tiles("#", "#", "#")},
		"moving wall": {at(30, 0), wall, perTick(-3, 0)},
		"fast wall":   {at(150, 0), wall, perTick(-15, 0)},
		"body":        {pose{}, wall, collision.Body{}, motion.Velocity{}},
	}
	for shotName, fire := range shots {
		for targetName, target := range targets {
			t.Run(shotName+" at a "+targetName, func(t *testing.T) {
				for start := range 20 {
					l := newLevel(t)
					l.spawn(target...)
					entered, exited := l.contactsOf(fire(l, float32(-200-start)))
					if l.step(20); *entered != 1 || *exited != 1 {
						t.Fatalf("from %d it entered %d times and exited %d", -200-start, *entered, *exited)
					}
				}
			})
		}
	}
}

func TestWhatASweepDoesNotMeet(t *testing.T) {
	for name, build := range map[string]func(l *level){
		"what it is written past": func(l *level) { get[pose](l, l.ball("shot", -100, perTick(1, 0))).Position[0] = 100 },
		"what it grazes":          func(l *level) { l.ball("shot", 0, at(-100, 10), perTick(200, 0)) },
		"what its mask leaves out": func(l *level) {
			l.ball("shot", -100, perTick(200, 0), collision.Collider{Shape: collision.Circle(1), Mask: collision.Only(2)})
		},
		"what a loop jumps over": func(l *level) {
			l.ball("shot", 300, motion.MoveTo{From: vec{-300, 0}, To: vec{300, 0}, Ticks: 20, Elapsed: 20, Repeat: motion.Loop})
		},
		"what a tween keeps its velocity from": func(l *level) {
			l.ball("shot", -50, perTick(100, 0), motion.MoveTo{To: vec{-40, 0}, Ticks: 10})
		},
		"what a loop keeps its velocity from": func(l *level) {
			l.ball("shot", 50, perTick(100, 0), motion.MoveTo{To: vec{40, 0}, Repeat: motion.Loop})
		},
		"what it follows": func(l *level) {
			l.ball("shot", 0, at(-20, 50), perTick(100, 0))
			l.ball("hare", 0, at(0, 50), perTick(100, 0))
		},
		"the hub that it circles": func(l *level) {
			l.ball("shot", 11, entity.ChildOf(l.spawn(pose{}, motion.Velocity{Angular: 180})))
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			l.ball("post", 0)
			l.record()
			build(l)
			l.step(2)
			l.expectLog()
		})
	}
}

func TestASwungSwordMeetsWhatItPasses(t *testing.T) {
	l := newLevel(t)
	l.record()
	l.spawn(entity.Name("sword"), pose{}, solid(collision.Box(60, 2).At(30, 0)), motion.TurnTo{To: transform.Degrees(150), Ticks: 2})
	l.spawn(entity.Name("fly"), at(40, 30), solid(collision.Circle(1)))
	l.spawn(entity.Name("far"), at(50, 40), solid(collision.Circle(1)))
	l.step(3)
	l.expectLog("1 sword entered fly", "1 fly entered sword", "2 sword exited fly", "2 fly exited sword")
}

func TestSweepsAgreeWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		rl := newRandomLevel(t, 0)
		for range 10 {
			parts := rl.collider()
			if rl.oneIn(2) { // more than the width of any shape
				parts = append(parts, perTick(transform.Degrees(rl.between(0, 360)).Apply(vec{rl.between(200, 400), 0}).Elem()))
			}
			rl.ids = append(rl.ids, rl.spawn(parts...))
		}
		rl.step(1)
		for _, id := range rl.ids {
			for _, other := range rl.ids {
				var path []hull
				for _, b := range rl.hulls(id) {
					path = append(path, b.swept(toPoint(rl.velocity(other).Sub(rl.velocity(id))).Mul(1.0/60)))
				}
				gap, found := leastGap(path, rl.hulls(other)), slices.Contains(rl.space.Contacts(nil, id), other)
				meets := rl.mayMeet(id, other) && (get[render.Tilemap](rl.level, id) == nil || get[render.Tilemap](rl.level, other) == nil)
				if math.Abs(gap) > rl.tolerance() && found != (meets && gap < 0) {
					t.Fatalf("%v passed %v from %v, and their contact is %v", id, gap, other, found)
				}
			}
		}
	})
}

func TestAFastBodyMeetsASensorFromEveryStart(t *testing.T) {
	sensor := collision.Collider{Shape: collision.Box(16, 16), Sensor: true}
	for name, c := range map[string]struct{ body, sensor []any }{
		"still":     {[]any{perTick(20, 0)}, nil},
		"oncoming":  {[]any{perTick(20, 0)}, []any{at(200, 0), perTick(-20, 0)}},
		"tweened":   {[]any{motion.MoveTo{To: vec{400, 0}, Ticks: 20}}, nil},
		"two shots": {[]any{perTick(20, 0)}, []any{at(200, 0), perTick(-20, 0), collision.Body{}}},
	} {
		t.Run(name, func(t *testing.T) {
			for start := range 40 {
				l := newLevel(t)
				l.spawn(append([]any{pose{}, sensor}, c.sensor...)...)
				entered, exited := l.contactsOf(l.hero(float32(-200-start), 0, append(c.body, solid(collision.Box(2, 2)), motion.Gravity{})...))
				if l.step(20); *entered != 1 || *exited != 1 {
					t.Fatalf("from %d it entered %d times and exited %d", -200-start, *entered, *exited)
				}
			}
		})
	}
}

func TestAFastSolidPushesABodyHoweverItIsMoved(t *testing.T) {
	plank := solid(collision.Box(2, 40))
	for name, c := range map[string]struct {
		move   func(l *level, root, id entity.ID)
		pushes bool
	}{
		"a write":            {func(l *level, _, id entity.ID) { get[pose](l, id).Position[0] += 100 }, true},
		"its parent's write": {func(l *level, root, _ entity.ID) { get[pose](l, root).Position[0] += 100 }, true},
		"a Velocity3d": {func(l *level, _, id entity.ID) {
			l.must(entity.Set(l.World(), id, motion.Velocity3d{Linear: mgl32.Vec3{6000, 0, 0}}))
		}, true},
		"a turning parent": {func(l *level, root, _ entity.ID) { l.must(entity.Set(l.World(), root, motion.Velocity{Angular: 6})) }, true},
		"a turned parent":  {func(l *level, root, _ entity.ID) { get[pose](l, root).Rotate(0.1) }, true},
		"a write after the bodies have moved": {func(l *level, _, id entity.ID) {
			l.must(l.AddSystem("level", system.New("late", func(c *system.Context) error {
				system.On(c, func(system.Computation) { get[pose](l, id).Position[0] = 70 })
				return nil
			}), system.In(system.Propagate)), l.Step(1))
		}, true},
		"Teleport": {func(l *level, _, id entity.ID) { l.must(render.Teleport(l.World(), id, vec{70, -1000})) }, false},
		"Snap of its parent": {func(l *level, root, _ entity.ID) {
			get[pose](l, root).Rotate(0.1)
			render.Snap(l.World(), root)
		}, false},
		"leaving the scene": {func(l *level, _, id entity.ID) {
			get[pose](l, id).Position[0] += 100
			l.must(l.Leave("level", id), l.Enter("level", id))
		}, false},
	} {
		for _, between := range []string{"nothing", "a restore", "a load"} {
			t.Run(fmt.Sprint(name, ", then ", between), func(t *testing.T) {
				l := newLevel(t)
				l.block(-1000, -10, 1000, 0)
				root := l.spawn(at(0, 1020))
				hero, id := l.hero(0, 8), l.spawn(at(-30, -1000), plank, entity.ChildOf(root))
				l.step(2)
				c.move(l, root, id)
				switch between {
				case "a restore":
					snapshot, err := l.Snapshot()
					l.must(err, l.Step(3), l.Restore(snapshot))
				case "a load":
					var file bytes.Buffer
					l.must(save.Write(&file, l.Game), l.Step(3), save.Read(&file, l.Game))
				}
				l.step(1)
				want := vec{0, 8}
				if c.pushes {
					want[0] = l.position(id)[0] + 10
				}
				if l.expectAt(hero, want, 2); l.position(id)[0] < 60 || l.body(hero).Crushed {
					t.Errorf("the plank is at %v, and the body is %+v", l.position(id), l.body(hero))
				}
			})
		}
	}
}

func TestAColliderIsSweptOnceItIsNarrowEnoughForItsSpeed(t *testing.T) {
	wide, narrow := solid(collision.Box(100, 100)), solid(collision.Box(1, 1))
	for name, c := range map[string]struct{ before, after any }{
		"scaled":   {wide, pose{Position: vec{-10, 0}, Scale: transform.Scaled(0.01, 0.01)}},
		"reshaped": {wide, narrow},
		"new":      {motion.Gravity{}, narrow},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			shot := l.spawn(at(-500, 0), perTick(20, 0), c.before)
			l.ball("post", 0)
			l.ball("far", 900)
			entered, _ := l.contactsOf(shot)
			l.step(3)
			l.must(l.World().Insert(shot, at(-10, 0)), l.World().Insert(shot, c.after))
			if l.step(1); *entered != 1 {
				t.Errorf("it entered %d times", *entered)
			}
		})
	}
}
