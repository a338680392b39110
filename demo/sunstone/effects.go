package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
)

// puff raises a puff of dust.
func (s *services) puff(c *system.Context, p mgl32.Vec2) {
	if s.plain {
		s.spawn(c, "Puff", transformAt(p))
	} else {
		particles.Play(c, particles.Burst{Emitter: dust, At: p, Layer: dustLayer})
	}
}

// effects plays the sounds and raises the dust that go with gameplay events.
func (s *services) effects() system.System {
	return system.New("effects", func(c *system.Context) error {
		w := c.World()
		system.OnEntity(c, func(e ability.Used, _ *Player) {
			switch e.Ability {
			case "throw":
				playSound(c, "throw")
				entity.Get[render.Animation](w, e.Entity).Play("throw")
			case "drink":
				playSound(c, "pickup")
			default:
				playSound(c, "jump")
				s.puff(c, worldPosition(w, e.Entity))
			}
		})
		system.OnEntity(c, func(e collision.Landed, _ *Player) {
			if e.Velocity[1] < -200 {
				playSound(c, "land")
				s.puff(c, worldPosition(w, e.ID))
			}
		})
		system.On(c, func(e Hurt) { playSound(c, ifElse(e.Entity == playerID(w), "hurt", "hit")) })
		system.On(c, func(e Died) { s.puff(c, e.At) })
		system.On(c, func(e Revived) { s.puff(c, e.At) })
		system.On(c, func(e Collected) { playSound(c, ifElse(e.Item == Gem, "gem", "pickup")) })
		return nil
	})
}

type poseCache struct {
	Sprite    []render.Sprite
	Animation []render.Animation
	Velocity  []motion.Velocity `cache:"read"`
	Body      []collision.Body  `cache:"read,optional"`
	Runner    []Runner          `cache:"read,optional"`
	Health    []Health          `cache:"read,optional"`
}

// poses flips each sprite to face its way, chooses a runner's animation clip, and makes damaged characters blink.
func poses() system.System {
	return system.New("poses", func(c *system.Context) error {
		cache := system.NewCache[poseCache](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i := range b.Sprite {
					sprite, v := &b.Sprite[i], b.Velocity[i].Linear
					if v[0] != 0 {
						sprite.FlipX = v[0] < 0
					}
					knockedBack := false
					if b.Health != nil {
						h := b.Health[i]
						knockedBack = h.Points == 0 || h.Safe > h.Grace-knockbackTicks
						sprite.Tint = ifElse(h.Safe/4%2 == 1, render.RGBA(255, 120, 110, 150), render.Color{})
					}
					if b.Runner != nil {
						sprite.FlipX = b.Runner[i].Facing < 0
						if a := &b.Animation[i]; a.Playing != "throw" || a.Finished {
							a.Play(b.Runner[i].clip(v, b.Body[i].OnFloor(), knockedBack))
						}
					}
				}
			}
		}, system.In(system.React))
		return nil
	})
}

// clip returns the name of the animation clip for a runner with velocity v.
func (r Runner) clip(v mgl32.Vec2, onFloor, knockedBack bool) string {
	switch {
	case knockedBack && r.Stunned > 0:
		return "hurt"
	case r.Sliding:
		return "slide"
	case !onFloor:
		return ifElse(v[1] > 0, "jump", "fall")
	}
	return ifElse(v[0] != 0, "run", "idle")
}
