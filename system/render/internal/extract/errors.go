package extract

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Errors remembers which components cannot be drawn, such as a sprite whose image is missing.
// A component is checked only when it changes, yet every frame must skip it and report an error until it is put right.
type Errors struct {
	c           *system.Context
	byComponent map[componentRef]error
	// has reports, for each component type (by its bit), whether an entity still has it in this scene.
	has map[Components]func(entity.ID) bool
	// transformChecks has a function for each tracked type, which fails if an entity has that component and no transform.
	transformChecks []func() error
}

// componentRef is one component of one entity.
type componentRef struct {
	id        entity.ID
	component Components
}

// requireTransform has First report an entity that has a T and no transform.
func requireTransform[T any](e *Errors) {
	lacking := system.NewCache[struct {
		_ []T
		_ []transform.GlobalTransform `cache:"without"`
	}](e.c)
	e.transformChecks = append(e.transformChecks, func() error {
		if lacking.Len() == 0 {
			return nil
		}
		id := slices.Min(slices.Collect(lacking.IDs()))
		return e.Wrap(id, fmt.Errorf("%w: its %T needs a Transform2d or a Transform3d", entity.ErrMissing, *new(T)))
	})
}

// Set records why an entity's component cannot be drawn or, with a nil err, that it can.
func (e *Errors) Set(id entity.ID, component Components, err error) {
	if err != nil {
		e.byComponent[componentRef{id, component}] = err
	} else if len(e.byComponent) > 0 {
		delete(e.byComponent, componentRef{id, component})
	}
}

// Failed reports whether an entity's component cannot be drawn.
func (e *Errors) Failed(id entity.ID, component Components) bool {
	return len(e.byComponent) > 0 && e.byComponent[componentRef{id, component}] != nil
}

// First returns the error for a frame to report, or nil. Of several it picks by
// the lowest entity ID, so that the choice does not change from frame to frame.
func (e *Errors) First() error {
	for _, check := range e.transformChecks {
		if err := check(); err != nil {
			return err
		}
	}
	var first componentRef
	for ref := range e.byComponent {
		if !e.has[ref.component](ref.id) {
			delete(e.byComponent, ref)
		} else if first.id == 0 || ref.id < first.id || ref.id == first.id && ref.component < first.component {
			first = ref
		}
	}
	if first.id == 0 {
		return nil
	}
	return e.Wrap(first.id, e.byComponent[first])
}

// Wrap adds the names of the scene and of an entity to an error.
func (e *Errors) Wrap(id entity.ID, err error) error {
	return fmt.Errorf("scene %q: %s: %w", e.c.Scene(), e.c.World().Describe(id), err)
}
