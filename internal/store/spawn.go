package store

import (
	"fmt"
	"unsafe"

	"github.com/google/uuid"
)

// options are the values among a new entity's components that are not components.
// A zero one is absent, so that a bundle may leave it out.
type options struct {
	name   string
	parent ID
	uuid   uuid.UUID
}

// draft is a new entity, parsed but not yet made.
type draft struct {
	table *Table
	options
}

type part struct {
	kind  *Kind
	value unsafe.Pointer
}

// parse adds components to a draft, and appends their values to parts.
func (w *World) parse(d *draft, parts []part, components []any) ([]part, error) {
	for i := range components {
		if components[i] == nil {
			return nil, fmt.Errorf("%w: nil", ErrComponent)
		}
		k, value := w.open(&components[i])
		var err error
		if k.class == bundle {
			parts, err = w.parseFields(d, parts, k.fields, value)
		} else {
			parts, err = w.parseOne(d, parts, k, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (w *World) parseFields(d *draft, parts []part, fields []field, value unsafe.Pointer) (_ []part, err error) {
	for _, f := range fields {
		if parts, err = w.parseOne(d, parts, f.kind, f.in(value)); err != nil {
			break
		}
	}
	return parts, err
}

// in returns the field's address. One with no size may lie past the end, so it gets the start.
func (f field) in(bundle unsafe.Pointer) unsafe.Pointer {
	if f.kind.size == 0 {
		return bundle
	}
	return unsafe.Add(bundle, f.offset)
}

func (w *World) parseOne(d *draft, parts []part, k *Kind, value unsafe.Pointer) ([]part, error) {
	switch {
	case k.err == nil:
		if d.table = w.with(d.table, k); d.table == nil {
			return nil, k.conflict()
		}
		return append(parts, part{k, value}), nil
	case k.class == nameOption:
		setUnlessZero(&d.name, value)
	case k.class == parentOption:
		setUnlessZero(&d.parent, value)
	case k.class == uuidOption:
		setUnlessZero(&d.uuid, value)
	default:
		return nil, k.err
	}
	return parts, nil
}

func setUnlessZero[T comparable](dst *T, src unsafe.Pointer) {
	var zero T
	if v := *(*T)(src); v != zero {
		*dst = v
	}
}

// Claims holds the UUIDs of entities that are checked but not yet made.
type Claims map[uuid.UUID]struct{}

// vet checks a draft's options. With claims, it also reserves the UUID.
func (w *World) vet(o *options, claims Claims) error {
	if o.parent != 0 {
		if err := w.adoptive(o.parent); err != nil {
			return err
		}
	}
	if o.uuid == uuid.Nil {
		return nil
	}
	if holder, taken := w.Find(o.uuid); taken {
		return fmt.Errorf("%w: %v belongs to %s", ErrUUID, o.uuid, w.Describe(holder))
	}
	if _, taken := claims[o.uuid]; taken {
		return fmt.Errorf("%w: %v is given twice", ErrUUID, o.uuid)
	}
	if claims != nil {
		claims[o.uuid] = struct{}{}
	}
	return nil
}

// open reports whether the home can take new entities; whyClosed gives the reason.
func (h *Home) open() bool { return !h.removed && !h.world.rendering && !h.world.hub.Parallel() }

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

// Recipe describes a new entity. Its overrides come after its components.
type Recipe struct {
	Components, Overrides []any
	Parent                ID   // used in place of any ChildOf, unless zero
	Linked                bool // it is about to get children, so it starts where they would move it
}

func (h *Home) prepare(d *draft, parts []part, r *Recipe, claims Claims) ([]part, error) {
	if !h.open() {
		return nil, h.whyClosed()
	}
	w := h.world
	d.table = h.base
	parts, err := w.parse(d, parts, r.Components)
	if err == nil && len(r.Overrides) > 0 {
		parts, err = w.parse(d, parts, r.Overrides)
	}
	if r.Parent != 0 {
		d.parent = r.Parent
	}
	if err == nil && d.options != (options{}) {
		err = w.vet(&d.options, claims)
	}
	if err != nil {
		return nil, h.refuse(err)
	}
	if r.Linked {
		d.table = w.with(d.table, w.linked)
	}
	return parts, nil
}

// Check returns the error that Spawn would, and the parent that it would use.
func (h *Home) Check(r *Recipe, claims Claims) (parent ID, err error) {
	var d draft
	var buffer [8]part
	_, err = h.prepare(&d, buffer[:0], r, claims)
	return d.parent, err
}

// Spawn makes an entity that the home owns.
func (h *Home) Spawn(r *Recipe) (ID, error) {
	var d draft
	var buffer [8]part
	parts, err := h.prepare(&d, buffer[:0], r, nil)
	if err != nil {
		return 0, err
	}
	id := h.world.make(&d, parts)
	h.world.Done()
	return id, nil
}

// make creates the entity of a vetted draft.
func (w *World) make(d *draft, parts []part) ID {
	if d.parent != 0 {
		w.join(d.parent)
		d.table = w.with(d.table, w.linked)
	}
	id, p, row := w.create(d.table)
	for _, part := range parts {
		k := part.kind
		k.take(k.row(k.slots[p.number].base, row), part.value)
	}
	if d.table.linked {
		w.attach(id.Index(), d.parent.Index())
	}
	if d.name != "" {
		w.identities.name(id, d.name)
	}
	if d.uuid != uuid.Nil {
		w.identities.assign(id, d.uuid)
	}
	return id
}

// create appends a row for a new entity. The caller writes its components.
func (w *World) create(t *Table) (ID, *Page, uint32) {
	p, row := w.room(t)
	id := w.issue(p.loc(row))
	w.seat(p, row, id)
	w.grow(t, p, row, 1)
	return id, p, row
}

// grow counts n rows that were just seated in a page.
func (w *World) grow(t *Table, p *Page, row uint32, n int) {
	t.n += n
	if d := t.derived; d != nil {
		d.zero(d.At(p.loc(row)), n)
	}
	if w.hub.Depth() > 0 || len(t.hooked) > 0 {
		if t.hidden == 0 {
			w.grown = append(w.grown, t)
			w.hub.Unsettle()
		}
		t.hidden += n
	}
}
