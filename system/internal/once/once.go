// Package once lets a system that runs in several scenes advance each entity once a tick.
//
// It keeps no mark on each entity. Each scene's cache notes that it has run, and a
// later scene asks the earlier caches about each of its batches. A game with one
// running scene therefore pays nothing for each entity or batch.
package once

import (
	"github.com/diorama/diorama/entity"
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

// Cache is a cache that knows which of its entities another scene's cache of the same type has advanced in this tick.
type Cache[V any] struct {
	*system.Cache[V]
	scene   string
	begun   *List[*Cache[V]]
	earlier []*Cache[V]
}

// NewCache gives a system a cache.
func NewCache[V any](c *system.Context) *Cache[V] {
	return &Cache[V]{Cache: system.NewCache[V](c), scene: c.Scene(), begun: ListOf[*Cache[V]](c)}
}

// Begin notes that the cache's entities are about to be advanced. It reports false if there are none.
func (c *Cache[V]) Begin(tick uint64) bool {
	if c.Len() == 0 {
		return false
	}
	c.earlier = c.begun.At(tick)
	c.begun.Add(tick, c)
	return true
}

// Done reports whether another scene has advanced a batch. Call it after Begin. It only reads, so it may be called inside Parallel.
// Entities are stored together only if they are in the same systems, so the first stands for all.
func (c *Cache[V]) Done(batch []entity.ID) bool {
	for _, other := range c.earlier {
		if other.Has(batch[0]) && other.scene != c.scene {
			return true
		}
	}
	return false
}
