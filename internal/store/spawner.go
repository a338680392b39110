package store

import (
	"reflect"
	"slices"
	"unsafe"
)

// Spawner makes entities from the values of one bundle or component type.
type Spawner struct {
	home   *Home
	size   uintptr
	fields []field
	table  *Table
	// offsets says where in a value each of the table's columns comes from.
	// It is nil if the type has a name, a parent or a UUID, which need parsing.
	offsets []uintptr
}

// NewSpawner checks a type once, for many entities.
func (h *Home) NewSpawner(t reflect.Type) (*Spawner, error) {
	w := h.world
	if !h.open() {
		return nil, h.whyClosed()
	}
	s := &Spawner{home: h, size: t.Size(), fields: w.KindOf(t).parts()}
	d := draft{table: h.base}
	if _, err := w.parseFields(&d, nil, s.fields, reflect.New(t).UnsafePointer()); err != nil {
		return nil, h.refuse(err)
	}
	s.table = d.table
	if slices.ContainsFunc(s.fields, func(f field) bool { return f.kind.class != component }) {
		return s, nil
	}
	s.offsets = []uintptr{}
	for _, k := range s.table.components {
		offset := uintptr(0)
		for _, f := range s.fields {
			if f.kind == k {
				offset = f.offset
			}
		}
		if k.size > 0 {
			s.offsets = append(s.offsets, offset)
		}
	}
	return s, nil
}

// Spawn makes one entity from the value at src.
func (s *Spawner) Spawn(src unsafe.Pointer) (ID, error) {
	w := s.home.world
	if s.offsets == nil || s.table.dropped || !s.home.open() {
		var id [1]ID
		err := s.SpawnAll(id[:], src)
		return id[0], err
	}
	id, p, row := w.create(s.table)
	for i, offset := range s.offsets {
		if c := &p.columns[i]; !c.kind.derived {
			c.take(c.at(row), unsafe.Add(src, offset))
		}
	}
	w.Done()
	return id, nil
}

// SpawnAll makes an entity from each of the values at src, or none, and stores their IDs.
func (s *Spawner) SpawnAll(ids []ID, src unsafe.Pointer) error {
	w := s.home.world
	if !s.home.open() {
		return s.home.whyClosed()
	}
	if s.offsets == nil {
		return s.spawnParsed(ids, src)
	}
	s.table = w.revive(s.table)
	w.records = slices.Grow(w.records, max(0, len(ids)-(len(w.records)-1-w.count)))
	for done := 0; done < len(ids); {
		p, first := w.room(s.table)
		run := ids[done:min(len(ids), done+len(p.ids)-int(first))]
		for i := range run {
			run[i] = w.issue(p.loc(first) + uint32(i))
		}
		w.seatAll(p, first, run)
		w.grow(s.table, p, first, len(run))
		for i, offset := range s.offsets {
			if c := &p.columns[i]; !c.kind.derived {
				c.gather(c.at(first), unsafe.Add(src, uintptr(done)*s.size+offset), s.size, len(run))
			}
		}
		done += len(run)
	}
	w.Done()
	return nil
}

func (s *Spawner) spawnParsed(ids []ID, src unsafe.Pointer) error {
	w := s.home.world
	var buffer [8]part
	parse := func(i int) (draft, []part) {
		d := draft{table: s.home.base}
		parts, _ := w.parseFields(&d, buffer[:0], s.fields, unsafe.Add(src, uintptr(i)*s.size)) // NewSpawner checked the type
		return d, parts
	}
	claims := Claims{}
	for i := range ids {
		d, _ := parse(i)
		if err := w.vet(&d.options, claims); err != nil {
			return s.home.refuse(err)
		}
	}
	for i := range ids {
		d, parts := parse(i)
		ids[i] = w.make(&d, parts)
	}
	w.Done()
	return nil
}
