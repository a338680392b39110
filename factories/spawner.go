package factories

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// Spawner makes entities in one home from values of B, a bundle or a single component.
type Spawner[B any] struct{ spawner *ecs.Spawner }

// NewSpawner checks B once, for every entity to come.
func NewSpawner[B any](home *entity.Home) (Spawner[B], error) {
	if home == nil {
		return Spawner[B]{}, errNoHome
	}
	s, err := (*ecs.Scene)(home).NewSpawner(reflect.TypeFor[B]())
	return Spawner[B]{s}, err
}

// Spawn makes one entity.
func (s Spawner[B]) Spawn(value B) (entity.ID, error) {
	if s.spawner == nil {
		return 0, errEmpty
	}
	return s.spawner.Spawn(unsafe.Pointer(&value))
}

// SpawnAll makes an entity from each value, or none at all, and appends their IDs to ids.
func (s Spawner[B]) SpawnAll(ids []entity.ID, values []B) ([]entity.ID, error) {
	if s.spawner == nil {
		return ids, errEmpty
	}
	all := slices.Grow(ids, len(values))[:len(ids)+len(values)]
	if err := s.spawner.SpawnAll(all[len(ids):], unsafe.Pointer(unsafe.SliceData(values))); err != nil {
		return ids, err
	}
	return all, nil
}
