// Package platformer_test is a small game on the built-in systems, and a test that plays it.
package platformer_test

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// Speeds are in units a second, and cooldowns in ticks.
const (
	gravity, runSpeed, jumpSpeed, shotSpeed = 900, 120, 236, 360

	runCooldown, jumpCooldown, wallJumpCooldown, attackCooldown = 20, 6, 40, 15

	heroSize, shotRadius, shotTicks = 16, 2, 20
	wallX                           = 101 // the walls face each other at plus and minus this; the floor is at 0
)

const (
	level collision.Layers = 1 << iota
	actors
)

type (
	// Runner is the way that a hero runs and the way that it faces: -1, 0 or 1.
	Runner struct{ Heading, Facing float32 }
	// Shot marks a projectile.
	Shot struct{ By entity.ID }
	// Follower repeats what its leader does, Delay ticks later.
	Follower struct {
		Leader   entity.ID
		Delay    int
		Mirrored bool
	}
	// Echo is an action on its way to a follower.
	Echo input.Acted
)

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

func hero(more ...any) []any {
	return append(more, at(0, heroSize/2), Runner{Facing: 1},
		collision.Body{}, collision.Collider{Shape: collision.Box(heroSize, heroSize), Layer: collision.Only(actors), Mask: collision.Only(level)},
		motion.Velocity{}, motion.Gravity{Acceleration: mgl32.Vec2{0, -gravity}},
		ability.Abilities{
			{Name: "run", Cooldown: runCooldown},
			{Name: "jump", Cooldown: jumpCooldown, WaitFor: "landing"},
			{Name: "wall jump", Cooldown: wallJumpCooldown},
			{Name: "attack", Cooldown: attackCooldown, Action: "fire"},
		})
}

func platformer(g *game.Game, follower Follower) (err error) {
	wall := collision.Collider{Shape: collision.Box(20, 400)}
	if err = gametest.Scene("pit",
		gametest.System(input.System()), gametest.System(ability.System()), gametest.System(motion.System()), gametest.System(collision.System()),
		gametest.System(system.New("running", running)), gametest.System(system.New("jumping", jumping)),
		gametest.System(system.New("shooting", shooting)), gametest.System(system.New("following", following)),
		gametest.Entity("floor", at(0, -10), collision.Collider{Shape: collision.Box(400, 20)}),
		gametest.Entity("left wall", at(-wallX-10, 0), wall), gametest.Entity("right wall", at(wallX+10, 0), wall),
	)(g); err != nil {
		return err
	}
	follower.Leader, err = g.Spawn("pit", hero(entity.Name("leader"), input.Controller{Player: 1})...)
	_, second := g.Spawn("pit", hero(entity.Name("follower"), input.Controller{}, follower)...)
	return errors.Join(err, second)
}

func running(c *system.Context) error {
	headings := map[string]float32{"left": -1, "right": 1}
	system.On(c, func(e input.Acted) {
		switch heading, runner := headings[e.Action], entity.Get[Runner](c.World(), e.Entity); {
		case heading != 0 && e.Down && ability.Use(c, e.Entity, "run"):
			*runner = Runner{heading, heading}
		case heading == runner.Heading && !e.Down:
			runner.Heading = 0
		}
	})
	runners := system.NewCache[struct {
		Runner   []Runner `cache:"read"`
		Velocity []motion.Velocity
	}](c)
	system.On(c, func(system.Computation) {
		for batch := range runners.Batches() {
			for i, runner := range batch.Runner {
				batch.Velocity[i].Linear[0] = runner.Heading * runSpeed
			}
		}
	})
	return nil
}

func jumping(c *system.Context) error {
	w := c.World()
	system.On(c, func(e input.Acted) {
		if e.Action != "jump" || !e.Down {
			return
		}
		body, _ := entity.Value[collision.Body](w, e.Entity)
		if !body.OnWall() || body.OnFloor() {
			ability.Use(c, e.Entity, "jump")
		} else if away := body.Wall.Normal.X(); ability.Use(c, e.Entity, "wall jump") {
			*entity.Get[Runner](w, e.Entity) = Runner{away, away}
		}
	})
	system.On(c, func(e ability.Used) {
		if e.Ability == "jump" || e.Ability == "wall jump" {
			entity.Get[motion.Velocity](w, e.Entity).Linear[1] = jumpSpeed
		}
	})
	system.On(c, func(e collision.Landed) { system.Emit(c, ability.Signal{Entity: e.ID, Name: "landing"}) })
	return nil
}

func shooting(c *system.Context) error {
	w := c.World()
	system.On(c, func(e ability.Used) {
		if e.Ability != "attack" {
			return
		}
		from, _ := entity.Value[transform.Transform2d](w, e.Entity)
		runner, _ := entity.Value[Runner](w, e.Entity)
		_, err := c.Spawn(Shot{e.Entity}, from, motion.Velocity{Linear: mgl32.Vec2{runner.Facing * shotSpeed, 0}}, ability.Lifetime{Ticks: shotTicks},
			collision.Collider{Shape: collision.Circle(shotRadius), Sensor: true, Layer: collision.Only(actors), Mask: collision.Only(level)})
		c.Fail(err)
	})
	system.On(c, func(e collision.Entered) {
		if _, isShot := entity.Value[Shot](w, e.ID); isShot {
			c.Fail(c.RemoveEntity(e.ID))
		}
	})
	return nil
}

func following(c *system.Context) error {
	opposite := map[string]string{"left": "right", "right": "left"}
	echoes := ability.NewTimers[Echo](c)
	followers := system.NewCache[struct{ _ []Follower }](c)
	system.On(c, func(e input.Acted) {
		for id := range followers.IDs() {
			if f, _ := entity.Value[Follower](c.World(), id); f.Leader == e.Entity {
				echo := Echo{Entity: id, Action: e.Action, Down: e.Down}
				if other, has := opposite[e.Action]; has && f.Mirrored {
					echo.Action = other
				}
				_, err := echoes.After(id, f.Delay, echo)
				c.Fail(err)
			}
		}
	})
	system.On(c, func(e Echo) {
		if controller := entity.Get[input.Controller](c.World(), e.Entity); e.Down {
			controller.Press(e.Action)
		} else {
			controller.Release(e.Action)
		}
	})
	return nil
}
