package ecs

// This file asks and changes which entities are in a scene. Each change is
// a move to the archetype with other tags, so inside a handler it is deferred.

// Owns reports whether the scene owns a living entity.
func (h *Scene) Owns(id ID) bool { return h.world.scenes.Owner(id) == h }

// HasMember reports whether a living entity is entered in the scene, or registered with any of its systems.
func (h *Scene) HasMember(id ID) bool {
	for tag := range h.world.ArchetypeOf(id).tags.ofScene(h) {
		if tag != h.owned {
			return true
		}
	}
	return false
}

// Contains reports whether the scene owns a living entity, or has it as a member.
func (h *Scene) Contains(id ID) bool { return h.Owns(id) || h.HasMember(id) }

// ContainsAny reports whether the scene contains any entity. The world must be flushed.
func (h *Scene) ContainsAny() bool { return len(h.entitiesWithAny(h.allTags()...)) > 0 }

// Owned lists the entities that the scene owns. The world must be flushed.
func (h *Scene) Owned() []ID { return h.entitiesWithAny(h.owned) }

// Enter enters entities in the scene.
func (h *Scene) Enter(ids []ID) {
	h.moveAll(ids, func(a *Archetype) *Archetype {
		return a.follow(&h.enterEdge, func() *Archetype { return h.world.archetypes.retagged(a, a.tags.with(h.entered)) })
	})
}

// Leave takes entities out of all the scene's systems. Their owner stays.
func (h *Scene) Leave(ids []ID) {
	h.moveAll(ids, func(a *Archetype) *Archetype {
		return a.follow(&h.leaveEdge, func() *Archetype { return h.world.archetypes.retagged(a, a.tags.withoutScene(h, h.owned)) })
	})
}

// LeaveAll takes every entity out of the scene's systems, so that their OnLeave hooks run. The world must be flushed.
func (h *Scene) LeaveAll() { h.Leave(h.entitiesWithAny(h.allTags()...)) }

// Transfer takes entities out of this scene, and relates them to another scene in the same ways:
// owned, entered, and registered with or excluded from the systems of the same names.
func (h *Scene) Transfer(ids []ID, to *Scene) {
	var lastFrom, lastTo *Archetype // a pair of scenes has no edge, but neighbours in a tree often share an archetype
	h.moveAll(ids, func(a *Archetype) *Archetype {
		if a != lastFrom {
			lastFrom, lastTo = a, h.world.archetypes.retagged(a, h.transferredTags(a, to))
		}
		return lastTo
	})
}

// transferredTags returns the tags that the entities of an archetype have after a transfer from this scene.
func (h *Scene) transferredTags(a *Archetype, to *Scene) *tagSet {
	tags := a.tags.withoutScene(h, nil)
	for tag := range a.tags.ofScene(h) {
		tags = tags.with(to.counterpart(tag))
	}
	// An entity that was in both scenes ends up in each system that had it in either.
	for tag := range tags.ofScene(to) {
		if m := tag.system; m != nil && tag == m.excluded && (m.includes(a) || h.Membership(m.name).includes(a)) {
			tags = tags.without(tag)
		}
	}
	return tags
}

// counterpart returns this scene's tag for the relation that a tag expresses in another scene.
func (h *Scene) counterpart(tag *sceneTag) *sceneTag {
	switch tag {
	case tag.scene.owned:
		return h.owned
	case tag.scene.entered:
		return h.entered
	case tag.system.registered:
		return h.Membership(tag.system.name).registered
	}
	return h.Membership(tag.system.name).excluded
}

// moveAll moves each of the entities that is alive to the archetype that destination gives for its present one.
func (h *Scene) moveAll(ids []ID, destination func(*Archetype) *Archetype) {
	w := h.world
	for _, id := range ids {
		if w.entities.Alive(id) {
			from := w.ArchetypeOf(id)
			w.commands.move(id, from, destination(from))
		}
	}
	w.Flush()
}
