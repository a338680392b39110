package ecs

import (
	"fmt"
	"slices"
)

// Home is an owner of entities: the game, or a scene. A scene's home holds the
// tags that say which entities it owns, which are entered in it, and which are
// registered with each of its systems.
type Home struct {
	world          *World
	forms          *form // of a new entity, before any component
	removed        bool
	name           string
	seq            uint64         // orders the scenes in a tagSet
	owned, entered *ComponentInfo // nil for the game
	roles          map[string]*SystemMembership
	leave          bool // its address names the edges of Leave
}

// Game returns the home of entities that no scene owns.
func (w *World) Game() *Home { return w.game }

// Home returns a scene's home, making it if need be.
func (w *World) Home(scene string) *Home {
	h := w.homes[scene]
	if h == nil {
		h = &Home{world: w, name: scene, seq: w.created + 1, roles: map[string]*SystemMembership{}}
		h.owned, h.entered = h.newTag("owned", nil), h.newTag("entered", nil)
		h.Reinstate()
	}
	return h
}

// World returns the world that the home is in.
func (h *Home) World() *World { return h.world }

func (h *Home) newTag(label string, r *SystemMembership) *ComponentInfo {
	k := h.world.newKind(fmt.Sprintf("%s in %q", label, h.name))
	k.home, k.role = h, r
	return k
}

// counterpart returns this home's tag that means what k means in its own.
func (h *Home) counterpart(k *ComponentInfo) *ComponentInfo {
	switch k {
	case k.home.owned:
		return h.owned
	case k.home.entered:
		return h.entered
	case k.role.registered:
		return h.Membership(k.role.name).registered
	}
	return h.Membership(k.role.name).excluded
}

// Contains reports whether the scene owns a living entity, or has it entered or registered.
func (h *Home) Contains(id ID) bool { return h.Owns(id) || h.HasMember(id) }

// HasMember reports whether a living entity is entered in the scene, or registered in it.
func (h *Home) HasMember(id ID) bool {
	for tag := range h.world.tableOf(id).tags.of(h) {
		if tag != h.owned {
			return true
		}
	}
	return false
}

// Owns reports whether the scene owns a living entity.
func (h *Home) Owns(id ID) bool { return h.world.Owner(id) == h }

// Owner returns the home of the scene that owns a living entity, or nil if the game does.
func (w *World) Owner(id ID) *Home { return w.tableOf(id).tags.totals().owner }

// InAnyScene reports whether match accepts the name of a scene in which an entity is entered or registered.
func (w *World) InAnyScene(id ID, match func(scene string) bool) bool {
	if !w.Alive(id) {
		return false
	}
	var asked *Home
	for tag := range w.tableOf(id).tags.all() {
		if h := tag.home; h != asked && tag != h.owned {
			if asked = h; match(h.name) {
				return true
			}
		}
	}
	return false
}

// strip returns a set without the scene's tags, other than keep.
func (h *Home) strip(tags *tagSet, keep *ComponentInfo) *tagSet {
	for tag := range tags.of(h) {
		if tag != keep {
			tags = tags.without(tag)
		}
	}
	return tags
}

// retableAll moves the living ones among some entities.
func (w *World) retableAll(ids []ID, to func(*Archetype) *Archetype) {
	for _, id := range ids {
		if w.Alive(id) {
			w.retable(id, to(w.tableOf(id)))
		}
	}
	w.Flush()
}

// Enter enters entities in the scene.
func (h *Home) Enter(ids []ID) {
	h.world.retableAll(ids, func(t *Archetype) *Archetype {
		return edge(t, h.entered, func() *Archetype { return h.world.retagged(t, t.tags.with(h.entered)) })
	})
}

// Leave takes entities out of all the scene's systems. Their owner stays.
func (h *Home) Leave(ids []ID) {
	h.world.retableAll(ids, func(t *Archetype) *Archetype {
		return edge(t, &h.leave, func() *Archetype { return h.world.retagged(t, h.strip(t.tags, h.owned)) })
	})
}

// Transfer gives entities the place in another scene that they have in this one.
func (h *Home) Transfer(ids []ID, to *Home) {
	var from, found *Archetype
	h.world.retableAll(ids, func(t *Archetype) *Archetype {
		if t != from {
			from, found = t, h.transferred(t, to)
		}
		return found
	})
}

func (h *Home) transferred(t *Archetype, to *Home) *Archetype {
	tags := h.strip(t.tags, nil)
	for tag := range t.tags.of(h) {
		tags = tags.with(to.counterpart(tag))
	}
	// Where the entity was in both scenes, it is in each system that had it in either.
	for tag := range tags.of(to) {
		if r := tag.role; r != nil && tag == r.excluded && (r.admits(t) || h.Membership(r.name).admits(t)) {
			tags = tags.without(tag)
		}
	}
	return h.world.retagged(t, tags)
}

// members lists, in canonical order, the entities that have any of one or more tags. The world must be settled.
func members(tags ...*ComponentInfo) []ID {
	var tables []*Archetype
	for _, t := range tags[0].home.world.stillUnlisted() {
		if slices.ContainsFunc(tags, t.tags.has) {
			tables = append(tables, t)
		}
	}
	for _, tag := range tags {
		for _, t := range tag.tables {
			if t.n > 0 {
				tables = append(tables, t)
			}
		}
	}
	slices.SortFunc(tables, (*Archetype).compare)
	var ids []ID
	for _, t := range slices.Compact(tables) {
		t.eachID(0, func(id ID) { ids = append(ids, id) })
	}
	return ids
}

// Owned lists the entities that the scene owns. The world must be settled.
func (h *Home) Owned() []ID { return members(h.owned) }

// Remove ends a scene's home. The entities still in it leave, and become the game's.
func (h *Home) Remove() {
	w := h.world
	h.removed = true
	tags := h.allTags()
	for _, id := range members(tags...) {
		t := w.tableOf(id)
		w.move(id, edge(t, h, func() *Archetype { return w.retagged(t, h.strip(t.tags, nil)) }))
	}
	delete(w.homes, h.name)
	for _, tag := range tags {
		for _, t := range tag.tables {
			t.tail = &noPage
			w.trim(t, 0)
			w.weight += 256 // nothing is likely to use it again, so bring its collection nearer
		}
	}
	w.hub.RequestFlush()
}

func (h *Home) allTags() []*ComponentInfo {
	tags := []*ComponentInfo{h.owned, h.entered}
	for _, r := range h.roles {
		tags = append(tags, r.registered, r.excluded)
	}
	return tags
}

// LeaveAll takes every entity out of the scene's systems, so that their hooks run.
func (h *Home) LeaveAll() { h.Leave(members(h.allTags()...)) }

// Reinstate puts the home in place, as a restore needs after Remove. No other home may have the name.
func (h *Home) Reinstate() {
	h.removed, h.forms = false, &form{table: h.world.intern([]*ComponentInfo{h.owned, h.entered})}
	h.world.homes[h.name] = h
}

// Removed reports whether the home's scene is gone.
func (h *Home) Removed() bool { return h.removed }
