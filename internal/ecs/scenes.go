package ecs

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Scenes holds the [Scene] of each scene, and the game's own.
type Scenes struct {
	world  *World
	game   *Scene
	byName map[string]*Scene // by scene name, without the removed ones
	seq    uint64            // numbers homes, tags and queries in order of creation
}

// Scene is an owner of entities: a scene, or the game. New entities are spawned through one (see spawn.go).
//
// How an entity relates to a scene is recorded as tags in the signature of its archetype:
//
//	owned       the entity is removed with the scene; it has at most one owner
//	entered     it is in every system of the scene
//	registered  it is in one system, whether or not it is entered
//	excluded    it is entered, but has been taken out of one system
//
// The last two belong to a [SystemMembership]. An entity that is spawned in a scene is owned and entered.
type Scene struct {
	world     *World
	emptyPlan *spawnPlan // the root of its spawn plans
	removed   bool

	// These are unset in the game's home, whose new entities have no tags.
	name           string
	seq            uint64
	owned, entered *sceneTag
	systems        map[string]*SystemMembership

	enterEdge, leaveEdge, removeEdge edgeKey
}

// sceneTag is one of the four relations that [Scene] lists, to one scene or system.
// It also indexes the archetypes and queries that it concerns, so that matching them needs no search of the world.
type sceneTag struct {
	name string // such as `entered in "cave"`; its hash is part of the game's
	sortKey
	scene  *Scene
	system *SystemMembership // nil for owned and entered

	archetypes []*Archetype // those with this tag, except wide ones that are not matched
	queries    []*Query     // the open queries of the scene, for entered; of the system, for registered
}

func (s *Scenes) nextSeq() uint64 {
	s.seq++
	return s.seq
}

// Game returns the home of the entities that no scene owns.
func (s *Scenes) Game() *Scene { return s.game }

// GetOrCreate returns a scene's home, which it creates if need be.
func (s *Scenes) GetOrCreate(scene string) *Scene {
	h := s.byName[scene]
	if h == nil {
		h = &Scene{world: s.world, name: scene, seq: s.nextSeq(), systems: map[string]*SystemMembership{}}
		h.owned, h.entered = h.newTag("owned", nil), h.newTag("entered", nil)
		h.Reinstate()
	}
	return h
}

// Owner returns the home of the scene that owns a living entity, or nil if the game owns it.
func (s *Scenes) Owner(id ID) *Scene { return s.world.ArchetypeOf(id).tags.summary().owner }

// InAnyScene reports whether match accepts the name of a scene in which an entity is entered or registered.
// It asks once for each such scene.
func (s *Scenes) InAnyScene(id ID, match func(scene string) bool) bool {
	if !s.world.entities.Alive(id) {
		return false
	}
	var asked *Scene
	for tag := range s.world.ArchetypeOf(id).tags.all() {
		if h := tag.scene; h != asked && tag != h.owned {
			if asked = h; match(h.name) {
				return true
			}
		}
	}
	return false
}

// resetSpawnPlans discards the spawn plans of every home, since they may lead to collected archetypes.
func (s *Scenes) resetSpawnPlans() {
	s.game.emptyPlan = &spawnPlan{archetype: s.world.archetypes.find(signature{})}
	for _, h := range s.byName {
		h.Reinstate()
	}
}

// World returns the world that the home is in.
func (h *Scene) World() *World { return h.world }

func (h *Scene) newTag(relation string, system *SystemMembership) *sceneTag {
	name := fmt.Sprintf("%s in %q", relation, h.name)
	return &sceneTag{name: name, sortKey: sortKey{xxhash.Sum64String(name), h.world.scenes.nextSeq()}, scene: h, system: system}
}

// allTags lists the scene's tags, in no useful order.
func (h *Scene) allTags() []*sceneTag {
	tags := []*sceneTag{h.owned, h.entered}
	for _, m := range h.systems {
		tags = append(tags, m.registered, m.excluded)
	}
	return tags
}

// Remove ends a scene's home. The entities that are still in the scene leave it, and those that it owns
// become the game's. The world must be flushed, and no handler may be running.
func (h *Scene) Remove() {
	w, tags := h.world, h.allTags()
	h.removed = true
	for _, id := range h.entitiesWithAny(tags...) {
		a := w.ArchetypeOf(id)
		w.storage.move(id, a.follow(&h.removeEdge, func() *Archetype { return w.archetypes.retagged(a, a.tags.withoutScene(h, nil)) }))
	}
	delete(w.scenes.byName, h.name)
	for _, tag := range tags {
		for _, a := range tag.archetypes {
			a.tail = &noPage
			w.storage.releasePages(a, 0)
			w.archetypes.weight += abandonedWeight
		}
	}
	w.dispatcher.RequestFlush()
}

// Removed reports whether the home's scene is gone.
func (h *Scene) Removed() bool { return h.removed }

// Reinstate undoes [Scene.Remove], for a restore to a time when the scene existed.
// It also gives the home fresh spawn plans. No other home may have the scene's name.
func (h *Scene) Reinstate() {
	var none *tagSet
	h.emptyPlan = &spawnPlan{archetype: h.world.archetypes.find(signature{tags: none.with(h.owned).with(h.entered)})}
	h.removed, h.world.scenes.byName[h.name] = false, h
}

// entitiesWithAny lists, in canonical order, the entities that have any of the tags. The world must be flushed.
func (h *Scene) entitiesWithAny(tags ...*sceneTag) (ids []ID) {
	var archetypes []*Archetype
	for _, a := range h.world.matcher.scanLazy() {
		if slices.ContainsFunc(tags, a.tags.has) {
			archetypes = append(archetypes, a)
		}
	}
	for _, tag := range tags {
		for _, a := range tag.archetypes {
			if a.rows > 0 {
				archetypes = append(archetypes, a)
			}
		}
	}
	slices.SortFunc(archetypes, compareArchetypes)
	for _, a := range slices.Compact(archetypes) {
		a.eachID(0, func(id ID) { ids = append(ids, id) })
	}
	return ids
}
