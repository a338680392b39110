package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
)

// Health is what [Harm] takes away, from the player and from enemies alike.
type Health struct {
	Points, Max int
	Grace       int // ticks of invulnerability after taking damage
	Safe        int // ticks of invulnerability left
}

// Harm damages whatever has [Health] and overlaps it. Collision layers decide who can overlap whom.
type Harm struct{ Damage int }

// Missile marks a projectile, which is removed by the first thing that it damages or hits.
type Missile struct{}

// Hurt says that an entity has taken damage. Who and By are entities' names, and Left is the health that remains.
type Hurt struct {
	Entity  entity.ID
	Who, By string
	Left    int
}

// Died follows the [Hurt] that takes the last health point.
type Died struct {
	Entity entity.ID
	Who    string
	At     mgl32.Vec2
}

const (
	knockbackTicks         = 14
	knockbackX, knockbackY = 90, 170
	stompBounce            = 230
)

type healthCache struct {
	ID     []entity.ID
	Health []Health
}

// harming applies contact damage after collision, and knocks back each runner that is hurt.
func harming() system.System {
	return system.New("harming", func(c *system.Context) error {
		space, cache := collision.SpaceOf(c), system.NewCache[healthCache](c)
		var touching []entity.ID // reused, to avoid allocating
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i, id := range b.ID {
					b.Health[i].Safe = max(b.Health[i].Safe-1, 0)
					touching = space.Contacts(touching[:0], id)
					for _, other := range touching {
						resolveContact(c, id, other)
					}
				}
			}
		}, system.In(system.React), system.After(collision.Name))
		system.OnEntity(c, func(e Hurt, r *Runner) {
			r.Stunned, r.Rising, r.Buffer = knockbackTicks, false, 0
			entity.Get[motion.Velocity](c.World(), e.Entity).Linear = mgl32.Vec2{-r.Facing * knockbackX, knockbackY}
		})
		return nil
	})
}

// resolveContact handles a contact between id, which has [Health], and another entity.
// If the other is harmful, id takes damage, unless it lands on an enemy from above and stomps it.
func resolveContact(c *system.Context, id, other entity.ID) {
	w := c.World()
	harm, harmful := entity.Value[Harm](w, other)
	foe, alive := entity.Value[Health](w, other)
	switch {
	case !harmful || foe.Safe > 0: // an enemy that has just been hurt is harmless
	case alive && landsOn(w, id, other):
		entity.Get[motion.Velocity](w, id).Linear[1] = stompBounce
		applyDamage(c, other, id, 1)
	case applyDamage(c, id, other, harm.Damage) && entity.Has[Missile](w, other):
		c.Fail(c.RemoveEntity(other))
	}
}

func landsOn(w *entity.World, id, other entity.ID) bool {
	v, _ := entity.Value[motion.Velocity](w, id)
	r, _ := entity.Value[Runner](w, id)
	return r.Stunned == 0 && v.Linear[1] < 0 && worldPosition(w, id)[1] > worldPosition(w, other)[1]
}

// applyDamage takes health from id, and reports whether it did. Invulnerability does not stop damage
// that would kill from full health, and nothing is damaged while the player goes through a door.
func applyDamage(c *system.Context, id, by entity.ID, damage int) bool {
	w := c.World()
	h := entity.Get[Health](w, id)
	if h == nil || h.Points == 0 || h.Safe > 0 && damage < h.Max || fadingOut(c) {
		return false
	}
	h.Points, h.Safe = max(h.Points-damage, 0), h.Grace
	system.Emit(c, Hurt{id, w.Name(id), w.Name(by), h.Points})
	if h.Points == 0 {
		system.Emit(c, Died{id, w.Name(id), worldPosition(w, id)})
	}
	return true
}
