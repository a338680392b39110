package store

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Read returns the address of an entity's component, or nil.
func (w *World) Read(k *Kind, id ID) unsafe.Pointer {
	r := w.record(id)
	if r == nil || id.gen()&1 == 0 {
		return nil
	}
	if r.loc&pendingBit != 0 {
		return w.readPending(k, r.loc)
	}
	return k.At(r.loc)
}

// Write is Read that counts as a write.
func (w *World) Write(k *Kind, id ID) unsafe.Pointer {
	p := w.Read(k, id)
	if w.hub.Parallel() {
		_ = w.refuse() // it fails the tick
	} else if p != nil {
		w.written(k, w.rowOf(id))
	}
	return p
}

// written records a write to whatever the row holds of k.
func (w *World) written(k *Kind, loc uint32) {
	page := loc >> RowBits
	if k.Base(page) == nil {
		return
	}
	k.slots[page].stamp = w.hub.Epoch
	if k.watch != 0 && w.pages[page].marks != nil {
		w.markRow(w.pages[page], loc&rowMask, k.watch)
	}
}

// Set adds or replaces a component with a copy of the value at src.
func (w *World) Set(k *Kind, id ID, src unsafe.Pointer) error {
	if k.err != nil {
		return w.Errorf(id, "%w", k.err)
	}
	if !w.Alive(id) || w.hub.Parallel() {
		return w.cannotSet(k, id)
	}
	from := w.tableOf(id)
	switch to := w.with(from, k); {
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
		k.take(k.At(w.Loc(id.Index())), src)
		w.Done()
	}
	return nil
}

func (w *World) cannotSet(k *Kind, id ID) error {
	return fmt.Errorf("setting %s: %w", k.name, w.whyNot(id))
}

// Unset removes a component.
func (w *World) Unset(k *Kind, id ID) error {
	switch {
	case k.err != nil:
		return w.Errorf(id, "%w", k.err)
	case !w.editable(id):
		return fmt.Errorf("removing %s: %w", k.name, w.whyNot(id))
	case w.Read(k, id) == nil:
		return w.Errorf(id, "%w %s", ErrMissing, k.name)
	}
	w.retable(id, w.without(w.tableOf(id), k))
	w.Done()
	return nil
}

// RemoveType is Unset for a type known only at run time.
func (w *World) RemoveType(id ID, t reflect.Type) error { return w.Unset(w.KindOf(t), id) }

// Insert sets several components, or none of them.
func (w *World) Insert(id ID, components []any) error {
	if !w.Alive(id) || w.hub.Parallel() {
		return w.whyNot(id)
	}
	d := draft{table: w.tableOf(id)}
	parts, err := w.parse(&d, nil, components)
	switch {
	case err != nil:
		return w.Errorf(id, "%w", err)
	case d.options != options{}:
		return w.Errorf(id, "%w: a name, parent or UUID can be given only to a new entity", ErrComponent)
	case w.rendering && d.table != w.tableOf(id):
		return w.whyNot(id)
	}
	defer w.hub.Leave(w.hub.Enter())
	for _, part := range parts {
		if err := w.Set(part.kind, id, part.value); err != nil {
			return err
		}
	}
	return nil
}

// Components returns copies of an entity's components, in no useful order.
func (w *World) Components(id ID) []any {
	if !w.Alive(id) {
		return nil
	}
	var values []any
	for _, k := range w.tableOf(id).components {
		v := reflect.New(k.typ.Go)
		k.take(v.UnsafePointer(), w.Read(k, id))
		values = append(values, v.Elem().Interface())
	}
	return values
}
