// Package propagate keeps world matrices current, doing work only where the world's marks ask for it.
//
// Entities outside any hierarchy are computed in place, page by page. For the
// others it keeps a plan: each tree is a list of (location, parent's location),
// parents first, over which a kernel runs. The plan is patched where the
// hierarchy or the storage changes. It only steers the work: each matrix is a
// function of the poses above it, so the plan's history never shows in a result.
package propagate

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// Ignore has the layout of transform.Ignore.
type Ignore struct{ Position, Rotation, Scale, Layer bool }

// Kinds are the components that take part.
type Kinds struct{ Plane, Space, Global, Layer, Ignore *ecs.ComponentInfo }

// Forest propagates the transforms of one world.
type Forest struct {
	world   *ecs.World
	kinds   Kinds
	pool    *pool.Pool
	pages   []kernel.Page // by number; only linked pages are described
	details []details     // likewise
	plane   kernel.Kind   // of 2D pages: Level until a hierarchy has a 3D entity, or one with Ignore
	origin  kernel.Global // page 0: the parent of every root

	plan
	walker
	sweep
	shadows
}

// details is what a walk needs of a page.
type details struct {
	marks   *ecs.DirtyRows
	layered bool // its entities have a say in their layer
}

// parallelRows is the amount of work, in entities, from which other cores pay for their waking.
const parallelRows = 16 << 10

// New starts following a world, which must have no entities yet.
func New(w *ecs.World, kinds Kinds) *Forest {
	f := &Forest{world: w, kinds: kinds, pool: w.Pool(), details: make([]details, 1), plane: kernel.Level}
	*f.origin.Matrix() = kernel.Identity()
	f.pages = []kernel.Page{{Global: unsafe.Pointer(&f.origin)}}
	f.plant() // tree 0 stands for none
	ecs.Derive(kinds.Global, [2]*ecs.ComponentInfo{kinds.Plane, kinds.Space})
	kinds.Plane.SetDirtyLevel(ecs.DirtyPose)
	kinds.Space.SetDirtyLevel(ecs.DirtyPose)
	kinds.Layer.SetDirtyLevel(ecs.DirtyLayer)
	kinds.Global.SetDirtyLevel(ecs.DirtyStructure)
	kinds.Ignore.SetDirtyLevel(ecs.DirtyStructure)
	w.Changes().SetObserver(f)
	return f
}

// Of returns the Forest that [New] made for a world.
func Of(w *ecs.World) *Forest { return w.Changes().Observer().(*Forest) }

// NodeRemoved takes a removed entity out of the plan.
func (f *Forest) NodeRemoved(index uint32) { f.drop(index) }

// PageChanged notes a linked page that is new, or gone.
func (f *Forest) PageChanged(n uint32) {
	p, k := f.world.Storage().PageAt(n<<ecs.RowBits), &f.kinds
	grow.To(&f.pages, int(n))
	grow.To(&f.details, int(n))
	f.pages[n], f.details[n] = kernel.Page{}, details{}
	if p == nil {
		return
	}
	d := kernel.Page{Global: k.Global.Column(n), Local: k.Plane.Column(n), Kind: f.plane}
	if d.Local == nil {
		d.Local, d.Kind = k.Space.Column(n), kernel.Space
	}
	switch {
	case d.Local == nil:
		d.Kind = kernel.Skip
	case k.Ignore.Column(n) != nil:
		d.Kind = kernel.Other
	}
	f.pages[n] = d
	f.details[n] = details{p.Dirty(), k.Layer.Column(n) != nil || k.Ignore.Column(n) != nil}
	if (d.Kind == kernel.Space || d.Kind == kernel.Other) && f.plane == kernel.Level {
		f.plane = kernel.Plane
		for i := range f.pages {
			if f.pages[i].Kind == kernel.Level {
				f.pages[i].Kind = kernel.Plane
			}
		}
	}
}

// global returns the world transform at a linked location that has one, or at the origin.
func (f *Forest) global(loc uint32) *kernel.Global {
	return (*kernel.Global)(unsafe.Add(f.pages[loc>>ecs.RowBits].Global, uintptr(rowOf(loc))*unsafe.Sizeof(kernel.Global{})))
}

func rowOf(loc uint32) uint32 { return loc % ecs.PageRows }

// run does the parts of a job, on all cores if it covers enough entities.
func (f *Forest) run(parts, entities int, job pool.Job) {
	if entities >= parallelRows {
		f.pool.Run(parts, job)
		return
	}
	for i := range parts {
		job.Do(i)
	}
}
