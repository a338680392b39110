package ecs

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/layout"
)

// Spawner makes entities from values of one type: a component, or a bundle (a struct of components). It keeps
// the spawnPlan for that type, which gives the archetype and the source of each column.
// It reads each value through a pointer, so unlike [Scene.Spawn] it needs no lookup and no interface.
type Spawner struct {
	world *World
	scene *Scene
	plan  *spawnPlan // for one argument of type typ
	typ   reflect.Type
}

// NewSpawner checks a type once, for many entities.
func (s *Scene) NewSpawner(t reflect.Type) (*Spawner, error) {
	spawner := &Spawner{world: s.world, scene: s, typ: t}
	if err := spawner.refreshPlan(); err != nil {
		return nil, err
	}
	return spawner, nil
}

// refreshPlan checks that the scene takes entities, and looks the plan up again,
// since the old plan's archetype may have been dropped while it was empty.
func (s *Spawner) refreshPlan() error {
	if s.scene.closed() {
		return s.scene.closedError()
	}
	s.plan = s.world.planner.extend(s.scene.emptyPlan, s.typ)
	return s.scene.spawnError(s.plan.err)
}

// Spawn makes one entity from the value at src.
func (s *Spawner) Spawn(src unsafe.Pointer) (ID, error) {
	w := s.world
	if s.plan.archetype.collected || s.scene.removed || w.readOnly() {
		if err := s.refreshPlan(); err != nil {
			return 0, err
		}
	}
	plan := s.plan
	a := plan.archetype
	var options spawnOptions
	if !plan.plain {
		if err := s.readOptions(&options, src, nil); err != nil {
			return 0, err
		}
		if options.parent != 0 {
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
		options.apply(&w.entityData, id)
	}
	w.Flush()
	return id, nil
}

// readOptions reads and checks the options in the value at src: any name, parent or UUID, and the depth of recursive components.
func (s *Spawner) readOptions(options *spawnOptions, src unsafe.Pointer, reserved ReservedUUIDs) error {
	for i := range s.plan.options {
		options.read(s.plan.options[i].info, unsafe.Add(src, s.plan.options[i].offset))
	}
	if err := options.check(s.world, reserved); err != nil {
		return s.scene.spawnError(err)
	}
	return nil
}

// SpawnAll makes an entity from each of the len(ids) values in the array at src, and stores their IDs.
// If it returns an error, it has made none. Values with no options are copied a column of a page at a time.
func (s *Spawner) SpawnAll(ids []ID, src unsafe.Pointer) error {
	if err := s.refreshPlan(); err != nil {
		return err
	}
	w, a, stride := s.world, s.plan.archetype, s.typ.Size()
	defer w.dispatcher.Leave(w.dispatcher.Enter()) // OnEnter hooks wait until all the entities exist
	if len(s.plan.options) > 0 {
		return s.spawnAllWithOptions(ids, src, stride)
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
		for i := range s.plan.columns {
			c := &s.plan.columns[i]
			c.Gather(p.columns[i].at(first), unsafe.Add(src, uintptr(done)*stride+c.offset), stride, len(run))
		}
		done += len(run)
	}
	return nil
}

// spawnAllWithOptions checks every value, and only then spawns them one by one.
func (s *Spawner) spawnAllWithOptions(ids []ID, src unsafe.Pointer, stride uintptr) (err error) {
	reserved := ReservedUUIDs{}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.readOptions(&spawnOptions{}, unsafe.Add(src, uintptr(i)*stride), reserved)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = s.Spawn(unsafe.Add(src, uintptr(i)*stride))
	}
	return err
}
