// Package once makes sure that an entity which is in several running scenes is advanced only once a tick,
// although each of those scenes runs its own copy of a system such as motion.
//
// [Cache] does that without a mark on each entity. Each scene's cache records that it has run, and
// a later scene asks the earlier caches whether they have its batches. A game with one running
// scene therefore pays nothing for each entity or batch. The records are kept in a [SceneList],
// which is built on [List]. None of it is game state.
package once

import (
	"github.com/diorama/diorama/entity"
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
func (l *List[T]) At(tick uint64) []T {
	if l.tick != tick {
		clear(l.items)
		l.tick, l.items = tick, l.items[:0]
	}
	return l.items
}

// Add appends a value to those of the current tick.
func (l *List[T]) Add(tick uint64, item T) { l.items = append(l.At(tick), item) }
