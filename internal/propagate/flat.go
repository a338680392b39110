package propagate

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// UpdateFlat recomputes the world transforms of the dirty entities that have never been in a hierarchy.
// Each depends on nothing but the entity's own row.
//
// A row in dirty.Pose may have a new local pose. One in dirty.Structure is new, has moved, or may have a new
// draw layer. dirty.AllPoses means that a system got the page's whole column of poses for writing.
func (p *Propagator) UpdateFlat() {
	pages := p.beginPass(false) // the pages outside hierarchies
	if pages == nil {
		return
	}
	dirtyRows := 0
	for _, page := range pages {
		if n := page.Len(); n > 0 {
			p.world.Changes().StampDirtyRows(p.components.Global, page) // for Changed filters
			if dirty := page.Dirty(); dirty.AllPoses {
				dirtyRows += n
			} else {
				dirtyRows += dirty.Pose.Count(n) + dirty.Structure.Count(n)
			}
		}
	}
	p.flatJob = flatJob{&p.components, pages}
	runJob(p.world.Pool(), &p.flatJob, len(pages), dirtyRows)
	p.world.Changes().ClearDirty(false)
}

// flatJob is the work of UpdateFlat. Each part is one page, so parts can run in parallel.
type flatJob struct {
	components *Components
	pages      []*ecs.Page
}

// Do computes the dirty rows of one page.
func (j *flatJob) Do(i int) {
	c, page := j.components, j.pages[i]
	n, dirty, base := page.Len(), page.Dirty(), page.Number()<<ecs.RowBits
	if n == 0 {
		return
	}
	for row := range dirty.Structure.Below(n) {
		(*kernel.Global)(c.Global.At(base | row)).SetLayer(c.layerAt(0, base|row))
		dirty.Pose.Add(row)
	}
	if dirty.AllPoses {
		j.computeRows(base, n)
		return
	}
	var start, end uint32 // the current run of consecutive dirty rows, which takes one call of the kernel
	for row := range dirty.Pose.Below(n) {
		if row != end {
			j.computeRows(base|start, int(end-start))
			start = row
		}
		end = row + 1
	}
	j.computeRows(base|start, int(end-start))
}

// computeRows computes the matrices of n consecutive rows, starting at a location (page<<RowBits | row).
func (j *flatJob) computeRows(loc uint32, n int) {
	if n == 0 {
		return
	}
	c := j.components
	dst := unsafe.Slice((*kernel.Global)(c.Global.At(loc)), n)
	if pose := c.Pose2d.At(loc); pose != nil {
		kernel.Flat2(dst, unsafe.Slice((*kernel.Local2)(pose), n))
	} else {
		kernel.Flat3(dst, unsafe.Slice((*kernel.Local3)(c.Pose3d.At(loc)), n))
	}
}
