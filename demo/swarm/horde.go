package swarm

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Enemy is the component of anything that bites.
type Enemy struct {
	Health, Bite float32
	Blood        render.Color
}

// Burrow marks a place where enemies come out.
type Burrow struct{}

// Wave is a component that sends enemies after its entity's parent, at each ring of the entity's alarm.
// So every keeper brings waves of its own, except while it has fallen.
type Wave struct {
	Enemy  string  // a prefab
	From   float32 // the second at which it starts
	Count  float32
	Growth float32 // added to the count each second after that
	Limit  int     // it does not bring the scene's enemies above this number
}

// Enemies come from a burrow between these distances from their prey: out of sight, but soon here.
const nearestBurrow, furthestBurrow = 280, 560

// toughAfter is the second from which enemies gain health, with the square of the time, so that every night ends.
const toughAfter = 120

func (r rules) waves() system.System {
	return system.New("waves", func(c *system.Context) error {
		w := c.World()
		burrows, enemies := system.NewCache[struct{ _ []Burrow }](c), system.NewCache[struct{ _ []Enemy }](c)
		system.OnEntity(c, func(e ability.Rang, wave *Wave) {
			seconds, prey := float32(c.Ticks())/60, w.Parent(e.Entity)
			open := slices.DeleteFunc(slices.Collect(burrows.IDs()), func(id entity.ID) bool {
				distance := fmath.Len2(positionOf(c, id).Sub(positionOf(c, prey)))
				return distance < nearestBurrow || distance > furthestBurrow
			})
			if seconds < wave.From || len(open) == 0 || playerOf(c, prey).RevivesAt > 0 {
				return
			}
			burrow := positionOf(c, open[c.Rand().IntN(len(open))])
			count := int(wave.Count + float32(wave.Growth*(seconds-wave.From)))
			for range min(count, wave.Limit-enemies.Len()) {
				scatter := transform.Degrees(360 * c.Rand().Float32()).Apply(mgl32.Vec2{28 * c.Rand().Float32(), 0})
				id := r.spawn(c, wave.Enemy, transform.Transform2d{Position: burrow.Add(scatter)})
				agent := entity.Get[navigation.Agent](w, id)
				agent.Follow = prey
				agent.Speed *= fmath.Lerp(0.85, 1.15, c.Rand().Float32())
				entity.Get[Enemy](w, id).Health *= max(1, seconds*seconds/(toughAfter*toughAfter))
			}
		})
		return nil
	})
}

// retarget shares the enemies that chase a fallen keeper among the standing keepers.
func retarget(c *system.Context, enemies iter.Seq[entity.ID], standing []entity.ID) {
	for i, id := range slices.Collect(enemies) {
		if agent := entity.Get[navigation.Agent](c.World(), id); playerOf(c, agent.Follow).RevivesAt > 0 {
			agent.Follow = standing[i%len(standing)]
		}
	}
}
