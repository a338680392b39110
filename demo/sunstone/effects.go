package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

// puff raises a little dust.
func (k kit) puff(c *system.Context, p mgl32.Vec2) error { return k.spawn(c, "Puff", at(p)) }

// effects gives the rules' events their sounds and their dust.
func (k kit) effects() system.System {
	return system.New("effects", func(c *system.Context) error {
		w := c.World()
		puff := func(p mgl32.Vec2) { c.Fail(k.puff(c, p)) }
		system.On(c, func(e ability.Used) {
			switch {
			case e.Entity != thePlayer(w):
			case e.Ability == "throw":
				play(c, "throw")
				entity.Get[render.Animation](w, e.Entity).Play("throw")
			case e.Ability == "drink":
				play(c, "pickup")
			default:
				play(c, "jump")
				puff(place(w, e.Entity))
			}
		})
		system.On(c, func(e collision.Landed) {
			if e.ID == thePlayer(w) && e.Velocity[1] < -200 {
				play(c, "land")
				puff(place(w, e.ID))
			}
		})
		system.On(c, func(e Hurt) { play(c, pick(e.Entity == thePlayer(w), "hurt", "hit")) })
		system.On(c, func(e Died) { puff(e.At) })
		system.On(c, func(e Revived) { puff(e.At) })
		system.On(c, func(e Collected) { play(c, pick(e.Item == Gem, "gem", "pickup")) })
		return nil
	})
}

type figures struct {
	Sprite    []render.Sprite
	Animation []render.Animation
	Velocity  []motion.Velocity `cache:"read"`
	Body      []collision.Body  `cache:"read,optional"`
	Runner    []Runner          `cache:"read,optional"`
	Health    []Health          `cache:"read,optional"`
}

// poses turns each figure the way it faces, chooses a runner's clip, and makes the wounded blink.
func poses() system.System {
	return system.New("poses", func(c *system.Context) error {
		cache := system.NewCache[figures](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i := range b.Sprite {
					sprite, v := &b.Sprite[i], b.Velocity[i].Linear
					if v[0] != 0 {
						sprite.FlipX = v[0] < 0
					}
					reeling := false
					if b.Health != nil {
						h := b.Health[i]
						reeling = h.Points == 0 || h.Safe > h.Grace-reelTicks
						sprite.Tint = pick(h.Safe/4%2 == 1, render.RGBA(255, 120, 110, 150), render.Color{})
					}
					if b.Runner != nil {
						sprite.FlipX = b.Runner[i].Facing < 0
						if a := &b.Animation[i]; a.Playing != "throw" || a.Finished {
							a.Play(b.Runner[i].clip(v, b.Body[i].OnFloor(), reeling))
						}
					}
				}
			}
		}, system.In(system.React))
		return nil
	})
}

func (r Runner) clip(v mgl32.Vec2, onFloor, reeling bool) string {
	switch {
	case reeling && r.Stunned > 0:
		return "hurt"
	case r.Sliding:
		return "slide"
	case !onFloor:
		return pick(v[1] > 0, "jump", "fall")
	}
	return pick(v[0] != 0, "run", "idle")
}
