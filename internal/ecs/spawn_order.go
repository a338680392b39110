package ecs

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/bitset"
)

// spawnOrder gives each entity a serial number, counted from 1, when it gains a transform: usually at its spawn.
// The store recognises a transform by the derived component that comes with it, GlobalTransform (see Derive).
// Drawing breaks ties by that number. IDs and rows would not serve, since IDs are reused and rows move.
type spawnOrder struct {
	serials []uint64 // by ID.Index; stale for an entity that has no derived component
	last    uint64   // the latest number given
}

// SpawnOrder returns an entity's serial number, or zero if the entity is dead or its row has no derived component.
func (w *World) SpawnOrder(id ID) uint64 {
	if !w.entities.Alive(id) || w.storage.PageAt(w.locOf(id)).archetype.derived == nil {
		return 0
	}
	return w.spawnOrder.of(id)
}

func (o *spawnOrder) of(id ID) uint64 {
	if id.Index() < len(o.serials) {
		return o.serials[id.Index()]
	}
	return 0
}

// assign gives an entity the next serial number.
func (o *spawnOrder) assign(id ID) {
	grow.To(&o.serials, id.Index())
	o.last++
	o.serials[id.Index()] = o.last
}

func (o *spawnOrder) copyFrom(other *spawnOrder) {
	o.serials, o.last = append(o.serials[:0], other.serials...), other.last
}

// agreesWith reports whether the indexes that both have given a number have the same one in each.
func (o *spawnOrder) agreesWith(other *spawnOrder) bool {
	n := min(len(o.serials), len(other.serials))
	return slices.Equal(o.serials[:n], other.serials[:n])
}

// validSerials reports whether serial numbers from a file are all different, and all from 1 to last. It may reorder them.
func validSerials(numbers []uint64, last uint64) bool {
	// The limit on last leaves room for the counter to go on without overflowing.
	if last >= 1<<63 || slices.ContainsFunc(numbers, func(n uint64) bool { return n == 0 || n > last }) {
		return false
	}
	if last/64 > uint64(len(numbers)) || last > math.MaxUint32 { // too sparse for a bit each
		slices.Sort(numbers)
		return len(slices.Compact(numbers)) == len(numbers)
	}
	seen := make(bitset.Set, last/64+1)
	for _, n := range numbers {
		if seen.Has(uint32(n)) {
			return false
		}
		seen.Put(uint32(n), true)
	}
	return true
}
