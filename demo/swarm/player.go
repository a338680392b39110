package swarm

import (
	"errors"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// Player is the component of the lantern's keeper.
type Player struct {
	Health, MaxHealth float32
	Speed             float32
	Reach             float32 // how far off loot is drawn in
	Might             float32 // multiplies the damage of every shot
	Level, Experience int
}

// needed returns the experience that the next level takes.
func (p Player) needed() int { return 2 + p.Level*(p.Level+4)/2 }

func playerOf(c *system.Context) Player {
	player, _ := entity.Value[Player](c.World(), runOf(c).Player)
	return player
}

// walking moves the player by the keys or a stick, or towards the mouse while its button is held.
func walking() system.System {
	return system.New("walking", func(c *system.Context) error {
		w := c.World()
		system.On(c, func(system.Computation) {
			id, in := runOf(c).Player, input.Of(w)
			direction := in.Player(1).Vector("x", "y")
			if in.Player(1).Down("MouseLeft") {
				camera, _ := w.Named("camera")
				target := render.ViewOf(w, camera, resolution).ToWorld(in.Cursor)
				if way := target.Sub(positionOf(c, id)); fmath.Len2(way) > 4 {
					direction = fmath.Normalize2(way)
				}
			}
			entity.Get[motion.Velocity](w, id).Linear = fmath.Mul2(direction, playerOf(c).Speed)

			clip := "idle"
			if fmath.Len2(direction) > 0 {
				clip = "walk"
			}
			entity.Get[render.Animation](w, id).Play(clip)
			if direction.X() != 0 {
				entity.Get[render.Sprite](w, id).FlipX = direction.X() < 0
			}
		})
		return nil
	})
}

// interruptions keeps the time, and opens the one menu that a tick calls for.
func interruptions() system.System {
	return system.New("interruptions", func(c *system.Context) error {
		stage, run := scene.StageOf(c), runOf(c)
		system.On(c, func(e input.FocusChanged) { run.Pausing = run.Pausing || !e.Focused })
		system.On(c, func(system.Computation) {
			run.Ticks++
			switch player := playerOf(c); {
			case player.Health <= 0:
				c.Fail(recordScore(c))
				play(c, "sounds/swarm/dusk.wav", run.Player)
				c.Fail(stage.PushScene(over))
			case player.Experience >= player.needed():
				play(c, "sounds/swarm/level.wav", run.Player)
				c.Fail(errors.Join(stage.RestartScene(perks), stage.PushScene(perks)))
			case run.Pausing || input.Of(c.World()).Player(1).Pressed("pause"):
				c.Fail(stage.PushScene(pause))
			}
			run.Pausing = false
		})
		return nil
	})
}

func requestPause(c *system.Context) error {
	runOf(c).Pausing = true
	return nil
}
