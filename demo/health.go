package main

import (
	"iter"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Health is what hazards take away.
type Health struct{ Current, Max int }

// Hazard hurts whoever is within reach, every tick.
type Hazard struct {
	Reach  float32
	Damage int
}

// Hurt says that a hazard has done its damage.
type Hurt struct {
	Entity       entity.ID
	Who, By      string
	Amount, Left int
}

// Heal asks for an entity's health to be restored.
type Heal struct {
	Entity entity.ID
	Amount int
}

type bodies struct {
	ID     []entity.ID
	Health []Health                    `cache:"read"`
	Place  []transform.GlobalTransform `cache:"read"`
}

type hazards struct {
	ID     []entity.ID
	Hazard []Hazard                    `cache:"read"`
	Place  []transform.GlobalTransform `cache:"read"`
}

// near yields the bodies within reach of a place.
func near(cache *system.Cache[bodies], place transform.GlobalTransform, reach float32) iter.Seq[entity.ID] {
	return func(yield func(entity.ID) bool) {
		for b := range cache.Batches() {
			for i, id := range b.ID {
				if fmath.Len2(b.Place[i].Position2d().Sub(place.Position2d())) <= reach && !yield(id) {
					return
				}
			}
		}
	}
}

func healthSystem() system.System {
	return system.New("health", func(c *system.Context) error {
		w := c.World()
		hazards, bodies := system.NewCache[hazards](c), system.NewCache[bodies](c)
		system.On(c, func(system.Computation) {
			for h := range hazards.Batches() {
				for i, hazard := range h.Hazard {
					for id := range near(bodies, h.Place[i], hazard.Reach) {
						health := entity.Get[Health](w, id)
						health.Current = max(health.Current-hazard.Damage, 0)
						system.Emit(c, Hurt{Entity: id, Who: w.Name(id), By: w.Name(h.ID[i]), Amount: hazard.Damage, Left: health.Current})
					}
				}
			}
		}, system.In(system.React))
		system.On(c, func(e Heal) {
			if bodies.Has(e.Entity) {
				health := entity.Get[Health](w, e.Entity)
				health.Current = min(health.Current+e.Amount, health.Max)
			}
		})
		return nil
	})
}
