package propagate

import (
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// differ is the first step of [Propagator.UpdateTrees]: it finds the rows that really changed.
//
// A cache hands a system whole columns, so the world can only flag a whole page as dirty (AllPoses or
// AllLayers), even if the system wrote one row. The differ compares such a column with a copy from
// the last pass, which it keeps in the page's ecs.DirtyRows, and marks the rows that differ.
//
// While most poses change anyway, comparing them is wasted. The differ then pauses, and marks every
// pose of such a page. Each pause in a row is longer than the last.
type differ struct {
	components Components
	pages      []*ecs.Page // the dirty pages of this pass

	handedOut int // how many rows are in pages with AllPoses, in this pass
	compared  int // how many of those have a copy to be compared with
	pauseLeft int // in passes
	lastPause int // the length of the last pause, or 0 if comparing has since saved work
}

// The range of a pause's length, in passes.
const minPause, maxPause = 16, 256

// run turns the flags on whole pages into dirty rows, and brings the pages' copies up to date.
func (d *differ) run(workers *pool.Pool, pages []*ecs.Page) {
	d.pages, d.handedOut, d.compared = pages, 0, 0
	for _, page := range pages {
		if dirty := page.Dirty(); dirty.AllPoses {
			d.handedOut += page.Len()
			if d.pauseLeft == 0 && len(dirty.PoseCopy) > 0 {
				d.compared += page.Len()
			}
		}
	}
	runJob(workers, d, len(pages), d.compared)
}

// adapt ends a pass. It decides whether to pause from the number of nodes that were recomputed.
func (d *differ) adapt(recomputed int) {
	switch {
	case d.handedOut == 0:
	case d.pauseLeft > 0:
		d.pauseLeft--
	case 2*d.compared < d.handedOut: // most copies were only just made, so this pass shows nothing
	case 2*recomputed > d.handedOut: // comparing saved less than half of the work
		d.lastPause = min(max(4*d.lastPause, minPause), maxPause)
		d.pauseLeft = d.lastPause
	default:
		d.lastPause = 0
	}
}

// Do handles one page. It writes only to that page's dirty rows and copies, so pages can run in parallel.
func (d *differ) Do(i int) {
	c, page := &d.components, d.pages[i]
	dirty, number := page.Dirty(), page.Number()
	if page.Len() == 0 {
		return
	}
	if dirty.AllLayers || len(dirty.LayerCopy) > 0 {
		layers := column{page, c.Layer.Column(number), int(unsafe.Sizeof(float32(0)))}
		layers.diff(&dirty.LayerCopy, dirty.AllLayers, &dirty.Structure)
	}
	switch {
	case dirty.AllPoses && d.pauseLeft > 0:
		dirty.PoseCopy = dirty.PoseCopy[:0] // it would go stale
		dirty.Pose.Fill()
	case dirty.AllPoses || len(dirty.PoseCopy) > 0:
		poses := column{page, c.Pose2d.Column(number), int(unsafe.Sizeof(kernel.Local2{}))}
		if poses.base == nil {
			poses = column{page, c.Pose3d.Column(number), int(unsafe.Sizeof(kernel.Local3{}))}
		}
		poses.diff(&dirty.PoseCopy, dirty.AllPoses, &dirty.Pose)
	}
}

// column is the values of one component in one page.
type column struct {
	page    *ecs.Page
	base    unsafe.Pointer
	rowSize int
}

// diff brings the column's saved copy up to date. If the column was handed out whole, it also adds
// the rows that differed to changed. If there was no copy, or over a quarter of the rows differ,
// it copies the whole column and adds every row.
func (c column) diff(saved *[]byte, handedOut bool, changed *bitset.Rows) {
	rows, size := c.page.Len(), c.rowSize
	values, old := unsafe.Slice((*byte)(c.base), rows*size), *saved
	if len(old) > 0 {
		// Rows that are dirty already need no comparing, but the copy must follow them.
		for _, dirty := range [...]*bitset.Rows{changed, &c.page.Dirty().Structure} {
			for row := range dirty.Below(rows) {
				copy(old[int(row)*size:][:size], values[int(row)*size:])
			}
		}
		if !handedOut {
			return
		}
		offset := 0
		for range rows/4 + 1 {
			if offset += kernel.Mismatch(values[offset:], old[offset:]); offset == len(values) {
				return
			}
			row := offset / size
			changed.Add(uint32(row))
			copy(old[row*size:][:size], values[row*size:])
			offset = (row + 1) * size
		}
	}
	*saved = slices.Grow(old[:0], c.page.Cap()*size)[:c.page.Cap()*size]
	copy(*saved, values)
	changed.Fill()
}
