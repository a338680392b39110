package catalog

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Sample is a prefab as it comes out when it is spawned.
type Sample struct {
	Root     []any // the root's components
	Entities int
}

// Sandbox is a world in which prefabs are tried out. The zero value is ready.
type Sandbox struct{ world *entity.World }

// Try spawns a prefab, and removes it again.
func (s *Sandbox) Try(p *factories.Prefab) (Sample, error) {
	if s.world == nil {
		s.world = (*entity.World)(ecs.New(new(dispatch.Dispatcher), 0))
	}
	w := (*ecs.World)(s.world)
	id, err := p.Spawn((*entity.Home)(w.Scenes().Game()))
	if err != nil {
		return Sample{}, err
	}
	return Sample{s.world.Components(id), s.world.Len()}, w.RemoveEntity(id)
}
