package ecs

import (
	"fmt"
	"slices"
	"strings"
)

// SystemMembership decides which entities are in one system of one scene: those that are registered with
// the system, and those that are entered in the scene and not excluded. The system's queries are made from it.
//
// Each of those relations is a tag in the entity's archetype (see [Scene]), so changing one moves the entity.
// An entity with the excluded tag is always entered, and never has the registered tag too.
type SystemMembership struct {
	scene                *Scene
	name                 string // of the system
	registered, excluded *sceneTag

	// Under these keys, archetypes cache where Register and Deregister lead. Register checks that the entity fits
	// one of the system's queries only when that edge is not cached yet. Closing a query could change
	// the answer, so Query.Close replaces registerEdge, which invalidates the cached edges.
	registerEdge   *edgeKey
	deregisterEdge edgeKey
}

// Membership returns the membership of a system, which it creates if need be. The system
// need not exist: a transfer carries registrations through scenes that lack it.
func (s *Scene) Membership(system string) *SystemMembership {
	m := s.systems[system]
	if m == nil {
		m = &SystemMembership{scene: s, name: system, registerEdge: new(edgeKey)}
		m.registered = s.newTag(fmt.Sprintf("registered with %q", system), m)
		m.excluded = s.newTag(fmt.Sprintf("excluded from %q", system), m)
		s.systems[system] = m
	}
	return m
}

// includes reports whether an archetype's entities are in the system, whatever their components.
func (m *SystemMembership) includes(a *Archetype) bool {
	return a.tags.has(m.registered) || a.tags.has(m.scene.entered) && !a.tags.has(m.excluded)
}

// Register gives an entity to the system. The entity must fit one of the system's queries.
func (m *SystemMembership) Register(id ID) error {
	return m.retag(id, m.registerEdge, (*SystemMembership).tagsAfterRegister)
}

// Deregister takes an entity out of the system, whether it was registered or entered.
func (m *SystemMembership) Deregister(id ID) error {
	return m.retag(id, &m.deregisterEdge, (*SystemMembership).tagsAfterDeregister)
}

// retag moves an entity along an edge. If its archetype has no such edge yet, newTags says where that leads.
func (m *SystemMembership) retag(id ID, edge *edgeKey, newTags func(*SystemMembership, *Archetype) (*tagSet, error)) error {
	w := m.scene.world
	if !w.canEdit(id) {
		return w.Editable(id)
	}
	from := w.ArchetypeOf(id)
	to := from.edge(edge)
	if to == nil {
		tags, err := newTags(m, from)
		if err != nil {
			return w.names.Errorf(id, "%w", err)
		}
		to = from.setEdge(edge, w.archetypes.retagged(from, tags))
	}
	w.commands.move(id, from, to)
	w.Flush()
	return nil
}

func (m *SystemMembership) tagsAfterRegister(a *Archetype) (*tagSet, error) {
	switch queries := m.registered.queries; {
	case a.tags.has(m.registered):
		return nil, ErrRegistered
	case len(queries) == 0:
		return nil, fmt.Errorf("%w: the system has no cache", ErrUnfit)
	case !slices.ContainsFunc(queries, func(q *Query) bool { return !q.Diagnostic && q.fits(a) }):
		return nil, fmt.Errorf("%w: %s", ErrUnfit, m.whyNoneFits(a))
	}
	return a.tags.without(m.excluded).with(m.registered), nil
}

func (m *SystemMembership) tagsAfterDeregister(a *Archetype) (*tagSet, error) {
	switch {
	case !m.includes(a):
		return nil, ErrNotMember
	case a.tags.has(m.scene.entered):
		return a.tags.without(m.registered).with(m.excluded), nil
	}
	return a.tags.without(m.registered), nil
}

// Includes reports whether a living entity is registered with the system, or entered in its scene and not excluded.
func (m *SystemMembership) Includes(id ID) bool { return m.includes(m.scene.world.ArchetypeOf(id)) }

// InCache reports whether an entity is in one of the system's caches. It only reads.
func (m *SystemMembership) InCache(id ID) bool { return m.cacheOf(id) != nil }

// cacheOf returns the first of the system's queries that has an entity, or nil. Diagnostic queries do not count.
func (m *SystemMembership) cacheOf(id ID) *Query {
	for _, q := range m.registered.queries {
		if !q.Diagnostic && q.Has(id) {
			return q
		}
	}
	return nil
}

// CacheSignatures describes each of the system's queries by its name and components. Two systems with the same Setup get the same list.
func (m *SystemMembership) CacheSignatures() (signatures []string) {
	for _, q := range m.registered.queries {
		signature := q.name
		for _, f := range q.fields {
			if f.Component != nil {
				signature += " " + f.Component.name
			}
		}
		signatures = append(signatures, signature)
	}
	return signatures
}

// Explain reports whether a living entity is in any of the system's queries, and gives the reason in words.
func (m *SystemMembership) Explain(id ID) (in bool, why string) {
	a := m.scene.world.ArchetypeOf(id)
	switch {
	case len(m.registered.queries) == 0:
		return false, "the system has no cache"
	case a.tags.has(m.registered):
		why = "registered"
	case a.tags.has(m.excluded):
		return false, "entered in the scene, but deregistered"
	case a.tags.has(m.scene.entered):
		why = "entered in the scene"
	default:
		return false, "neither registered nor entered in the scene"
	}
	if q := m.cacheOf(id); q != nil {
		return true, why + ", and fits " + q.name
	}
	return false, why + ", but " + m.whyNoneFits(a)
}

// whyNoneFits says, for each of the system's queries, why an archetype's components do not fit it.
// To stay short, it leaves out a query whose reasons include all those of one that it has listed.
func (m *SystemMembership) whyNoneFits(a *Archetype) string {
	var listed [][]string
	var lines []string
	for _, q := range m.registered.queries {
		reasons := q.whyUnfit(a)
		covers := func(earlier []string) bool {
			return !slices.ContainsFunc(earlier, func(reason string) bool { return !slices.Contains(reasons, reason) })
		}
		if !q.Diagnostic && !slices.ContainsFunc(listed, covers) {
			listed, lines = append(listed, reasons), append(lines, q.name+" "+strings.Join(reasons, " and "))
		}
	}
	return strings.Join(lines, "; ")
}
