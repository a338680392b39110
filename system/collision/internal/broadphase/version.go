package broadphase

import "sync/atomic"

// Version is a moment in the life of one [Index]: just after a call of ClearDirty. The zero Version belongs to no index.
// A snapshot can hold one, since an index is never restored and its versions only go forwards.
type Version struct {
	lineage uint64 // tells the index from every other in the process
	clears  uint32
}

var lineages atomic.Uint64

// Version returns the moment of the latest ClearDirty.
func (x *Index) Version() Version {
	if x.lineage == 0 {
		x.lineage = lineages.Add(1)
	}
	return Version{x.lineage, x.clears}
}

// MarkDirtySince makes dirty again each entity that has been dirty at any time since a version, even if its collider has gone.
// It reports false, and does nothing, if the version is not one of this index.
func (x *Index) MarkDirtySince(v Version) bool {
	if v.lineage == 0 || v.lineage != x.lineage {
		return false
	}
	for i := range x.entries {
		switch e := &x.entries[i]; {
		case e.dirtyUntil <= v.clears || e.dirtyUntil > x.clears: // it has been clean throughout, or is dirty now
		case e.slotPlus1 > 0:
			x.MarkDirty(&x.colliders[e.slotPlus1-1])
		default:
			x.markDirty(&x.own, e.id)
		}
	}
	return true
}
