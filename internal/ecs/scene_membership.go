package ecs

// This file asks and changes which entities are in a scene. An entity can be owned by a scene (removed with it),
// entered in it (in all its systems), or registered with or excluded from one of its systems. Each of these relations
// is a tag in the entity's archetype, so a change moves the entity to another archetype. Inside an event handler
// that move is deferred. The world is flushed when no deferred change is waiting.

// Owns reports whether the scene owns a living entity.
func (s *Scene) Owns(id ID) bool { return s.world.scenes.Owner(id) == s }

// HasMember reports whether a living entity is entered in the scene, or registered with any of its systems.
func (s *Scene) HasMember(id ID) bool {
	for tag := range s.world.ArchetypeOf(id).tags.ofScene(s) {
		if tag != s.owned {
			return true
		}
	}
	return false
}

// Contains reports whether the scene owns a living entity, or has it as a member.
func (s *Scene) Contains(id ID) bool { return s.Owns(id) || s.HasMember(id) }

// ContainsAny reports whether the scene contains any entity. The world must be flushed.
func (s *Scene) ContainsAny() bool { return len(s.entitiesWithAny(s.allTags()...)) > 0 }

// Owned lists the entities that the scene owns. The world must be flushed.
func (s *Scene) Owned() []ID { return s.entitiesWithAny(s.owned) }

// Enter puts entities in all the scene's systems, except any that they are excluded from.
func (s *Scene) Enter(ids []ID) {
	s.moveAll(ids, func(a *Archetype) *Archetype {
		return a.follow(&s.enterEdge, func() *Archetype { return s.world.archetypes.retagged(a, a.tags.with(s.entered)) })
	})
}

// Leave takes entities out of all the scene's systems. Their owner stays.
func (s *Scene) Leave(ids []ID) {
	s.moveAll(ids, func(a *Archetype) *Archetype {
		return a.follow(&s.leaveEdge, func() *Archetype { return s.world.archetypes.retagged(a, a.tags.withoutScene(s, s.owned)) })
	})
}

// LeaveAll takes every entity out of the scene's systems, so that their OnLeave hooks run. The world must be flushed.
func (s *Scene) LeaveAll() { s.Leave(s.entitiesWithAny(s.allTags()...)) }

// Transfer takes entities out of this scene, and relates them to another scene in the same ways:
// owned, entered, and registered with or excluded from the systems of the same names.
func (s *Scene) Transfer(ids []ID, to *Scene) {
	var lastFrom, lastTo *Archetype // caches the last result, since consecutive entities often share an archetype
	s.moveAll(ids, func(a *Archetype) *Archetype {
		if a != lastFrom {
			lastFrom, lastTo = a, s.world.archetypes.retagged(a, s.transferredTags(a, to))
		}
		return lastTo
	})
}

// transferredTags returns the tags that the entities of an archetype have after a transfer from this scene.
func (s *Scene) transferredTags(a *Archetype, to *Scene) *tagSet {
	tags := a.tags.withoutScene(s, nil)
	for tag := range a.tags.ofScene(s) {
		tags = tags.with(to.counterpart(tag))
	}
	// An entity that was in both scenes ends up in each system that had it in either.
	for tag := range tags.ofScene(to) {
		if m := tag.system; m != nil && tag == m.excluded && (m.includes(a) || s.Membership(m.name).includes(a)) {
			tags = tags.without(tag)
		}
	}
	return tags
}

// counterpart returns this scene's tag for the relation that a tag expresses in another scene.
func (s *Scene) counterpart(tag *sceneTag) *sceneTag {
	switch tag {
	case tag.scene.owned:
		return s.owned
	case tag.scene.entered:
		return s.entered
	case tag.system.registered:
		return s.Membership(tag.system.name).registered
	}
	return s.Membership(tag.system.name).excluded
}

// moveAll moves each of the entities that is alive to the archetype that destination gives for its present one.
func (s *Scene) moveAll(ids []ID, destination func(*Archetype) *Archetype) {
	w := s.world
	for _, id := range ids {
		if w.entities.Alive(id) {
			from := w.ArchetypeOf(id)
			w.commands.move(id, from, destination(from))
		}
	}
	w.Flush()
}
