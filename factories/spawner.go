package factories

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// Spawner makes entities in one home from values of B, a bundle or a single component.
type Spawner[B any] struct{ home *entity.Home }

// NewSpawner checks B once, for every entity to come.
func NewSpawner[B any](home *entity.Home) (Spawner[B], error) {
	if home == nil {
		return Spawner[B]{}, errNoHome
	}
	if err := (*ecs.Scene)(home).CheckType(reflect.TypeFor[B]()); err != nil {
		return Spawner[B]{}, err
	}
	return Spawner[B]{home}, nil
}

// Spawn makes one entity, as [entity.Spawn] does.
func (s Spawner[B]) Spawn(value B) (entity.ID, error) {
	if s.home == nil {
		return 0, errEmpty
	}
	return (*ecs.Scene)(s.home).SpawnValue(reflect.TypeFor[B](), unsafe.Pointer(&value))
}

// SpawnAll makes an entity from each value, or none at all, and appends their IDs to ids.
func (s Spawner[B]) SpawnAll(ids []entity.ID, values []B) ([]entity.ID, error) {
	if s.home == nil {
		return ids, errEmpty
	}
	all := slices.Grow(ids, len(values))[:len(ids)+len(values)]
	if err := (*ecs.Scene)(s.home).SpawnValues(all[len(ids):], reflect.TypeFor[B](), unsafe.Pointer(unsafe.SliceData(values))); err != nil {
		return ids, err
	}
	return all, nil
}
