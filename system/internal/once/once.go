// Package once lets a system that runs in several scenes advance each entity once a tick.
//
// It keeps no mark on each entity. Each scene's cache notes that it has run, and a
// later scene asks the earlier caches about each of its batches. A game with one
// running scene therefore pays nothing for each entity or batch.
package once

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// List holds values that were added in the current tick. There is one of each type for a game.
type List[T any] struct {
	tick  uint64
	items []T
}

// ListOf returns the game's list of T. Call it in Setup.
func ListOf[T any](c *system.Context) *List[T] {
	l := entity.Transient[List[T]](c.World())
	system.On(c, func(system.Restored) { l.tick = 0 }) // the numbers of ticks will repeat
	return l
}

// At returns the values that were added in a tick, which is the current one.
func (l *List[T]) At(tick uint64) []T {
	if l.tick != tick {
		clear(l.items)
		l.tick, l.items = tick, l.items[:0]
	}
	return l.items
}

// Add appends a value in a tick, which is the current one.
func (l *List[T]) Add(tick uint64, item T) { l.items = append(l.At(tick), item) }

// SceneList is a [List] whose values each concern the entities of one scene.
type SceneList[T any] struct {
	stage   *scene.Stage
	entries *List[sceneEntry[T]]
	latest  map[string]int // the index of each scene's last entry, once there are more than maxScanned
}

type sceneEntry[T any] struct {
	scene    string
	value    T
	previous int // the index of the scene's entry before it, or -1; set along with latest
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

// Add appends a scene's value in a tick, which is the current one.
func (l *SceneList[T]) Add(tick uint64, sceneID string, value T) {
	l.entries.Add(tick, sceneEntry[T]{scene: sceneID, value: value})
	entries := l.entries.items
	if len(entries) <= maxScanned {
		return
	}
	from := len(entries) - 1
	if from == maxScanned {
		clear(l.latest)
		from = 0
	}
	for i := from; i < len(entries); i++ {
		e := &entries[i]
		previous, ok := l.latest[e.scene]
		if !ok {
			previous = -1
		}
		e.previous, l.latest[e.scene] = previous, i
	}
}

// Any reports whether match accepts a value that was added in a tick. It may skip the values of
// the scenes that the entity is not in. It only reads, so it may be called inside Parallel.
func (l *SceneList[T]) Any(tick uint64, id entity.ID, match func(T) bool) bool {
	entries := l.entries.items
	switch {
	case l.entries.tick != tick:
		return false
	case len(entries) <= maxScanned:
		return slices.ContainsFunc(entries, func(e sceneEntry[T]) bool { return match(e.value) })
	}
	return l.stage.InAnyScene(id, func(sceneID string) bool {
		i, ok := l.latest[sceneID]
		for ; ok && i >= 0; i = entries[i].previous {
			if match(entries[i].value) {
				return true
			}
		}
		return false
	})
}

// Cache is a cache that knows which of its entities another scene's cache of the same type has advanced in this tick.
type Cache[V any] struct {
	*system.Cache[V]
	scene string
	begun *SceneList[*Cache[V]]
	tick  uint64 // of the last Begin
	first bool   // no other cache had begun in that tick
}

// NewCache gives a system a cache.
func NewCache[V any](c *system.Context) *Cache[V] {
	return &Cache[V]{Cache: system.NewCache[V](c), scene: c.Scene(), begun: SceneListOf[*Cache[V]](c)}
}

// Begin notes that the cache's entities are about to be advanced. It reports false if there are none.
// An empty cache is noted too, so that an entity which joins it later in the tick waits for the next tick in its other scenes as well.
func (c *Cache[V]) Begin(tick uint64) bool {
	c.tick, c.first = tick, len(c.begun.entries.At(tick)) == 0
	c.begun.Add(tick, c.scene, c)
	return c.Len() > 0
}

// AlreadyAdvanced reports whether another scene has advanced a batch. Call it after Begin. It only reads, so it may be called inside Parallel.
// Entities are stored together only if they are in the same systems, so any that a handler has not taken out stands for all.
func (c *Cache[V]) AlreadyAdvanced(batch []entity.ID) bool {
	if c.first {
		return false
	}
	i := slices.IndexFunc(batch, c.Has)
	return i < 0 || c.begun.Any(c.tick, batch[i], func(other *Cache[V]) bool { return other.scene != c.scene && other.Has(batch[i]) })
}
