// Package user stands for a game's own code, which imports only public packages.
package user

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

type Health struct{ Points, Limit int }

// Pose has arrays, so the compiler keeps it in memory and not in registers.
type Pose struct{ Position, Rotation, Scale [2]float32 }

type Targets struct{ ID []entity.ID }

func Value(w *entity.World, id entity.ID) int {
	if h, ok := entity.Value[Health](w, id); ok {
		return h.Points
	}
	return -1
}

func LargeValue(w *entity.World, id entity.ID) float32 {
	if p, ok := entity.Value[Pose](w, id); ok {
		return p.Position[0]
	}
	return -1
}

func Has(w *entity.World, a entity.Access[Pose], id entity.ID) bool {
	return entity.Has[Health](w, id) && a.Has(id)
}

func Get(w *entity.World, id entity.ID) { entity.Get[Health](w, id).Points++ }

func Access(a entity.Access[Health], id entity.ID) {
	if h, ok := a.Value(id); ok {
		a.Get(id).Points = h.Limit
	}
}

func Events(c *system.Context) {
	eventbus.Publish(c.Bus(), Health{})
	system.Emit(c, Health{})
}

// Heal has its look-ups where most games do: in a loop over a cache, in a handler, in a Setup function.
func Heal() system.System {
	return system.New("heal", func(c *system.Context) error {
		targets := system.NewCache[Targets](c)
		system.On(c, func(system.Computation) {
			for batch := range targets.Batches() {
				for _, id := range batch.ID {
					if h, ok := entity.Value[Health](c.World(), id); ok {
						entity.Get[Health](c.World(), id).Points = h.Limit
					}
				}
			}
		})
		return nil
	})
}
