package ecs

import (
	"fmt"
	"unsafe"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// spawnOptions holds what a spawn must check by value, since the types in its spawnPlan do not settle it:
// the name, parent and UUID among the arguments, and the depth of recursive components.
// A zero name, parent or UUID counts as absent, so that a bundle can leave such a field unset.
type spawnOptions struct {
	name   string
	parent ID
	// simulatedParent takes the place of parent, once checked, if this is a local world and the parent is in the simulation.
	simulatedParent ID
	uuid            uuid.UUID
	err             error // a recursive component is nested too deeply
}

// ReservedUUIDs holds the UUIDs of entities that have been checked but not yet spawned,
// so that a spawn of many entities can refuse a repeated UUID before it makes any.
type ReservedUUIDs map[uuid.UUID]struct{}

// read records a name, parent or UUID, or checks the depth of a recursive component. A later value replaces an earlier one.
func (o *spawnOptions) read(c *ComponentInfo, value unsafe.Pointer) {
	switch c.class {
	case className:
		replaceUnlessZero(&o.name, *(*string)(value))
	case classParent:
		replaceUnlessZero(&o.parent, *(*ID)(value))
	case classUUID:
		replaceUnlessZero(&o.uuid, *(*uuid.UUID)(value))
	default:
		if o.err == nil && c.Schema.MayBeTooDeep(value) { // inlined, which saves a call in the usual case
			o.err = c.checkDepth(value)
		}
	}
}

func replaceUnlessZero[T comparable](option *T, value T) {
	if value != *new(T) {
		*option = value
	}
}

// readAll reads the options among the arguments of a request, given the plan for them.
func (o *spawnOptions) readAll(plan *spawnPlan, r *SpawnRequest) {
	for i := range plan.options {
		s := &plan.options[i]
		o.read(s.info, s.addressIn(r.argument(s.argument)))
	}
}

// check returns an error if a world cannot spawn an entity with the options.
// It adds the UUID to reserved, unless that is nil.
func (o *spawnOptions) check(w *World, reserved ReservedUUIDs) error {
	if o.parent != 0 && w.isSimulated(o.parent) {
		o.parent, o.simulatedParent = 0, o.parent
	}
	switch {
	case o.err != nil:
		return o.err
	case o.parent != 0 && (!w.entities.Alive(o.parent) || w.remover.isAnnouncing(o.parent)):
		return deadParentError(o.parent)
	case o.uuid == uuid.Nil:
		return nil
	}
	if holder, taken := w.names.Find(o.uuid); taken {
		return fmt.Errorf("%w: %v belongs to %s", entity.ErrUUID, o.uuid, w.names.Describe(holder))
	}
	if _, taken := reserved[o.uuid]; taken {
		return fmt.Errorf("%w: %v is given twice", entity.ErrUUID, o.uuid)
	}
	if reserved != nil {
		reserved[o.uuid] = struct{}{}
	}
	return nil
}

// apply gives a new entity its parent, name and UUID.
func (o *spawnOptions) apply(w *World, id ID) {
	if o.simulatedParent != 0 {
		w.queueAdoption(id, o.simulatedParent)
	}
	if o.parent != 0 {
		w.hierarchy.Attach(entity.IndexOf(id), entity.IndexOf(o.parent))
	}
	if o.name != "" {
		w.names.SetName(id, o.name)
	}
	if o.uuid != uuid.Nil {
		w.names.SetUUID(id, o.uuid)
	}
}

// NameAmong returns the name that some components would give a new entity. In a parallel loop it returns "".
func (s *Scene) NameAmong(components []any) string {
	var o spawnOptions
	if w := s.world; !w.dispatcher.Parallel() {
		o.readAll(w.planner.extendAll(w.scenes.game.emptyPlan, components), &SpawnRequest{Components: components})
	}
	return o.name
}
