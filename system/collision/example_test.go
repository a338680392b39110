package collision_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func play(g *game.Game, s *scene.Scene, ticks int) {
	if err := errors.Join(g.AddScene(s), g.ActivateScene(s.ID()), g.Step(ticks)); err != nil {
		log.Fatal(err)
	}
}

func ExampleEntered() {
	populate := scene.Populate(func(c *system.Context) error {
		_, coinErr := c.Spawn(entity.Name("coin"), transform.Transform2d{Position: mgl32.Vec2{30, 0}},
			collision.Collider{Shape: collision.Circle(4), Sensor: true})
		_, shipErr := c.Spawn(entity.Name("ship"), transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}},
			collision.Collider{Shape: collision.Box(16, 8)})
		return errors.Join(coinErr, shipErr)
	})
	collect := system.New("collect", func(c *system.Context) error {
		system.On(c, func(e collision.Entered) {
			if c.World().Name(e.ID) == "coin" {
				fmt.Println("the", c.World().Name(e.Other), "takes the coin on tick", c.Ticks())
				c.Fail(c.RemoveEntity(e.ID))
			}
		})
		return nil
	})
	sea := scene.New("sea", populate, scene.Systems(motion.System(), collision.System(), collect))
	play(game.New(), sea, 60)
	// Output: the ship takes the coin on tick 19
}

func ExampleBody() {
	type runners struct {
		Velocity []motion.Velocity
		Body     []collision.Body `cache:"read"`
	}
	run := system.Each("run", func(_ system.Computation, b runners) {
		for i := range b.Body {
			b.Velocity[i].Linear[0] = 120
			if b.Body[i].OnFloor() {
				b.Velocity[i].Linear[1] = 300
			}
		}
	})
	cave := scene.New("cave", scene.Systems(run, motion.System(), collision.System()),
		scene.Entity(transform.Transform2d{}, collision.Collider{Shape: collision.Box(1000, 20).At(0, -10)}),
		scene.Entity(transform.Transform2d{Position: mgl32.Vec2{0, 20}}, collision.Collider{Shape: collision.Box(16, 16)},
			collision.Body{}, motion.Velocity{}, motion.Gravity{Acceleration: mgl32.Vec2{0, -900}}))
	g := game.New()
	eventbus.Subscribe(g.EventBus(), func(e collision.Landed) {
		t, _ := entity.Value[transform.Transform2d](g.World(), e.ID)
		fmt.Println("tick", g.Engine().Tick(), "at", t.Position)
	})
	play(g, cave, 60)
	// Output:
	// tick 10 at [20 8]
	// tick 49 at [98 8]
}

func ExampleSpace_Raycast() {
	look := system.New("look", func(c *system.Context) error {
		space := collision.SpaceOf(c)
		system.On(c, func(system.Computation) {
			if hit, ok := space.Raycast(mgl32.Vec2{0, 0}, mgl32.Vec2{100, 0}, collision.Filter{Solid: true}); ok {
				fmt.Println(c.World().Name(hit.ID), hit.Point, hit.Normal, hit.Distance)
			}
		})
		return nil
	})
	play(game.New(), scene.New("cave", scene.Systems(collision.System(), look),
		scene.Entity(entity.Name("pillar"), transform.Transform2d{Position: mgl32.Vec2{50, 0}}, collision.Collider{Shape: collision.Circle(10)})), 1)
	// Output: pillar [40 0] [-1 0] 40
}
