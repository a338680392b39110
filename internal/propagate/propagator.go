package propagate

import (
	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/ecs"
)

// Components identifies the components of package transform, which imports this one:
// Transform2d, Transform3d, GlobalTransform, DrawLayer and Ignore.
type Components struct{ Pose2d, Pose3d, Global, Layer, Ignore *ecs.ComponentInfo }

// Propagator keeps the world transforms of one world current. It owns the parts of two passes:
// UpdateFlat for entities that have never been in a hierarchy, and UpdateTrees for the others. The world stores
// the two apart, and calls a page (a block of rows) of the second sort linked.
type Propagator struct {
	world      *ecs.World
	components Components

	table  pageTable
	plan   plan
	differ differ
	walker walker
	dirty  dirtyTrees

	// The jobs are fields so that handing one to the worker pool does not allocate.
	flatJob  flatJob
	treesJob treesJob
}

// New returns the propagator of a world, which must have no entities yet. It tells the world
// to add a GlobalTransform beside each local pose, and which writes make a row dirty.
func New(w *ecs.World, c Components) *Propagator {
	p := &Propagator{world: w, components: c, differ: differ{components: c}}
	p.table.init(c)
	p.plan.newTree() // tree 0 stands for no tree
	p.walker = walker{world: w, table: &p.table, plan: &p.plan}
	ecs.Derive(c.Global, [2]*ecs.ComponentInfo{c.Pose2d, c.Pose3d})
	c.Pose2d.SetDirtyLevel(ecs.DirtyPose)
	c.Pose3d.SetDirtyLevel(ecs.DirtyPose)
	c.Layer.SetDirtyLevel(ecs.DirtyLayer)
	c.Global.SetDirtyLevel(ecs.DirtyStructure)
	c.Ignore.SetDirtyLevel(ecs.DirtyStructure)
	w.Changes().SetObserver(p)
	return p
}

// Of returns the Propagator that [New] made for a world.
func Of(w *ecs.World) *Propagator { return w.Changes().Observer().(*Propagator) }

// NodeRemoved is called by the world when an entity in a linked page is removed.
func (p *Propagator) NodeRemoved(index uint32) { p.plan.remove(index) }

// PageChanged is called by the world when a linked page is added or freed.
func (p *Propagator) PageChanged(number uint32) {
	p.table.update(number, p.world.Storage().PageAt(number<<ecs.RowBits))
}

// beginPass returns the linked or the unlinked pages that have dirty rows. It returns none while
// their dirty flags could not be cleared, because rows wait to move or may still be written.
func (p *Propagator) beginPass(linked bool) []*ecs.Page {
	changes := p.world.Changes()
	pages := changes.DirtyPages(linked)
	if len(pages) == 0 || !changes.CanClearDirty() {
		return nil
	}
	changes.RecordArrivals(pages)
	return pages
}

// minParallelRows is the amount of work, in entities, from which waking other cores pays.
const minParallelRows = 16 << 10

// runJob runs each part of a job: on all cores if the job covers enough entities, and otherwise here.
func runJob(workers *pool.Pool, job pool.Job, parts, entities int) {
	if entities >= minParallelRows {
		workers.Run(parts, job)
		return
	}
	for i := range parts {
		job.Do(i)
	}
}
