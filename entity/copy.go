package entity

import (
	"fmt"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Copy returns a deep copy of v, as a world makes of a component. It is for
// values that a system takes into a resource or its state. A type that
// snapshots could not copy is refused with [ErrComponent].
func Copy[T any](v T) (T, error) {
	t := schema.For[T]()
	if t.Err != nil {
		return v, fmt.Errorf("%w: %w", ErrComponent, t.Err)
	}
	if !t.Deep {
		return v, nil
	}
	clone := v // a second variable, so that v does not escape to the heap when the type needs no deep copy
	if err := t.TryDeepCopyInPlace(unsafe.Pointer(&clone)); err != nil {
		return v, fmt.Errorf("%w: %w", ErrComponent, err)
	}
	return clone, nil
}
