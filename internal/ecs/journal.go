package ecs

import "github.com/diorama/diorama/internal/ecs/entity"

// DirtyLevel says how a write to a kind is recorded, row by row, for propagation.
type DirtyLevel uint8

// The ways to record a write.
const (
	// DirtyPose means that only the row's own pose may differ.
	DirtyPose DirtyLevel = 1 + iota
	// DirtyStructure means that anything may: the row is new here, or has another parent or layer.
	DirtyStructure
	// DirtyLayer is Touched, except that a page handed out whole is left for propagation to compare.
	DirtyLayer
)

// DirtyRows says what happened in a page since propagation last saw it.
type DirtyRows struct {
	listed bool
	// AllPoses and Relayered mean that a query handed out the page's Written or Layered column as a whole.
	AllPoses, AllLayers bool
	// PoseCopy and Layers are propagation's copies of those columns, if it keeps them.
	PoseCopy, LayerCopy []byte
	Pose, Structure     RowSet
}

// HierarchyObserver is told of changes that leave no row to mark.
type HierarchyObserver interface {
	// NodeRemoved is called when an entity of a linked table is removed, or loses its row to a restore.
	NodeRemoved(index uint32)
	// PageChanged is called when a linked table gains or gives up the page of that number.
	PageChanged(number uint32)
}

type journal struct {
	marked   [2][]*Page // of unlinked tables, and of linked ones
	markedAt uint64     // the epoch of the last mark
	follower HierarchyObserver
}

// SetObserver sets the world's one follower.
func (w *World) SetObserver(f HierarchyObserver) { w.follower = f }

// Observer returns what Follow set.
func (w *World) Observer() HierarchyObserver { return w.follower }

func (w *World) unlinked(id ID) {
	if w.follower != nil {
		w.follower.NodeRemoved(entity.IndexOf(id))
	}
}

// SetDirtyLevel has writes to k recorded in the marks.
func (k *ComponentInfo) SetDirtyLevel(how DirtyLevel) { k.watch = how }

// Dirty returns the page's marks, or nil if it has no transforms and no hierarchy.
func (p *Page) Dirty() *DirtyRows { return p.marks }

func side(linked bool) int {
	if linked {
		return 1
	}
	return 0
}

// DirtyPages lists the linked or the unlinked pages that have marks. Some may be empty.
func (w *World) DirtyPages(linked bool) []*Page { return w.marked[side(linked)] }

// ClearDirty empties that list and the marks of its pages.
func (w *World) ClearDirty(linked bool) {
	list := &w.marked[side(linked)]
	for _, p := range *list {
		m := p.marks
		m.listed, m.AllPoses, m.AllLayers = false, false, false
		m.Pose.Clear()
		m.Structure.Clear()
	}
	clear(*list)
	*list = (*list)[:0]
}

// CanClearDirty reports whether marks may be cleared: no row waits to move, and no
// pointer that is still valid could be written through afterwards.
func (w *World) CanClearDirty() bool {
	return w.markedAt != w.hub.Epoch && !w.hub.Parallel() && len(w.pending)+len(w.dead) == 0
}

// NothingDirty reports whether nothing has happened since the marks were last cleared.
func (w *World) NothingDirty() bool { return len(w.marked[0])+len(w.marked[1])+len(w.pending) == 0 }

// StampPage records a write to k in a page for queries alone, leaving no mark.
func (w *World) StampPage(k *ComponentInfo, page uint32) {
	k.slots[page].stamp, k.wroteAt = w.hub.Epoch, w.hub.Epoch
}

// EachPage visits the pages that hold k.
func (w *World) EachPage(k *ComponentInfo, visit func(*Page)) {
	for number, s := range k.slots {
		if s.base != nil {
			visit(w.pages[number])
		}
	}
}

func (w *World) enlist(p *Page) {
	w.markedAt = w.hub.Epoch
	if !p.marks.listed {
		p.marks.listed = true
		list := &w.marked[side(p.table.linked)]
		*list = append(*list, p)
	}
}

func (w *World) markRow(p *Page, row uint32, how DirtyLevel) {
	w.enlist(p)
	if how == DirtyPose {
		p.marks.Pose.Add(row)
	} else {
		p.marks.Structure.Add(row)
	}
}

func (w *World) markPage(p *Page, how DirtyLevel) {
	w.enlist(p)
	switch {
	case how == DirtyPose:
		p.marks.AllPoses = true
	case how == DirtyLayer && p.table.linked:
		p.marks.AllLayers = true
	default:
		p.marks.Structure.Fill()
	}
}
