package ecs

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// This file spawns entities from values of one known type: a component, or a bundle (a struct of components).
// It reads each value through a pointer, so unlike [Scene.Spawn] it makes its caller allocate nothing.

// SpawnValue makes one entity from the value of type t at src. If it returns an error, it has made none.
func (s *Scene) SpawnValue(t reflect.Type, src unsafe.Pointer) (ID, error) {
	w, plan := s.world, s.emptyPlan.cached(ptrmap.TypeKey(t))
	a := plan.archetype
	var options spawnOptions
	if !plan.plain || s.closed() {
		var err error
		if plan, err = s.planFor(t); err != nil {
			return 0, err
		}
		if err = s.readOptions(&options, plan, src, nil); err != nil {
			return 0, err
		}
		if a = plan.archetype; options.parent != 0 {
			a = w.linkedArchetype(a, options.parent)
		}
	}
	id, p, row := w.newRow(a)
	copyFromValue[layout.Piece16](p.strips16, row, plan.pieces16, src)
	copyFromValue[layout.Piece4](p.strips4, row, plan.pieces4, src)
	for i := range plan.slowColumns {
		c := &plan.slowColumns[i]
		c.Clone(p.slowColumns[i].at(row), unsafe.Add(src, c.offset))
	}
	if !plan.plain {
		options.apply(w, id)
	}
	w.Flush()
	return id, nil
}

// CheckType returns the error that [Scene.SpawnValue] would for every value of type t.
func (s *Scene) CheckType(t reflect.Type) error {
	_, err := s.planFor(t)
	return err
}

// planFor checks that the scene takes entities, and returns the plan for one argument of type t.
func (s *Scene) planFor(t reflect.Type) (*spawnPlan, error) {
	if s.closed() {
		return nil, s.closedError()
	}
	plan := s.emptyPlan.cached(ptrmap.TypeKey(t))
	if plan == &noPlan {
		plan = s.world.planner.extend(s.emptyPlan, t)
	}
	if plan.err != nil {
		return nil, s.spawnError(plan.err)
	}
	return plan, nil
}

// readOptions reads and checks the options in the value at src: any name, parent or UUID, and the depth of recursive components.
func (s *Scene) readOptions(options *spawnOptions, plan *spawnPlan, src unsafe.Pointer, reserved ReservedUUIDs) error {
	for i := range plan.options {
		options.read(plan.options[i].info, unsafe.Add(src, plan.options[i].offset))
	}
	if err := options.check(s.world, reserved); err != nil {
		return s.spawnError(err)
	}
	return nil
}

// SpawnValues makes an entity from each of the len(ids) values of type t in the array at src, and stores their IDs.
// If it returns an error, it has made none. Values with no options are copied a column of a page at a time.
func (s *Scene) SpawnValues(ids []ID, t reflect.Type, src unsafe.Pointer) error {
	plan, err := s.planFor(t)
	if err != nil {
		return err
	}
	w, a, stride := s.world, plan.archetype, t.Size()
	defer w.dispatcher.Leave(w.dispatcher.Enter()) // OnEnter hooks wait until all the entities exist
	if len(plan.options) > 0 {
		return s.spawnValuesWithOptions(ids, t, plan, src)
	}
	w.entities.Reserve(len(ids))
	for done := 0; done < len(ids); {
		if a.tailIsFull() {
			w.storage.nextPage(a)
		}
		p, first := a.end()
		run := p.ids[first:min(len(p.ids), int(first)+len(ids)-done)]
		w.entities.IssueAll(run, p.loc(first))
		copy(ids[done:], run)
		p.arrivedAt, a.arrivedAt = w.dispatcher.Epoch, w.dispatcher.Epoch
		a.rows += len(run)
		w.commands.hide(a, len(run))
		if a.tracksDirty {
			w.storage.initDirtyRows(p, first, len(run))
		}
		for i := range plan.columns {
			c := &plan.columns[i]
			c.Gather(p.columns[i].at(first), unsafe.Add(src, uintptr(done)*stride+c.offset), stride, len(run))
		}
		done += len(run)
	}
	return nil
}

// spawnValuesWithOptions checks every value, and only then spawns them one by one.
func (s *Scene) spawnValuesWithOptions(ids []ID, t reflect.Type, plan *spawnPlan, src unsafe.Pointer) (err error) {
	reserved := ReservedUUIDs{}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.readOptions(&spawnOptions{}, plan, unsafe.Add(src, uintptr(i)*t.Size()), reserved)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = s.SpawnValue(t, unsafe.Add(src, uintptr(i)*t.Size()))
	}
	return err
}
