package extract

import (
	"fmt"
	"math/bits"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Errors remembers which components cannot be drawn, such as a sprite whose image is missing.
// A component is checked only when it changes, yet every frame must skip it and report an error until it is put right.
type Errors struct {
	c           *system.Context
	byComponent map[componentRef]error
	trackers    *[]*Tracker // the extractor's
}

// componentRef is one component of one entity.
type componentRef struct {
	id  entity.ID
	bit TypeSet
}

// Set records why an entity's component cannot be drawn or, with a nil err, that it can.
func (e *Errors) Set(id entity.ID, bit TypeSet, err error) {
	if err != nil {
		e.byComponent[componentRef{id, bit}] = err
	} else if len(e.byComponent) > 0 {
		delete(e.byComponent, componentRef{id, bit})
	}
}

// Failed reports whether an entity's component cannot be drawn.
func (e *Errors) Failed(id entity.ID, bit TypeSet) bool {
	return len(e.byComponent) > 0 && e.byComponent[componentRef{id, bit}] != nil
}

// First returns the error for a frame to report, or nil. Of several it picks by
// the lowest entity ID, so that the choice does not change from frame to frame.
func (e *Errors) First() error {
	for _, t := range *e.trackers {
		if id, err := t.missingTransform(); err != nil {
			return e.Wrap(id, err)
		}
	}
	var first componentRef
	for ref := range e.byComponent {
		if !(*e.trackers)[bits.TrailingZeros64(uint64(ref.bit))].has(ref.id) {
			delete(e.byComponent, ref)
		} else if first.id == 0 || ref.id < first.id || ref.id == first.id && ref.bit < first.bit {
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
