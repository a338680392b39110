package once

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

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
