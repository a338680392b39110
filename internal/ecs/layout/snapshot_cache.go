package layout

import (
	"unsafe"
	"weak"
)

// SnapshotCache lets successive snapshots of one column or singleton share the slices that did not change.
// It holds a shallow copy of each value as the latest snapshot saved it. Nothing writes through
// a snapshot's slices, so the next snapshot can point to an unchanged slice instead of cloning it again.
//
// Each snapshot that uses the cache must keep an ordinary pointer to it. The live column or singleton
// keeps only a weak pointer, so the cache is freed together with the last of those snapshots.
type SnapshotCache struct {
	values   unsafe.Pointer // an array of capacity values, by row of the archetype; a singleton uses only the first
	capacity int
}

// EnsureCache returns the cache that ref points to, after growing it to hold at least n values.
// If ref is unset or the cache has been garbage collected, EnsureCache allocates an empty one and updates ref.
func (t *Type) EnsureCache(ref *weak.Pointer[SnapshotCache], n int) *SnapshotCache {
	p := ref.Value()
	if p == nil {
		p = new(SnapshotCache)
		*ref = weak.Make(p)
	}
	if p.capacity < n { // a quarter more than needed, so that a growing column does not allocate each time
		values := t.Allocate(n + n/4)
		for i := range uint32(p.capacity) {
			t.Copy(t.Elem(values, i), t.Elem(p.values, i))
		}
		*p = SnapshotCache{values, n + n/4}
	}
	return p
}

// CloneSharing clones n consecutive live values from src to a new snapshot's array dst. Where a slice in value i
// equals the same slice in the cache's value first+i, the clone points to the cached slice and allocates nothing.
// The cache then gets a shallow copy of the clone, for the next snapshot. Earlier snapshots are not changed.
func (t *Type) CloneSharing(dst, src unsafe.Pointer, n int, cache *SnapshotCache, first uint32) {
	for i := range uint32(n) {
		clone, old := t.Elem(dst, i), t.Elem(cache.values, first+i)
		t.Copy(clone, t.Elem(src, i))
		t.Schema.DeepCopyInPlaceSharing(clone, old) // replaces each slice and map with a copy, or with the equal slice in old
		t.Copy(old, clone)
	}
}
