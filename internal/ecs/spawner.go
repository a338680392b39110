package ecs

import (
	"reflect"
	"slices"
	"unsafe"
)

// Spawner makes entities from the values of one bundle or component type.
type Spawner struct {
	world *World
	home  *Home
	form  *form
	typ   reflect.Type
}

// NewSpawner checks a type once, for many entities.
func (h *Home) NewSpawner(t reflect.Type) (*Spawner, error) {
	s := &Spawner{world: h.world, home: h, typ: t}
	if err := s.renew(); err != nil {
		return nil, err
	}
	return s, nil
}

// renew finds the form, whose table is another after the first has been dropped.
func (s *Spawner) renew() error {
	if s.home.closed() {
		return s.home.whyClosed()
	}
	if s.form = s.world.extend(s.home.forms, s.typ); s.form.err != nil {
		return s.home.refuse(s.form.err)
	}
	return nil
}

// Spawn makes one entity from the value at src.
func (s *Spawner) Spawn(src unsafe.Pointer) (ID, error) {
	w, f := s.world, s.form
	if f.table.dropped || s.home.removed || w.frozen() {
		if err := s.renew(); err != nil {
			return 0, err
		}
		f = s.form
	}
	if len(f.options) > 0 {
		return s.spawnWithOptions(src)
	}
	id, p, row := w.create(f.table)
	f.fill(p, row, src)
	w.Flush()
	return id, nil
}

// fill writes a row from the form's one value.
func (f *form) fill(p *Page, row uint32, value unsafe.Pointer) {
	columns := p.columns[:len(f.columns)]
	for i := range f.columns {
		if s := &f.columns[i]; s.quick {
			moveWords(s.row(columns[i].base, row), unsafe.Add(value, s.offset), s.size)
		}
	}
	for i := 0; len(p.others) > 0 && i < len(f.columns); i++ { // apart, so that the first loop makes no call
		if s := &f.columns[i]; !s.quick {
			s.take(s.row(columns[i].base, row), unsafe.Add(value, s.offset))
		}
	}
}

func (s *Spawner) vet(o *options, src unsafe.Pointer, claims ReservedUUIDs) error {
	for i := range s.form.options {
		o.read(s.form.options[i].kind, unsafe.Add(src, s.form.options[i].offset))
	}
	if err := s.world.vet(o, claims); err != nil {
		return s.home.refuse(err)
	}
	return nil
}

func (s *Spawner) spawnWithOptions(src unsafe.Pointer) (ID, error) {
	w, t := s.world, s.form.table
	var o options
	if err := s.vet(&o, src, nil); err != nil {
		return 0, err
	}
	if o.parent != 0 {
		t = w.linkedTable(t, o.parent)
	}
	id, p, row := w.create(t)
	s.form.fill(p, row, src)
	w.introduce(id, &o)
	w.Flush()
	return id, nil
}

// SpawnAll makes an entity from each of the values at src, or none, and stores their IDs.
func (s *Spawner) SpawnAll(ids []ID, src unsafe.Pointer) error {
	if err := s.renew(); err != nil {
		return err
	}
	w, t, size := s.world, s.form.table, s.typ.Size()
	defer w.hub.Leave(w.hub.Enter()) // hooks wait for them all
	if len(s.form.options) > 0 {
		return s.spawnAllWithOptions(ids, src, size)
	}
	w.records = slices.Grow(w.records, max(0, len(ids)-(len(w.records)-1-w.count)))
	for done := 0; done < len(ids); {
		if t.full() {
			w.advance(t)
		}
		p, first := t.end()
		run := p.ids[first:min(len(p.ids), int(first)+len(ids)-done)]
		w.issueAll(run, p.loc(first))
		copy(ids[done:], run)
		p.arrived, t.arrived = w.hub.Epoch, w.hub.Epoch
		t.n += len(run)
		w.hide(t, len(run))
		if t.tracked {
			w.track(p, first, len(run))
		}
		for i := range s.form.columns {
			c := &s.form.columns[i]
			c.gather(c.row(p.columns[i].base, first), unsafe.Add(src, uintptr(done)*size+c.offset), size, len(run))
		}
		done += len(run)
	}
	return nil
}

func (s *Spawner) spawnAllWithOptions(ids []ID, src unsafe.Pointer, size uintptr) (err error) {
	claims := ReservedUUIDs{}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = s.vet(&options{}, unsafe.Add(src, uintptr(i)*size), claims)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = s.spawnWithOptions(unsafe.Add(src, uintptr(i)*size))
	}
	return err
}
