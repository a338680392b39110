package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Read returns the address of an entity's component, or nil. It calls nothing, so it needs no frame.
func (w *World) Read(k *ComponentInfo, id ID) unsafe.Pointer {
	if !w.Alive(id) {
		return nil
	}
	loc := w.records[entity.IndexOf(id)].loc
	if value := k.At(loc); value != nil || loc&pendingBit == 0 { // no page has a pending entity's number
		return value
	}
	p := &w.pending[loc&^pendingBit]
	if !p.table.has(k) {
		return nil
	}
	if value := w.added(p, k); value != nil {
		return value
	}
	return k.At(p.loc)
}

// ReadType is Read for a type. It adds no kind, so any number of goroutines may call it at once.
func (w *World) ReadType(t reflect.Type, id ID) unsafe.Pointer {
	if k := w.kinds.Get(ptrmap.TypeKey(t)); k != nil {
		return w.Read(k, id)
	}
	return nil
}

// Write is Read that counts as a write.
func (w *World) Write(k *ComponentInfo, id ID) unsafe.Pointer {
	p := w.Read(k, id)
	if !w.hub.RefuseParallel() && p != nil {
		w.written(k, w.rowOf(id))
		if w.audit.on {
			w.audit.lendPointer(w, k, id)
		}
	}
	return p
}

// written records a write to whatever the row holds of k.
func (w *World) written(k *ComponentInfo, loc uint32) {
	page := loc >> RowBits
	if k.Column(page) == nil {
		return
	}
	if k.Observed() {
		w.StampRow(k, loc)
	} else {
		w.StampPage(k, page)
	}
	if k.watch != 0 && w.pages[page].marks != nil {
		w.markRow(w.pages[page], loc&rowMask, k.watch)
	}
}

// Set adds or replaces a component with a copy of the value at src.
func (w *World) Set(k *ComponentInfo, id ID, src unsafe.Pointer) error {
	if k.err != nil {
		return w.Errorf(id, "%w", k.err)
	}
	if !w.Alive(id) || w.hub.Parallel() {
		return w.cannotSet(k, id)
	}
	if k.traced && k.typ.Recursive {
		if err := k.takeable(src); err != nil {
			return w.Errorf(id, "%w", err)
		}
	}
	if w.audit.on {
		w.audit.lendToSet(w, k, id)
	}
	from := w.tableOf(id)
	to := from.edges.Get(ptrmap.Key(k))
	if to == nil {
		to = w.with(from, k)
	}
	switch {
	case to == from:
		k.take(w.Write(k, id), src)
		return nil
	case to == nil:
		return w.Errorf(id, "%w", k.conflict())
	case w.rendering:
		return w.cannotSet(k, id)
	case w.hub.Depth() > 0:
		k.take(w.addLater(id, to, k), src)
	default:
		w.move(id, to)
		k.take(k.At(w.Loc(entity.IndexOf(id))), src)
		w.Flush()
	}
	return nil
}

func (w *World) cannotSet(k *ComponentInfo, id ID) error {
	return fmt.Errorf("setting %s: %w", k.name, w.whyNot(id))
}

// RemoveComponent removes a component.
func (w *World) RemoveComponent(k *ComponentInfo, id ID) error {
	switch {
	case k.err != nil:
		return w.Errorf(id, "%w", k.err)
	case !w.editable(id):
		return fmt.Errorf("removing %s: %w", k.name, w.whyNot(id))
	}
	from := w.tableOf(id)
	to := from.edges.Get(ptrmap.Key(&k.key))
	if to == nil {
		if !from.has(k) {
			return w.Errorf(id, "%w %s", ErrMissing, k.name)
		}
		to = w.edited(from, func(o *ComponentInfo) bool { return o == k || o == k.implies })
		from.edges.Put(ptrmap.Key(&k.key), to)
	}
	w.retable(id, to)
	w.Flush()
	return nil
}

// RemoveType is Unset for a type known only at run time.
func (w *World) RemoveType(id ID, t reflect.Type) error {
	return w.RemoveComponent(w.InfoOf(t), id)
}

// Insert sets several components, or none of them.
func (w *World) Insert(id ID, components []any) error {
	if !w.Alive(id) || w.hub.Parallel() {
		return w.whyNot(id)
	}
	f := w.follow(w.game.forms, components)
	if f.err != nil {
		return w.Errorf(id, "%w", f.err)
	}
	var o options
	o.readAll(f, &SpawnRequest{Components: components})
	if o.err != nil {
		return w.Errorf(id, "%w", o.err)
	}
	if o != (options{}) {
		return w.Errorf(id, "%w: a name, parent or UUID can be given only to a new entity", ErrComponent)
	}
	to := w.tableOf(id)
	for _, k := range f.table.components {
		if k.derived {
			continue
		}
		if to = w.with(to, k); to == nil {
			return w.Errorf(id, "%w", k.conflict())
		}
	}
	if w.rendering && to != w.tableOf(id) {
		return w.whyNot(id)
	}
	defer w.hub.Leave(w.hub.Enter()) // so that the entity moves once
	for _, k := range f.table.components {
		value := unsafe.Pointer(w) // any address serves for a component with no size
		if i := slices.IndexFunc(f.columns, func(s source) bool { return s.kind == k }); i >= 0 {
			value = f.columns[i].in(&components[f.columns[i].value])
		}
		if !k.derived {
			_ = w.Set(k, id, value) // all that could fail is checked above
		}
	}
	return nil
}

// CopyComponents returns copies of an entity's components, except the private ones, in no useful order.
func (w *World) CopyComponents(id ID) []any {
	if !w.Alive(id) {
		return nil
	}
	var values []any
	for _, k := range w.tableOf(id).components {
		if k.private {
			continue
		}
		v := reflect.New(k.typ.Go)
		k.move(v.UnsafePointer(), w.Read(k, id))
		_ = k.typ.TryDetach(v.UnsafePointer()) // a value that contains itself is copied as deep as it can be
		values = append(values, v.Elem().Interface())
	}
	return values
}
