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
	system.On(c, func(system.Restored) { l.tick = 0 }) // tick numbers repeat after a restore
	return l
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

// SceneList is a [List] in which each value comes from one scene, and concerns only that scene's entities.
// Once it is long, it links the entries of each scene, so that a query for an entity need not test those of every scene.
// A link is an entry's index plus one, or 0 for none.
type SceneList[T any] struct {
	stage   *scene.Stage
	entries *List[sceneEntry[T]]
	latest  map[string]int // the link to each scene's last entry, once there are more than maxScanned
}

type sceneEntry[T any] struct {
	scene    string
	value    T
	previous int // the link to the same scene's previous entry; set only once there are more than maxScanned
}

// maxScanned is the length up to which testing every value is quicker than looking up an entity's scenes.
const maxScanned = 8

// SceneListOf returns the game's list of T. Call it in Setup.
func SceneListOf[T any](c *system.Context) *SceneList[T] {
	l := entity.Transient[SceneList[T]](c.World())
	if l.stage, l.entries = scene.StageOf(c), ListOf[sceneEntry[T]](c); l.latest == nil {
		l.latest = map[string]int{}
	}
	return l
}

// Add appends a scene's value to those of the current tick.
func (l *SceneList[T]) Add(tick uint64, sceneID string, value T) {
	l.entries.Add(tick, sceneEntry[T]{scene: sceneID, value: value})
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

// Any reports whether match accepts a value that was added in the given tick. It may skip the values of
// scenes that the entity is not in. It only reads, so it may be called inside Parallel.
func (l *SceneList[T]) Any(tick uint64, id entity.ID, match func(T) bool) bool {
	entries := l.entries.items
	switch {
	case l.entries.tick != tick:
		return false
	case len(entries) <= maxScanned:
		return slices.ContainsFunc(entries, func(e sceneEntry[T]) bool { return match(e.value) })
	}
	return l.stage.InAnyScene(id, func(sceneID string) bool {
		for link := l.latest[sceneID]; link != 0; link = entries[link-1].previous {
			if match(entries[link-1].value) {
				return true
			}
		}
		return false
	})
}

// Cache is a [system.Cache] that knows which of its entities another scene has advanced in this tick, through a cache of the same type.
// On each tick, call Begin, and then skip the batches for which AlreadyAdvanced is true.
type Cache[V any] struct {
	*system.Cache[V]
	scene string
	begun *SceneList[*Cache[V]] // the caches of this type that have begun in this tick, in all scenes
	tick  uint64                // of the last Begin
	first bool                  // no other cache had begun in that tick
}

// NewCache gives a system a cache. Call it in Setup.
func NewCache[V any](c *system.Context) *Cache[V] {
	return &Cache[V]{Cache: system.NewCache[V](c), scene: c.Scene(), begun: SceneListOf[*Cache[V]](c)}
}

// Begin records that the cache's entities are about to be advanced. It reports false if there are none.
// An empty cache is recorded too, so that an entity which joins it later in the tick waits for the next tick in its other scenes as well.
func (c *Cache[V]) Begin(tick uint64) bool {
	c.tick, c.first = tick, len(c.begun.entries.At(tick)) == 0
	c.begun.Add(tick, c.scene, c)
	return c.Len() > 0
}

// AlreadyAdvanced reports whether another scene has advanced a batch. Call it after Begin. It only reads, so it may be called inside Parallel.
//
// The entities of a batch are all in the same systems, so it tests just one: the first
// that no handler has removed from this cache. If none is left, there is nothing to advance.
func (c *Cache[V]) AlreadyAdvanced(batch []entity.ID) bool {
	if c.first {
		return false
	}
	i := slices.IndexFunc(batch, c.Has)
	return i < 0 || c.begun.Any(c.tick, batch[i], func(other *Cache[V]) bool { return other.scene != c.scene && other.Has(batch[i]) })
}
