package collision_test

import (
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

func play(s *scene.Scene, ticks int) {
	if err := game.New(game.Scenes(s)).Step(ticks); err != nil {
		log.Fatal(err)
	}
}

func ExampleOnEntered() {
	type (
		Ship struct{ Gold int }
		Coin struct{ Worth int }
	)
	collect := system.New("collect", func(c *system.Context) error {
		collision.OnEntered(c, func(e collision.Entered, ship *Ship, coin *Coin) {
			ship.Gold += coin.Worth
			c.Fail(c.RemoveEntity(e.Other))
			fmt.Println(ship.Gold, "gold on tick", c.Ticks())
		})
		return nil
	})
	sea := scene.New("sea", scene.Systems(motion.System(), collision.System(), collect),
		scene.Entity(Coin{Worth: 5}, transform.Transform2d{Position: mgl32.Vec2{30, 0}},
			collision.Collider{Shape: collision.Circle(4), Sensor: true}),
		scene.Entity(Ship{}, transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}},
			collision.Collider{Shape: collision.Box(16, 8)}))
	play(sea, 60)
	// Output: 5 gold on tick 19
}

func ExampleOnEntered_bullet() {
	type (
		Bullet struct{ Damage int }
		Enemy  struct{ Health int }
	)
	rules := system.New("rules", func(c *system.Context) error {
		collision.OnEntered(c, func(e collision.Entered, bullet *Bullet, enemy *Enemy) {
			enemy.Health -= bullet.Damage
			c.Fail(c.RemoveEntity(e.ID)) // the bullet; the enemy is e.Other
		})
		system.OnEntity(c, func(_ entity.Removed, bullet *Bullet) { fmt.Println("spent a bullet of", bullet.Damage) })
		return nil
	})
	round := collision.Collider{Shape: collision.Circle(4)}
	play(scene.New("range", scene.Systems(collision.System(), rules),
		scene.Entity(Enemy{Health: 9}, transform.Transform2d{}, round), scene.Entity(Bullet{Damage: 2}, transform.Transform2d{}, round)), 1)
	// Output: spent a bullet of 2
}

func ExampleLanded() {
	type Bouncy struct{ Speed float32 }
	rules := system.New("rules", func(c *system.Context) error {
		system.OnEntity(c, func(e collision.Landed, bouncy *Bouncy) {
			entity.Get[motion.Velocity](c.World(), e.ID).Linear[1] = bouncy.Speed
		})
		system.On(c, func(collision.Landed) { fmt.Println("boing") })
		return nil
	})
	play(scene.New("yard", scene.Systems(motion.System(), collision.System(), rules),
		scene.Entity(transform.Transform2d{}, collision.Collider{Shape: collision.Box(100, 2)}),
		scene.Entity(Bouncy{Speed: 300}, transform.Transform2d{Position: mgl32.Vec2{0, 8}}, collision.Collider{Shape: collision.Circle(4)},
			collision.Body{}, motion.Velocity{}, motion.Gravity{Acceleration: mgl32.Vec2{0, -900}})), 60)
	// Output:
	// boing
	// boing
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
	g := game.New(game.Scenes(cave))
	eventbus.Subscribe(g.EventBus(), func(e collision.Landed) {
		t, _ := entity.Value[transform.Transform2d](g.World(), e.ID)
		fmt.Println("tick", g.Engine().Tick(), "at", t.Position)
	})
	if err := g.Step(60); err != nil {
		log.Fatal(err)
	}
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
	play(scene.New("cave", scene.Systems(collision.System(), look),
		scene.Entity(entity.Name("pillar"), transform.Transform2d{Position: mgl32.Vec2{50, 0}}, collision.Collider{Shape: collision.Circle(10)})), 1)
	// Output: pillar [40 0] [-1 0] 40
}
