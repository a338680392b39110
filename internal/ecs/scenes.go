package ecs

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Scenes holds a world's [Scene] for each scene name, and one for the game itself.
type Scenes struct {
	world  *World
	game   *Scene
	byName map[string]*Scene // by scene name, without the removed ones
	seq    uint64            // numbers scenes, tags and queries in order of creation
}

// Scene is the store's side of a scene: which entities it owns, and which are in its systems. Package schedule
// keeps the scene's handlers and status. Every new entity is spawned through a Scene (see spawn.go), so the
// game has a nameless one too, for entities that no scene owns. Users see the type as entity.Home.
//
// How an entity relates to a scene is recorded as tags. A tag is not a component, but is likewise part of the archetype:
//
//	owned       the entity is removed with the scene; it has at most one owner
//	entered     it is in every system of the scene
//	registered  it is in one system, whether or not it is entered
//	excluded    it is entered, but has been taken out of one system
//
// The last two belong to a [SystemMembership]. An entity that is spawned in a scene is owned and entered.
type Scene struct {
	world     *World
	emptyPlan *spawnPlan // the plan for a spawn with no arguments, from which the scene's other plans are found
	removed   bool

	// These are unset in the game's own Scene, whose new entities have no tags.
	name           string
	seq            uint64
	owned, entered *sceneTag
	systems        map[string]*SystemMembership

	enterEdge, leaveEdge, removeEdge edgeKey // under which archetypes cache the results of Enter, Leave and Remove
}

// sceneTag is one of the four relations that [Scene] lists, to one scene or system.
// It also indexes the archetypes and queries that it concerns, so that matching them needs no search of the world.
type sceneTag struct {
	name string // such as `entered in "cave"`; the hash of this name goes into the game's state hash
	sortKey
	scene  *Scene
	system *SystemMembership // nil for owned and entered

	archetypes []*Archetype // the archetypes with this tag, except those with many tags that wait in queryMatcher.lazy
	queries    []*Query     // the open queries of the scene, for entered; of the system, for registered
}

// nextSeq advances the creation counter, and returns its new value.
func (s *Scenes) nextSeq() uint64 {
	s.seq++
	return s.seq
}

// Game returns the nameless Scene that spawns the entities that belong to the game and to no scene.
func (s *Scenes) Game() *Scene { return s.game }

// GetOrCreate returns the scene with a name, which it creates if need be.
func (s *Scenes) GetOrCreate(name string) *Scene {
	scene := s.byName[name]
	if scene == nil {
		scene = &Scene{world: s.world, name: name, seq: s.nextSeq(), systems: map[string]*SystemMembership{}}
		scene.owned, scene.entered = scene.newTag("owned", nil), scene.newTag("entered", nil)
		scene.Reinstate()
	}
	return scene
}

// Owner returns the scene that owns a living entity, or nil if the game owns the entity.
func (s *Scenes) Owner(id ID) *Scene { return s.world.ArchetypeOf(id).tags.summary().owner }

// InAnyScene reports whether match accepts the name of a scene in which an entity is entered or registered.
// It asks once for each such scene.
func (s *Scenes) InAnyScene(id ID, match func(scene string) bool) bool {
	if !s.world.entities.Alive(id) {
		return false
	}
	var asked *Scene
	for tag := range s.world.ArchetypeOf(id).tags.all() {
		if scene := tag.scene; scene != asked && tag != scene.owned {
			if asked = scene; match(scene.name) {
				return true
			}
		}
	}
	return false
}

// resetSpawnPlans discards the spawn plans of every scene, since they may lead to collected archetypes.
func (s *Scenes) resetSpawnPlans() {
	s.game.emptyPlan = &spawnPlan{archetype: s.world.archetypes.find(signature{})}
	for _, scene := range s.byName {
		scene.Reinstate()
	}
}

// World returns the world that the scene is in.
func (s *Scene) World() *World { return s.world }

func (s *Scene) newTag(relation string, system *SystemMembership) *sceneTag {
	name := fmt.Sprintf("%s in %q", relation, s.name)
	return &sceneTag{name: name, sortKey: sortKey{xxhash.Sum64String(name), s.world.scenes.nextSeq()}, scene: s, system: system}
}

// allTags lists the scene's tags, in no useful order.
func (s *Scene) allTags() []*sceneTag {
	tags := []*sceneTag{s.owned, s.entered}
	for _, m := range s.systems {
		tags = append(tags, m.registered, m.excluded)
	}
	return tags
}

// Remove takes the scene out of the world. The entities that are still in the scene leave it, and the entities
// that it owns become the game's. No change may be deferred, and no event handler may be running.
func (s *Scene) Remove() {
	w, tags := s.world, s.allTags()
	s.removed = true
	for _, id := range s.entitiesWithAny(tags...) {
		a := w.ArchetypeOf(id)
		w.storage.move(id, a.follow(&s.removeEdge, func() *Archetype { return w.archetypes.retagged(a, a.tags.withoutScene(s, nil)) }))
	}
	delete(w.scenes.byName, s.name)
	for _, tag := range tags {
		for _, a := range tag.archetypes {
			a.tail = &noPage
			w.storage.releasePages(a, 0)
			w.archetypes.weight += abandonedWeight
		}
	}
	w.dispatcher.RequestFlush()
}

// Removed reports whether [Scene.Remove] has been called, and not undone.
func (s *Scene) Removed() bool { return s.removed }

// Reinstate undoes [Scene.Remove], for a restore to a time when the scene existed.
// It also gives the scene fresh spawn plans. No other scene in the world may have the same name.
func (s *Scene) Reinstate() {
	var none *tagSet
	s.emptyPlan = &spawnPlan{archetype: s.world.archetypes.find(signature{tags: none.with(s.owned).with(s.entered)})}
	s.removed, s.world.scenes.byName[s.name] = false, s
}

// entitiesWithAny lists, in canonical order, the entities that have any of the tags. The world must be flushed.
func (s *Scene) entitiesWithAny(tags ...*sceneTag) (ids []ID) {
	var archetypes []*Archetype
	for _, a := range s.world.matcher.scanLazy() {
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
