package motion_test

import (
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestAnEntityInSeveralRunningScenesAdvancesOnceATick(t *testing.T) {
	in2d, in3d := transform.Transform2d{}, transform.Transform3d{}
	velocity, velocity3d := motion.Velocity{Linear: mgl32.Vec2{60, 0}, Angular: 1}, motion.Velocity3d{Linear: mgl32.Vec3{1, 2, 3}}
	gravity := motion.Gravity{Acceleration: mgl32.Vec2{0, -9}}
	for name, components := range map[string][]any{
		"2D":        {in2d, velocity, velocity3d, gravity},
		"3D":        {in3d, velocity3d, gravity},
		"3D by 2D":  {in3d, velocity},
		"2D tweens": {in2d, motion.MoveTo{To: mgl32.Vec2{9, 9}, Ticks: 20}, motion.TurnTo{Ticks: 20}, motion.ScaleTo{Delay: 20}, motion.FadeTo{Ticks: 20}},
		"3D tweens": {in3d, motion.MoveTo3d{To: mgl32.Vec3{9, 9, 9}, Ticks: 20}, motion.TurnTo3d{Ticks: 20}, motion.ScaleTo3d{Ticks: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			g := game.New()
			add := func(scenes ...string) entity.ID {
				id, err := g.AddEntity(components...)
				must.OK(t, err)
				for _, s := range scenes {
					must.OK(t, g.Enter(s, id))
				}
				return id
			}
			for _, s := range []string{"a", "b", "c"} {
				must.OK(t, g.AddScene(scene.New(s, scene.Systems(motion.System()))), g.ActivateScene(s))
			}
			alone, others := add("a"), []entity.ID{add("c"), add("a", "b"), add("b", "c"), add("a", "b", "c")}
			must.OK(t, g.Step(5))
			snapshot, err := g.Snapshot()
			must.OK(t, err, g.Step(1), g.Restore(snapshot), g.Step(5)) // the same tick runs twice
			for _, id := range others {
				if got, want := g.World().Components(id), g.World().Components(alone); !reflect.DeepEqual(got, want) {
					t.Errorf("%v has %v, want %v", id, got, want)
				}
			}
		})
	}
}

func TestAnIncompleteSetOfComponentsFailsTheGame(t *testing.T) {
	for _, c := range []struct {
		components []any
		missing    any
		want       string
	}{
		{[]any{motion.Velocity{}}, transform.Transform2d{}, "Velocity needs a Transform2d"},
		{[]any{motion.Velocity3d{}}, transform.Transform3d{}, "Velocity3d needs a Transform2d or a Transform3d"},
		{[]any{transform.Transform2d{}, motion.Gravity{}}, motion.Velocity3d{}, "Gravity needs a Velocity"},
		{[]any{motion.MoveTo{}}, transform.Transform2d{}, "MoveTo needs a Transform2d"},
		{[]any{motion.TurnTo{}}, transform.Transform2d{}, "TurnTo needs a Transform2d"},
		{[]any{motion.ScaleTo{}}, transform.Transform2d{}, "ScaleTo needs a Transform2d"},
		{[]any{motion.MoveTo3d{}}, transform.Transform3d{}, "MoveTo3d needs a Transform3d"},
		{[]any{motion.TurnTo3d{}}, transform.Transform3d{}, "TurnTo3d needs a Transform3d"},
		{[]any{motion.ScaleTo3d{}}, transform.Transform3d{}, "ScaleTo3d needs a Transform3d"},
	} {
		t.Run(c.want, func(t *testing.T) {
			start := func() (*game.Game, entity.ID) {
				g := game.New()
				must.OK(t, motionScene()(g))
				id, err := g.Spawn("main", append(c.components, entity.Name("imp"))...)
				must.OK(t, err)
				return g, id
			}
			g, _ := start()
			if err := g.Step(1); !errors.Is(err, system.ErrIncomplete) || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "imp") {
				t.Errorf("got error %v", err)
			}
			g, id := start()
			must.OK(t, g.World().Insert(id, c.missing), g.Step(2))
		})
	}
}

func TestHandlersMayCompleteAnEntityWithinATick(t *testing.T) {
	g := game.New()
	var id entity.ID
	must.OK(t, motionScene()(g), g.AddSystem("main", system.New("assemble", func(c *system.Context) error {
		system.On(c, func(system.Computation) {
			if id != 0 { // the one from the last tick
				c.Fail(entity.Set(c.World(), id, transform.Transform2d{}))
			}
			var err error
			id, err = c.Spawn(motion.Velocity{})
			c.Fail(err)
		})
		return nil
	})), g.Step(5))
}

// claimingSystem returns a stand-in for collision. It claims its scene's External entities, and counts how often its claim is queried.
func claimingSystem(asked *int) system.System {
	return system.New("claim", func(c *system.Context) error {
		cache := system.NewCache[struct{ _ []motion.External }](c)
		claims := claim.Of(c)
		system.On(c, func(e system.Began) {
			claims.ForCollision(e.Tick, func(id entity.ID) bool {
				*asked++
				return cache.Has(id)
			})
		})
		return nil
	})
}

func TestAmongManyScenesOnlyTheClaimsOfAnEntitysOwnAreQueried(t *testing.T) {
	const scenes = 40
	g, asked := game.New(), 0
	components := []any{transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}}
	var free, claimed []entity.ID
	for i := range scenes {
		s := strconv.Itoa(i)
		must.OK(t, g.AddScene(scene.New(s, scene.Systems(motion.System(), claimingSystem(&asked)))), g.ActivateScene(s))
		free = append(free, must.Get(g.Spawn(s, components...)))
		claimed = append(claimed, must.Get(g.Spawn(s, components[0], components[1], collision.Body{}, motion.External{})))
		must.OK(t, g.Enter(s, free[i/2]))
	}
	must.OK(t, g.Step(2))
	x := func(id entity.ID) float32 { return entity.Get[transform.Transform2d](g.World(), id).Position.X() }
	for i := range scenes {
		if !mgl32.FloatEqual(x(free[i]), 2) || x(claimed[i]) != 0 {
			t.Errorf("scene %d: the free entity is at %v, want 2; the claimed one at %v, want 0", i, x(free[i]), x(claimed[i]))
		}
	}
	if asked != 2*scenes {
		t.Errorf("the claims were asked %d times in 2 ticks of %d scenes", asked, scenes)
	}
}

func TestMotionMovesAMarkedBodyInAGameWithNoCollisionSystem(t *testing.T) {
	from, to := game.New(), game.New()
	must.OK(t, from.AddScene(scene.New("main", scene.Systems(collision.System()))), motionScene()(to))
	components := from.World().Components(must.Get(from.Spawn("main", transform.Transform2d{},
		motion.Velocity{Linear: mgl32.Vec2{60, 0}}, collision.Collider{Shape: collision.Circle(1)}, collision.Body{})))
	id := must.Get(to.Spawn("main", components...))
	must.OK(t, to.Step(3))
	_, marked := entity.Value[motion.External](to.World(), id)
	if x := entity.Get[transform.Transform2d](to.World(), id).Position.X(); !marked || !mgl32.FloatEqual(x, 3) {
		t.Errorf("the copy is at %v, want 3; marked is %v", x, marked)
	}
}

func TestWhatATweenEndedHandlerSetsStartsOnTheNextTickInEveryScene(t *testing.T) {
	for _, next := range []any{
		motion.MoveTo{To: mgl32.Vec2{9, 9}, Ticks: 9},
		motion.TurnTo{To: transform.Degrees(90), Ticks: 9},
		motion.FadeTo{Ticks: 9},
		motion.Velocity{Linear: mgl32.Vec2{60, 0}},
	} {
		simulate := func(scenes ...string) []any {
			g := game.New()
			id := must.Get(g.AddEntity(transform.Transform2d{}, motion.MoveTo{To: mgl32.Vec2{1, 0}}))
			for _, s := range scenes {
				must.OK(t, g.AddScene(scene.New(s, scene.Systems(motion.System()))), g.ActivateScene(s), g.Enter(s, id))
			}
			eventbus.Subscribe(g.EventBus(), func(motion.TweenEnded) { must.OK(t, g.World().Insert(id, next)) })
			must.OK(t, g.Step(3))
			return g.World().Components(id)
		}
		if got, want := simulate("a", "b"), simulate("a"); !reflect.DeepEqual(got, want) {
			t.Errorf("%T: in two scenes it has %v, want %v", next, got, want)
		}
	}
}
