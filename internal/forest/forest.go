// Package forest keeps world matrices current, doing work only where the world's marks ask for it.
//
// Entities outside any hierarchy are computed in place, page by page. For the
// others it keeps a plan: each tree is a list of (location, parent's location),
// parents first, over which a kernel runs. The plan is patched where the
// hierarchy or the storage changes. It only steers the work: each matrix is a
// function of the poses above it, so the plan's history never shows in a result.
package forest

import (
	"unsafe"

	"github.com/diorama/diorama/internal/kernel"
	"github.com/diorama/diorama/internal/pool"
	"github.com/diorama/diorama/internal/store"
)

// Ignore has the layout of transform.Ignore.
type Ignore struct{ Position, Rotation, Scale, Layer bool }

// Kinds are the components that take part.
type Kinds struct{ Plane, Space, Global, Layer, Ignore *store.Kind }

// Forest propagates the transforms of one world.
type Forest struct {
	world  *store.World
	kinds  Kinds
	pool   *pool.Pool
	pages  []kernel.Page // by number; only linked pages are described
	origin kernel.Global // page 0: the parent of every root

	plan
	walker
	sweep
	shadows
}

// parallelRows is the amount of work, in entities, from which other cores pay for their waking.
const parallelRows = 16 << 10

// New starts following a world, which must have no transforms yet.
func New(w *store.World, kinds Kinds) *Forest {
	f := &Forest{world: w, kinds: kinds, pool: w.Pool()}
	*f.origin.Matrix() = kernel.Identity()
	f.pages = []kernel.Page{{Global: unsafe.Pointer(&f.origin)}}
	f.plant() // tree 0 stands for none
	store.Derive(kinds.Global, [2]*store.Kind{kinds.Plane, kinds.Space})
	kinds.Plane.Watch(store.Written)
	kinds.Space.Watch(store.Written)
	for _, k := range []*store.Kind{kinds.Global, kinds.Layer, kinds.Ignore} {
		k.Watch(store.Touched)
	}
	w.Follow(f)
	return f
}

// Unlinked takes a removed entity out of the plan.
func (f *Forest) Unlinked(index uint32) { f.drop(index) }

// describe tells the kernel about a linked page that is new, or gone.
func (f *Forest) describe(p *store.Page) {
	n := p.Number()
	if short := int(n) + 1 - len(f.pages); short > 0 {
		f.pages = append(f.pages, make([]kernel.Page, short)...)
	}
	var d kernel.Page
	if p.Linked() {
		d = f.columns(n)
	}
	f.pages[n] = d
}

func (f *Forest) columns(page uint32) kernel.Page {
	d := kernel.Page{Global: f.kinds.Global.Base(page), Local: f.kinds.Plane.Base(page), Kind: kernel.Plane}
	if d.Local == nil {
		d.Local, d.Kind = f.kinds.Space.Base(page), kernel.Space
	}
	switch {
	case d.Local == nil:
		d.Kind = kernel.Skip
	case f.kinds.Ignore.Base(page) != nil:
		d.Kind = kernel.Other
	}
	return d
}

// global returns the world transform at a location of the plan.
func (f *Forest) global(loc uint32) *kernel.Global {
	if loc == 0 {
		return &f.origin
	}
	return (*kernel.Global)(f.kinds.Global.At(loc))
}

func rowOf(loc uint32) uint32 { return loc % store.PageRows }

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
