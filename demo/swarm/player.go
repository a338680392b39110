package swarm

import (
	"iter"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// Player is the component of a lantern's keeper. A keeper lasts for the night, even if its player leaves.
type Player struct {
	Number                   int     // as package input counts players
	Health, MaxHealth        float32 // a keeper with no health has fallen: it can walk, and do nothing else
	Speed                    float32
	Reach                    float32 // how far off loot is drawn in
	Might                    float32 // multiplies the damage of every shot
	Level, Experience, Kills int
	Choosing, Paused         bool // which menu its player has open
	SafeUntil                int  // the run's tick until which nothing bites it
	RevivesAt                int  // the run's tick at which it stands again; 0 while it stands
}

// needed returns the experience that the next level takes.
func (p Player) needed() int { return 2 + p.Level*(p.Level+4)/2 }

func (p Player) standing() bool { return p.Health > 0 }

// playerOf returns a copy of a keeper's component, or the zero value for any other ID.
func playerOf(c *system.Context, keeper entity.ID) Player {
	player, _ := entity.Value[Player](c.World().Simulation(), keeper)
	return player
}

// keepers yields each keeper with its component, in the order of the players.
func keepers(c *system.Context) iter.Seq2[entity.ID, *Player] {
	return func(yield func(entity.ID, *Player) bool) {
		for _, id := range runOf(c).Keepers {
			if id != 0 && !yield(id, entity.Get[Player](c.World(), id)) {
				return
			}
		}
	}
}

// walking moves each keeper by its player's keys or stick, or in the direction of the player's aim.
func walking() system.System {
	return system.New("walking", func(c *system.Context) error {
		w := c.World()
		system.On(c, func(system.Computation) {
			for id, player := range keepers(c) {
				direction := input.Of(w).Player(player.Number).Vector("x", "y")
				if aim := input.Of(w).Aim(player.Number); aim != (mgl32.Vec2{}) && input.Of(w).Present(player.Number) {
					direction = fmath.Normalize2(aim)
				}
				entity.Get[motion.Velocity](w, id).Linear = fmath.Mul2(direction, player.Speed)

				clip := "idle"
				if fmath.Len2(direction) > 0 {
					clip = "walk"
				}
				entity.Get[render.Animation](w, id).Play(clip)
				if direction.X() != 0 {
					entity.Get[render.Sprite](w, id).FlipX = direction.X() < 0
				}
			}
		})
		return nil
	})
}
