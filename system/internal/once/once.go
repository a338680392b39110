// Package once makes sure that an entity which is in several running scenes is advanced only once a tick,
// although each of those scenes runs its own copy of a system such as motion.
//
// [Cache] does that without a mark on each entity. Each scene's cache records that it has run, and
// a later scene asks the earlier caches whether they have its batches. A game with one running
// scene therefore pays nothing for each entity or batch. The records are kept in a [SceneList],
// which is built on [List]. None of it is game state.
package once

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// List holds the values that have been added in the current tick, and empties itself when it is used in a later one.
// A game has one List of each element type, shared by all its scenes.
type List[T any] struct {
	tick  uint64
	items []T
}

// ListOf returns the game's list of T. Call it in Setup.
func ListOf[T any](c *system.Context) *List[T] {
	l := entity.Transient[List[T]](c.World())
	l.resetOnRestore(c)
	return l
}

// resetOnRestore has a restore empty the list, since tick numbers repeat after one.
func (l *List[T]) resetOnRestore(c *system.Context) {
	system.On(c, func(system.Restored) { l.tick = 0 })
}

// At returns the values that have been added so far in the current tick, whose number the caller gives.
// The first call in a new tick empties the list, so At must not be called inside Parallel.
func (l *List[T]) At(tick uint64) []T {
	if l.tick != tick {
		clear(l.items)
		l.tick, l.items = tick, l.items[:0]
	}
	return l.items
}

// Add appends a value to those of the current tick.
func (l *List[T]) Add(tick uint64, item T) { l.items = append(l.At(tick), item) }

// SceneList is a [List] of sets of entities. Each set comes from one scene, and has only that scene's entities.
// Once it is long, it links the entries of each scene, so that a query for an entity need not test those of every scene.
// A link is an entry's index plus one, or 0 for none.
type SceneList struct {
	stage   *scene.Stage
	entries List[sceneEntry]
	latest  map[string]int // the link to each scene's last entry, once there are more than maxScanned
}

type sceneEntry struct {
	scene    string
	has      func(entity.ID) bool
	previous int // the link to the same scene's previous entry; set only once there are more than maxScanned
}

// maxScanned is the length up to which testing every set is quicker than looking up an entity's scenes.
const maxScanned = 8

// SceneListOf returns the game's list for Key, a type that only tells lists apart. Call it in Setup.
func SceneListOf[Key any](c *system.Context) *SceneList {
	type keyed struct{ list SceneList } // a different type for each Key
	l := &entity.Transient[keyed](c.World()).list
	l.setUp(c)
	return l
}

func (l *SceneList) setUp(c *system.Context) {
	l.entries.resetOnRestore(c)
	if l.stage = scene.StageOf(c); l.latest == nil {
		l.latest = map[string]int{}
	}
}

// Add appends a scene's set, the entities for which has returns true, to those of the current tick.
func (l *SceneList) Add(tick uint64, sceneID string, has func(entity.ID) bool) {
	l.entries.Add(tick, sceneEntry{scene: sceneID, has: has})
	entries := l.entries.items
	if len(entries) <= maxScanned {
		return
	}
	from := len(entries) - 1
	if from == maxScanned { // the list has just become long, so link the earlier entries too
		clear(l.latest)
		from = 0
	}
	for i := from; i < len(entries); i++ {
		e := &entries[i]
		e.previous, l.latest[e.scene] = l.latest[e.scene], i+1
	}
}

// Has reports whether an entity is in a set that was added in the given tick. It only reads, so it may be called inside Parallel.
func (l *SceneList) Has(tick uint64, id entity.ID) bool {
	return l.anyEntry(tick, id, func(e sceneEntry) bool { return e.has(id) })
}

// anyEntry reports whether match accepts an entry of the given tick. It may skip those of scenes that the entity is not in.
func (l *SceneList) anyEntry(tick uint64, id entity.ID, match func(sceneEntry) bool) bool {
	entries := l.entries.items
	switch {
	case l.entries.tick != tick:
		return false
	case len(entries) <= maxScanned:
		return slices.ContainsFunc(entries, match)
	}
	return l.stage.InAnyScene(id, func(sceneID string) bool {
		for link := l.latest[sceneID]; link != 0; link = entries[link-1].previous {
			if match(entries[link-1]) {
				return true
			}
		}
		return false
	})
}

// Cache is a [system.Cache] that knows which of its entities another scene has advanced in this tick, through a cache of the same type.
// On each tick, call Begin, and then skip the batches for which AlreadyAdvanced is true.
type Cache[V any] struct {
	// All has the entities, advanced or not. Embedding it would link a wrapper of each of its methods for each V.
	All  *system.Cache[V]
	turn turn
}

// NewCache gives a system a cache. Call it in Setup.
func NewCache[V any](c *system.Context) *Cache[V] {
	all := system.NewCache[V](c)
	return &Cache[V]{all, turn{scene: c.Scene(), has: all.Has, begun: SceneListOf[V](c)}}
}

// Begin records that the cache's entities are about to be advanced. It reports false if there are none.
// An empty cache is recorded too, so that an entity which joins it later in the tick waits for the next tick in its other scenes as well.
func (c *Cache[V]) Begin(tick uint64) bool {
	c.turn.begin(tick)
	return c.All.Len() > 0
}

// AlreadyAdvanced reports whether another scene has advanced a batch. Call it after Begin. It only reads, so it may be called inside Parallel.
func (c *Cache[V]) AlreadyAdvanced(batch []entity.ID) bool {
	return !c.turn.first && c.turn.alreadyAdvanced(batch)
}

// turn is a [Cache]'s place among the caches of its type that run in one tick. It is the part that needs no type parameter.
type turn struct {
	scene string
	has   func(entity.ID) bool // the cache's Has
	begun *SceneList           // the caches of this type that have begun in this tick, in all scenes
	tick  uint64               // of the last Begin
	first bool                 // no other cache had begun in that tick
}

func (t *turn) begin(tick uint64) {
	t.tick, t.first = tick, len(t.begun.entries.At(tick)) == 0
	t.begun.Add(tick, t.scene, t.has)
}

// alreadyAdvanced tests just one entity, since those of a batch are all in the same systems: the
// first that no handler has removed from this cache. If none is left, there is nothing to advance.
func (t *turn) alreadyAdvanced(batch []entity.ID) bool {
	i := slices.IndexFunc(batch, t.has)
	return i < 0 || t.begun.anyEntry(t.tick, batch[i], func(e sceneEntry) bool { return e.scene != t.scene && e.has(batch[i]) })
}
