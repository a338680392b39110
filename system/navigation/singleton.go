package navigation

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// singleton reads a component that at most one entity of a scene may have.
type singleton[T any] struct {
	validate func(*T) error
	c        *system.Context
	cache    *system.Cache[holders[T]]
}

type holders[T any] struct {
	ID    []entity.ID
	Value []T `cache:"read"`
}

func newSingleton[T any](c *system.Context, validate func(*T) error) *singleton[T] {
	return &singleton[T]{validate, c, system.NewCache[holders[T]](c)}
}

// value returns the component, or zero and false. It fails the game if there are two, or the one is invalid.
func (s *singleton[T]) value() (value T, found bool) {
	if s.cache.Len() == 0 {
		return value, false
	}
	for batch := range s.cache.Batches() {
		for i, id := range batch.ID {
			if !s.cache.Has(id) { // the running handler has removed it
				continue
			}
			if err := s.validate(&batch.Value[i]); err != nil {
				failEntity(s.c, id, err)
			} else if found {
				failEntity(s.c, id, fmt.Errorf("%w: another entity of the scene has a %T already", ErrInvalid, value))
			} else {
				value, found = batch.Value[i], true
			}
		}
	}
	return value, found
}
