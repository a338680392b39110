package catalog

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Sample describes what spawning a prefab produces.
type Sample struct {
	Root     []any // the root's components
	Entities int   // the root and all its descendants
}

// Sandbox is a scratch world, in which prefabs are spawned to check them and to see what they hold. The zero value is ready.
type Sandbox struct{ world *entity.World }

// Try spawns a prefab, describes the result, and removes it again.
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
