package scene

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/entity"
)

// Query finds the entities that have a T, and returns their IDs and deep copies of their values, sorted by [entity.ID.Index].
// If T is a bundle, they must have all its components, and any name, parent or UUID in it is filled in too.
// With sceneIDs, they must also be entered or registered in one of those scenes, active or not.
//
// It changes no state, and looks at every entity, so it suits tests and tools. A system loops over a cache.
func Query[T any](s *Stage, sceneIDs ...string) (ids []entity.ID, values []T, err error) {
	reader, err := s.runtime().World.NewValueReader(reflect.TypeFor[T]())
	if err == nil {
		ids, err = s.scenes().Members(sceneIDs...)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("querying %v: %w", reflect.TypeFor[T](), err)
	}
	if ids = slices.DeleteFunc(ids, func(id entity.ID) bool { return !reader.Fits(id) }); len(ids) == 0 {
		return nil, nil, nil
	}
	values = make([]T, len(ids))
	for i, id := range ids {
		reader.Read(id, unsafe.Pointer(&values[i]))
	}
	return ids, values, nil
}
