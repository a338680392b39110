package collision_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestMotionMovesABodyThatNoRunningCollisionSystemHas(t *testing.T) {
	for name, change := range map[string]func(l *level) error{
		"inactive": func(l *level) error { return l.SwitchScene("level", "overworld") },
		"paused":   func(l *level) error { return l.PushScene("overworld") },
		"disabled": func(l *level) error { return l.EnableSystem("level", collision.Name, false) },
		"running":  func(l *level) error { return l.ActivateScene("overworld") },
		"enabled in mid-tick": func(l *level) error {
			return errors.Join(l.EnableSystem("level", collision.Name, false), l.AddSystem("level", system.New("enable", func(c *system.Context) error {
				system.On(c, func(system.Computation) { c.Fail(l.EnableSystem("level", collision.Name, true)) })
				return nil
			})))
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLevel(t)
			hero := l.hero(0, 0, perTick(1, 0))
			l.must(l.AddScene(scene.New("overworld", scene.Systems(motion.System()))), l.Enter("overworld", hero), l.Step(2), change(l), l.Step(8))
			l.expectAt(hero, vec{10, -10 * 11 / 8.0}, 1e-4)
		})
	}
}

func TestABodyInTwoRunningScenesMovesOnceAmongTheSolidsOfBoth(t *testing.T) {
	l := newLevel(t)
	l.addScene("next")
	l.record()
	l.block(-100, -10, 10, 0, entity.Name("west"))
	_, floorErr := l.Spawn("next", entity.Name("east"), at(60, -5), solid(collision.Box(100, 10)))
	_, wallErr := l.Spawn("next", entity.Name("wall"), at(60, 20), solid(collision.Box(4, 40)))
	hero := l.hero(0, 8, entity.Name("hero"), perTick(2, 0))
	l.must(floorErr, wallErr, l.Enter("next", hero), l.ActivateScene("next"), l.Step(20))
	l.expectAt(hero, vec{40, 8}, 1e-4)
	l.step(20)
	l.expectAt(hero, vec{50, 8}, 1e-4)
	l.expectLog("1 hero landed on west", "25 hero hit wall")
}

func TestAnIncompleteSetOfComponentsFailsTheGame(t *testing.T) {
	ball := solid(collision.Circle(1))
	for want, components := range map[string][]any{
		"Body needs a Collider":          {pose{}, collision.Body{}, motion.Velocity{}},
		"Body needs a motion.Velocity":   {pose{}, collision.Body{}, ball},
		"Body needs a Transform2d":       {transform.Transform3d{}, collision.Body{}, ball, motion.Velocity{}},
		"cannot be a Tilemap":            {pose{}, collision.Body{}, tiles("#"), motion.Velocity{}},
		"ignore its Velocity3d":          {pose{}, collision.Body{}, ball, motion.Velocity{}, motion.Velocity3d{}},
		"Collider needs a Transform2d":   {ball},
		"Collider3d needs a Transform2d": {collision.Collider3d{Radius: 1}},
	} {
		l := newLevel(t)
		l.spawn(append(components, entity.Name("imp"))...)
		if err := l.Step(1); !errors.Is(err, system.ErrIncomplete) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "imp") {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

func TestABodyMayBeAssembledOneComponentAtATime(t *testing.T) {
	l := newLevel(t)
	l.block(5, -10, 10, 10)
	hero := l.spawn(collision.Body{})
	for _, component := range []any{perTick(9, 0), solid(collision.Circle(1)), pose{}} {
		l.must(l.World().Insert(hero, component))
	}
	l.step(1)
	l.expectAt(hero, vec{4, 0}, 1e-5)
}

func TestABodyMovesOnceWhenASecondScenesCollisionIsEnabledInMidTick(t *testing.T) {
	l := newLevel(t)
	l.addScene("next")
	hero := l.spawn(pose{}, collision.Body{}, solid(collision.Circle(1)), perTick(2, 0))
	l.must(l.Enter("next", hero), l.ActivateScene("next"), l.EnableSystem("next", collision.Name, false),
		l.AddSystem("level", system.New("enable", func(c *system.Context) error {
			system.On(c, func(system.Computation) { c.Fail(l.EnableSystem("next", collision.Name, true)) })
			return nil
		})), l.Step(3))
	l.expectAt(hero, vec{6, 0}, 1e-4)
}

func TestASolidThatMovedDuringAPausePushesNobodyOnTheWay(t *testing.T) {
	l := newLevel(t)
	hero := l.spawn(pose{}, collision.Body{}, solid(collision.Circle(1)), motion.Velocity{})
	cart := l.spawn(at(-250, 0), solid(collision.Box(10, 10)))
	l.must(l.AddScene(scene.New("menu")), l.Step(2), l.PushScene("menu"), l.Step(2))
	get[pose](l, cart).Position[0] = 250
	l.must(l.PopScene(), l.Step(1))
	l.expectAt(hero, vec{}, 0)
}

func TestCrossingsOfATickThatWasCutShortAreNotKept(t *testing.T) {
	l := newLevel(t)
	l.spawn(at(20, 0), collision.Collider{Shape: collision.Box(2, 9), Sensor: true})
	l.block(40, -9, 50, 9)
	l.spawn(pose{}, collision.Body{}, solid(collision.Circle(1)), perTick(60, 0))
	eventbus.Subscribe(l.EventBus(), func(collision.HitWall) { l.must(l.EnableSystem("level", collision.Name, false)) }, eventbus.Once())
	l.must(l.Step(2), l.EnableSystem("level", collision.Name, true))
	now, err := l.Snapshot()
	l.must(err, l.Step(1))
	want := l.Hash()
	if l.must(l.Restore(now), l.Step(1)); l.Hash() != want {
		t.Error("the next tick differs after a restore")
	}
}

// The shared body makes the second scene find its fast solids before the first scene's events are handled.
func TestAFastSolidThatAnEarlierScenesHandlerRemovesPushesNobody(t *testing.T) {
	l := newLevel(t)
	l.addScene("next")
	l.block(-50, 490, 50, 500)
	shared := l.hero(0, 508)
	other, otherErr := l.Spawn("next", pose{}, solid(collision.Box(16, 16)), collision.Body{}, motion.Velocity{})
	ram, ramErr := l.Spawn("next", at(-30, 0), solid(collision.Box(2, 40)), perTick(100, 0))
	eventbus.Subscribe(l.EventBus(), func(collision.Landed) { l.must(l.RemoveEntity(ram)) }, eventbus.Once())
	l.must(otherErr, ramErr, l.Enter("next", shared), l.ActivateScene("next"), l.Step(1))
	l.expectAt(other, vec{}, 0)
}
