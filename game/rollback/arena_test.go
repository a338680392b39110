package rollback_test

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// The arena is the game that the tests play. Each player has a ship that shoots at rocks. It spawns, removes, collides,
// counts down, draws random numbers, posts events, and switches and pushes scenes, all in answer to input.

type (
	ship   struct{ Shots int }
	bullet struct{ Player int }
	rock   struct{}
	// scorched is in no cache, so a game meets the type only when a rock first hits a ship.
	scorched struct{ Times int }

	shot    struct{ Player int }
	scored  struct{ Player int }
	newRock struct{}

	scores struct{ ByPlayer [input.MaxPlayers]int }
	round  struct{ Hits int }
)

type ships struct {
	ID         []entity.ID
	Ship       []ship
	Transform  []transform.Transform2d
	Controller []input.Controller `cache:"read"`
}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

var flying = system.New("flying", func(c *system.Context) error {
	cache, players := system.NewCache[ships](c), input.Of(c.World())
	system.On(c, func(system.Computation) {
		var hasShip [input.MaxPlayers + 1]bool
		for batch := range cache.Batches() {
			for i, id := range batch.ID {
				controller, position := &batch.Controller[i], &batch.Transform[i].Position
				if hasShip[controller.Player] = true; !players.Present(controller.Player) {
					c.Fail(c.RemoveEntity(id))
				}
				position[0] = mgl32.Clamp(position[0]+controller.Value("x"), -40, 40)
				if controller.Pressed("fire") {
					batch.Ship[i].Shots++
					c.Must(c.Spawn(bullet{controller.Player}, at(position[0], 20), motion.Velocity{Linear: mgl32.Vec2{0, 200}},
						collision.Collider{Shape: collision.Circle(4)}, ability.Lifetime{Ticks: 30}))
					system.Emit(c, shot{controller.Player})
				}
			}
		}
		for player := 1; player <= input.MaxPlayers; player++ {
			if players.Present(player) && !hasShip[player] {
				c.Must(c.Spawn(ship{}, input.Controller{Player: player}, at(float32(10*player-45), 0), collision.Collider{Shape: collision.Circle(4)}))
			}
		}
	})
	return nil
})

func rocks(nextScene string) system.System {
	return system.New("rocks", func(c *system.Context) error {
		w, timers := c.World(), ability.NewTimers[newRock](c)
		system.On(c, func(system.Computation) {
			if c.Ticks()%50 == 1 {
				sun, _ := w.Named("sun")
				_, err := timers.After(sun, 1+c.Rand().IntN(20), newRock{})
				c.Fail(err)
			}
		})
		system.On(c, func(newRock) {
			c.Must(c.Spawn(rock{}, at(float32(c.Rand().IntN(80)-40), 100), motion.Velocity{Linear: mgl32.Vec2{0, -80}},
				collision.Collider{Shape: collision.Circle(20)}, ability.Lifetime{Ticks: 70}))
		})
		system.On(c, func(e collision.Entered) {
			if !entity.Has[rock](w, e.ID) {
				return
			}
			if b, ok := entity.Value[bullet](w, e.Other); ok {
				c.Fail(c.RemoveEntity(e.ID))
				c.Fail(eventbus.Post(c.Bus(), scored(b)))
			} else if entity.Has[ship](w, e.Other) {
				marks, _ := entity.Value[scorched](w, e.Other)
				c.Fail(entity.Set(w, e.Other, scorched{marks.Times + 1}))
			}
		})
		system.On(c, func(e scored) {
			entity.Resource[scores](w).ByPlayer[e.Player-1]++
			if system.State[round](c).Hits++; system.State[round](c).Hits == 5 {
				c.Fail(scene.StageOf(c).SwitchScene(c.Scene(), nextScene))
			}
		})
		return nil
	})
}

// arena returns the game, with further systems in both of its levels.
func arena(seed uint64, more ...system.System) *game.Game {
	level := func(id, next string) *scene.Scene {
		pause := system.New("pause", func(c *system.Context) error {
			system.On(c, func(system.Computation) {
				for player := range input.MaxPlayers {
					if input.Of(c.World()).Players[player].Pressed("pause") {
						c.Fail(scene.StageOf(c).PushScene("paused"))
						return
					}
				}
			}, system.If(func() bool { return system.State[round](c).Hits < 4 }))
			return nil
		})
		return scene.New(id, scene.Entity(entity.Name("sun"), at(0, 200)),
			scene.Systems(input.System(), ability.System(), motion.System(), collision.System(), flying, rocks(next), pause), scene.Systems(more...))
	}
	resume := system.New("resume", func(c *system.Context) error {
		system.On(c, func(system.Computation) { c.Fail(scene.StageOf(c).PopScene()) }, system.Every(10))
		return nil
	})
	return game.New(game.Seed(seed), game.Scenes(level("day", "night"), level("night", "day"), scene.New("paused", scene.Systems(resume))))
}

// onTick returns a system that calls f in every tick.
func onTick(f func(c *system.Context, tick uint64)) system.System {
	return system.New("on tick", func(c *system.Context) error {
		system.On(c, func(e system.Computation) { f(c, e.Tick) })
		return nil
	})
}
