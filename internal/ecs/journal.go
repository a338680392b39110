package ecs

// Watch says how a write to a kind is recorded, row by row, for propagation.
type Watch uint8

// The ways to record a write.
const (
	// Written means that only the row's own pose may differ.
	Written Watch = 1 + iota
	// Touched means that anything may: the row is new here, or has another parent or layer.
	Touched
	// Layered is Touched, except that a page handed out whole is left for propagation to compare.
	Layered
)

// Marks says what happened in a page since propagation last saw it.
type Marks struct {
	listed bool
	// Covered and Relayered mean that a query handed out the page's Written or Layered column as a whole.
	Covered, Relayered bool
	// Shadow and Layers are propagation's copies of those columns, if it keeps them.
	Shadow, Layers   []byte
	Written, Touched RowSet
}

// Follower is told of changes that leave no row to mark.
type Follower interface {
	// Unlinked is called when an entity of a linked table is removed, or loses its row to a restore.
	Unlinked(index uint32)
	// Paged is called when a linked table gains or gives up the page of that number.
	Paged(number uint32)
}

type journal struct {
	marked   [2][]*Page // of unlinked tables, and of linked ones
	markedAt uint64     // the epoch of the last mark
	follower Follower
}

// Follow sets the world's one follower.
func (w *World) Follow(f Follower) { w.follower = f }

// Follower returns what Follow set.
func (w *World) Follower() Follower { return w.follower }

func (w *World) unlinked(id ID) {
	if w.follower != nil {
		w.follower.Unlinked(id.Index())
	}
}

// Watch has writes to k recorded in the marks.
func (k *Kind) Watch(how Watch) { k.watch = how }

// Marks returns the page's marks, or nil if it has no transforms and no hierarchy.
func (p *Page) Marks() *Marks { return p.marks }

func side(linked bool) int {
	if linked {
		return 1
	}
	return 0
}

// Marked lists the linked or the unlinked pages that have marks. Some may be empty.
func (w *World) Marked(linked bool) []*Page { return w.marked[side(linked)] }

// ClearMarks empties that list and the marks of its pages.
func (w *World) ClearMarks(linked bool) {
	list := &w.marked[side(linked)]
	for _, p := range *list {
		m := p.marks
		m.listed, m.Covered, m.Relayered = false, false, false
		m.Written.Clear()
		m.Touched.Clear()
	}
	clear(*list)
	*list = (*list)[:0]
}

// Quiet reports whether marks may be cleared: no row waits to move, and no
// pointer that is still valid could be written through afterwards.
func (w *World) Quiet() bool {
	return w.markedAt != w.hub.Epoch && !w.hub.Parallel() && len(w.pending)+len(w.dead) == 0
}

// Current reports whether nothing has happened since the marks were last cleared.
func (w *World) Current() bool { return len(w.marked[0])+len(w.marked[1])+len(w.pending) == 0 }

// Stamp records a write to k in a page for queries alone, leaving no mark.
func (w *World) Stamp(k *Kind, page uint32) {
	k.slots[page].stamp, k.wroteAt = w.hub.Epoch, w.hub.Epoch
}

// EachPage visits the pages that hold k.
func (w *World) EachPage(k *Kind, visit func(*Page)) {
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

func (w *World) markRow(p *Page, row uint32, how Watch) {
	w.enlist(p)
	if how == Written {
		p.marks.Written.Add(row)
	} else {
		p.marks.Touched.Add(row)
	}
}

func (w *World) markPage(p *Page, how Watch) {
	w.enlist(p)
	switch {
	case how == Written:
		p.marks.Covered = true
	case how == Layered && p.table.linked:
		p.marks.Relayered = true
	default:
		p.marks.Touched.Fill()
	}
}
