package ecs

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/base/ptrmap"
)

// SystemMembership is one system's part of a home. An entity with the excluded tag is
// entered in the scene, and does not have the registered tag.
type SystemMembership struct {
	home                 *Home
	name                 string
	registered, excluded *ComponentInfo
	fits                 *bool // its address names the edges of Register, which hold only while no query closes
}

// Membership returns the role of a system, making it if need be. The system need not
// exist: a transfer carries registrations through scenes that lack it.
func (h *Home) Membership(system string) *SystemMembership {
	r := h.roles[system]
	if r == nil {
		r = &SystemMembership{home: h, name: system, fits: new(bool)}
		r.registered = h.newTag(fmt.Sprintf("registered with %q", system), r)
		r.excluded = h.newTag(fmt.Sprintf("excluded from %q", system), r)
		h.roles[system] = r
	}
	return r
}

func (r *SystemMembership) admits(t *Archetype) bool {
	return t.tags.has(r.registered) || t.tags.has(r.home.entered) && !t.tags.has(r.excluded)
}

// Register gives an entity to the role's system.
func (r *SystemMembership) Register(id ID) error {
	w := r.home.world
	if !w.editable(id) {
		return w.whyNot(id)
	}
	t := w.tableOf(id)
	to := t.edges.Get(ptrmap.Key(r.fits))
	if to == nil {
		if t.tags.has(r.registered) || !slices.ContainsFunc(r.registered.queries, func(q *Query) bool { return !q.Diagnostic && q.fits(t) }) {
			return w.Errorf(id, "%w", r.refusal(t))
		}
		to = w.retagged(t, t.tags.without(r.excluded).with(r.registered))
		t.edges.Put(ptrmap.Key(r.fits), to)
	}
	w.retable(id, to)
	w.Flush()
	return nil
}

func (r *SystemMembership) refusal(t *Archetype) error {
	if t.tags.has(r.registered) {
		return ErrRegistered
	}
	if len(r.registered.queries) == 0 {
		return fmt.Errorf("%w: the system has no cache", ErrUnfit)
	}
	return fmt.Errorf("%w: %s", ErrUnfit, misfits(r.registered.queries, t))
}

// Deregister takes an entity from the role's system, whether it was registered or entered.
func (r *SystemMembership) Deregister(id ID) error {
	w := r.home.world
	if !w.editable(id) {
		return w.whyNot(id)
	}
	t := w.tableOf(id)
	to := t.edges.Get(ptrmap.Key(&r.excluded))
	if to == nil {
		if !r.admits(t) {
			return w.Errorf(id, "%w", ErrNotMember)
		}
		tags := t.tags.without(r.registered)
		if tags.has(r.home.entered) {
			tags = tags.with(r.excluded)
		}
		to = w.retagged(t, tags)
		t.edges.Put(ptrmap.Key(&r.excluded), to)
	}
	w.retable(id, to)
	w.Flush()
	return nil
}
