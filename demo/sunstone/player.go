package sunstone

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

// Player marks the hero. The entity belongs to the game rather than to a scene, so it keeps its health and inventory from level to level.
type Player struct {
	Arrival string     // the name of the spot at which to appear in the next level, while on the way there
	Haven   mgl32.Vec2 // the respawn point: the last shrine or door
	Dying   int        // ticks until the respawn, or 0 while alive
}

// hero is what the rules for the player ask for.
type hero struct {
	Player *Player
	Runner *Runner
	Health *Health
}

// The names of the two entities that move between levels.
const (
	playerName = "player"
	foxName    = "fox"
)

// playerID returns the hero, or zero before the first game.
func playerID(w *entity.World) entity.ID {
	id, _ := w.Named(playerName)
	return id
}

func foxID(w *entity.World) entity.ID {
	id, _ := w.Named(foxName)
	return id
}

// newGame restarts the levels, spawns a new player and fox, and fades to the desert.
func (s *services) newGame(c *system.Context) error {
	if fadingOut(c) { // a second click
		return nil
	}
	s.ownsSlot = false
	for _, name := range []string{playerName, foxName} {
		if old, found := c.World().Named(name); found {
			c.Fail(c.RemoveEntity(old))
		}
	}
	stage := scene.StageOf(c)
	player := c.Must(s.prefabs.Spawn(stage.GameHome(), "Player", entity.Name(playerName), Player{Arrival: "start"}))
	fox := c.Must(s.prefabs.Spawn(stage.GameHome(), "Fox", entity.Name(foxName), Follower{Leader: player}))
	return errors.Join(
		stage.RestartScene(desert), stage.RestartScene(tomb), stage.RestartScene(ending),
		stage.Enter(desert, player), stage.Enter(desert, fox), fadeTo(c, desert))
}

// Revived says that the player has come back after dying.
type Revived struct{ At mgl32.Vec2 }

const dyingTicks = 45

// dying removes the enemies that die, and respawns the player at Player.Haven with nothing lost.
func dying() system.System {
	return system.New("dying", func(c *system.Context) error {
		w := c.World()
		system.OnEntity(c, func(_ Died, h hero) { h.Player.Dying, h.Runner.Stunned = dyingTicks, dyingTicks })
		system.OnEntity(c, func(e Died, _ enemy) { c.Fail(c.RemoveEntity(e.Entity)) })
		system.On(c, func(system.Computation) {
			id := playerID(w)
			p := entity.Get[Player](w, id)
			if p == nil || p.Dying == 0 {
				return
			}
			if p.Dying--; p.Dying == 0 {
				health := entity.Get[Health](w, id)
				health.Points, health.Safe = health.Max, health.Grace
				c.Fail(teleport(w, id, p.Haven))
				system.Emit(c, Revived{p.Haven})
			}
		})
		return nil
	})
}

// teleport puts a body somewhere, at rest.
func teleport(w *entity.World, id entity.ID, p mgl32.Vec2) error {
	return errors.Join(render.Teleport(w, id, p), entity.Set(w, id, motion.Velocity{}))
}

// Shrine is a checkpoint. Touching it heals the player, and makes it their respawn point.
type Shrine struct{}

// shrines handles the player's touching a [Shrine], and lights only that one.
func shrines() system.System {
	return system.New("shrines", func(c *system.Context) error {
		w, all := c.World(), system.NewCache[struct{ _ []Shrine }](c)
		collision.OnEntered(c, func(e collision.Entered, _ *Shrine, h hero) {
			if h.Player.Dying > 0 {
				return
			}
			if here := worldPosition(w, e.ID); h.Player.Haven != here || h.Health.Points < h.Health.Max {
				h.Player.Haven, h.Health.Points = here, h.Health.Max
				playSound(c, "save")
			}
			for id := range all.IDs() {
				entity.Get[render.Animation](w, id).Play("dark")
			}
			entity.Get[render.Animation](w, e.ID).Play("lit")
		})
		return nil
	})
}
