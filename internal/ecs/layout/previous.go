package layout

import (
	"unsafe"
	"weak"
)

// PreviousSnapshot holds shallow copies of the values that the latest snapshot took of one
// column or singleton. Nothing writes through a snapshot's slices, so the next snapshot
// can share each slice whose contents have not changed, instead of cloning it again.
//
// Snapshots keep a PreviousSnapshot alive. The live data refers to it only weakly, so its
// memory is freed together with the last snapshot.
type PreviousSnapshot struct {
	values   unsafe.Pointer
	capacity int
}

// Previous returns the PreviousSnapshot that ref points to, with room for at least n values.
// If that has been collected, Previous makes an empty one and updates ref.
func (t *Type) Previous(ref *weak.Pointer[PreviousSnapshot], n int) *PreviousSnapshot {
	p := ref.Value()
	if p == nil {
		p = new(PreviousSnapshot)
		*ref = weak.Make(p)
	}
	if p.capacity < n {
		values := t.Allocate(n + n/4)
		for i := range uint32(p.capacity) {
			t.Copy(t.Elem(values, i), t.Elem(p.values, i))
		}
		*p = PreviousSnapshot{values, n + n/4}
	}
	return p
}

// CloneSharing is [Type.CloneAll] into a snapshot. Value i shares its unchanged slices with
// value first+i of the previous snapshot, and then replaces that value for the next snapshot.
func (t *Type) CloneSharing(dst, src unsafe.Pointer, n int, previous *PreviousSnapshot, first uint32) {
	for i := range uint32(n) {
		clone, old := t.Elem(dst, i), t.Elem(previous.values, first+i)
		t.Copy(clone, t.Elem(src, i))
		t.Schema.DeepCopyInPlaceSharing(clone, old)
		t.Copy(old, clone)
	}
}
