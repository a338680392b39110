package ecs

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// closed reports whether the home cannot take new entities; whyClosed gives the reason.
func (h *Home) closed() bool { return h.removed || h.world.frozen() }

func (h *Home) whyClosed() error {
	if err := h.world.Writable(); err != nil {
		return h.refuse(err)
	}
	return h.refuse(fmt.Errorf("%w: it was removed", ErrNoScene))
}

func (h *Home) refuse(err error) error {
	if h.owned == nil {
		return fmt.Errorf("new entity: %w", err)
	}
	return fmt.Errorf("scene %q: new entity: %w", h.name, err)
}

// SpawnRequest describes a new entity. Its overrides come after its components.
type SpawnRequest struct {
	Components, Overrides []any
	Parent                ID   // used in place of any ChildOf, unless zero
	Linked                bool // it is about to get children, so it starts where they would move it
}

func (r *SpawnRequest) value(i int) *any {
	if i < len(r.Components) {
		return &r.Components[i]
	}
	return &r.Overrides[i-len(r.Components)]
}

// prepare checks a recipe and reads its options.
func (h *Home) prepare(r *SpawnRequest, o *options, claims ReservedUUIDs) (*form, error) {
	if h.closed() {
		return nil, h.whyClosed()
	}
	f := h.world.follow(h.forms, r.Components)
	if len(r.Overrides) > 0 {
		f = h.world.follow(f, r.Overrides)
	}
	if f.err != nil {
		return nil, h.refuse(f.err)
	}
	if len(f.options) == 0 && r.Parent == 0 {
		return f, nil
	}
	o.readAll(f, r)
	if r.Parent != 0 {
		o.parent = r.Parent
	}
	if err := h.world.vet(o, claims); err != nil {
		return nil, h.refuse(err)
	}
	return f, nil
}

// Check returns the error that Spawn would, and the parent that it would use.
func (h *Home) Check(r *SpawnRequest, claims ReservedUUIDs) (parent ID, err error) {
	var o options
	_, err = h.prepare(r, &o, claims)
	return o.parent, err
}

// Spawn makes an entity that the home owns.
func (h *Home) Spawn(r *SpawnRequest) (ID, error) {
	var o options
	f, err := h.prepare(r, &o, nil)
	if err != nil {
		return 0, err
	}
	w, t := h.world, f.table
	if r.Linked || o.parent != 0 {
		t = w.linkedTable(t, o.parent)
	}
	id, p, row := w.create(t)
	columns := p.columns[:len(f.columns)]
	for i := range f.columns {
		s := &f.columns[i]
		if dst, src := s.row(columns[i].base, row), s.in(r.value(s.value)); s.quick {
			moveWords(dst, src, s.size)
		} else {
			s.take(dst, src)
		}
	}
	if t.linked || len(f.options) > 0 {
		w.introduce(id, &o)
	}
	w.Flush()
	return id, nil
}

// linkedTable returns the linked form of a new entity's table. Its parent goes
// to one first, so that parents tend to lie before their children.
func (w *World) linkedTable(t *Archetype, parent ID) *Archetype {
	if parent != 0 {
		w.join(parent)
	}
	return w.with(t, w.linked)
}

// introduce applies a new entity's options.
func (w *World) introduce(id ID, o *options) {
	if o.parent != 0 {
		w.attach(entity.IndexOf(id), entity.IndexOf(o.parent))
	}
	if o.name != "" {
		w.identities.name(id, o.name)
	}
	if o.uuid != uuid.Nil {
		w.assignUUID(id, o.uuid)
	}
}

// create appends a row for a new entity. The caller writes its components.
func (w *World) create(t *Archetype) (ID, *Page, uint32) {
	if t.full() {
		w.advance(t)
	}
	p, row := t.end()
	id := w.issue(p.loc(row))
	p.ids[row], p.arrived, t.arrived = id, w.hub.Epoch, w.hub.Epoch
	t.n++
	if t.tracked {
		w.track(p, row, 1)
	}
	if w.hub.Depth() > 0 || t.hooks > 0 || w.audit.on {
		w.hide(t, 1)
	}
	return id, p, row
}

// track marks n new rows, and gives their derived component its zero value and their entities a serial number.
func (w *World) track(p *Page, first uint32, n int) {
	for i := range uint32(n) {
		w.markRow(p, first+i, DirtyStructure)
	}
	if d := p.table.derived; d != nil {
		clear(bytesAt(d.At(p.loc(first)), uintptr(n)*d.size))
		for _, id := range p.ids[first:][:n] {
			grow.To(&w.serials, int(entity.IndexOf(id)))
			w.lastSerial++
			w.serials[entity.IndexOf(id)] = w.lastSerial
		}
	}
}

// hide keeps a table's last n rows from queries until the world settles, which runs their hooks and audits them.
func (w *World) hide(t *Archetype, n int) {
	if t.grownIn != w.spawnRound {
		t.grownIn, w.grown, w.hiddenBefore = w.spawnRound, append(w.grown, t), append(w.hiddenBefore, t.hidden)
		w.hub.RequestFlush()
	}
	t.hidden += n
}

// SpawnOrder returns the place of a living entity in the order in which entities got
// a derived component. It is zero for one whose row has none.
func (w *World) SpawnOrder(id ID) uint64 {
	if !w.Alive(id) || w.PageAt(w.rowOf(id)).table.derived == nil {
		return 0
	}
	return w.serials[entity.IndexOf(id)]
}
