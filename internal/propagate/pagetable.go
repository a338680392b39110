package propagate

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// pageTable tells the kernel where each linked page has its columns, and runs the kernel over them. A page is
// a block of an archetype's rows, and it is linked if its entities are, or have been, in a hierarchy.
//
// The slices are indexed by page number. The world reports only linked pages, so all other entries are zero.
type pageTable struct {
	components Components
	pages      []kernel.Page
	info       []pageInfo
	// kind2d is the kind that pages of 2D poses get. It is Planar2d, whose kernel is faster, until a
	// linked page has 3D poses, or any poses together with an Ignore component. From then on it is Pose2d.
	kind2d kernel.PageKind
	origin kernel.Global // the identity. It is the only row of page 0, and the parent of every root
}

// pageInfo is what a walk of the hierarchy (see walker) needs to know of a page, beyond its kernel.Page.
type pageInfo struct {
	dirty        *ecs.DirtyRows
	changesLayer bool // its entities have a DrawLayer, or an Ignore, which can opt out of the parent's layer
}

// init sets the table up in place, since page 0 points into it.
func (t *pageTable) init(c Components) {
	t.components, t.kind2d, *t.origin.Matrix() = c, kernel.Planar2d, kernel.Identity()
	t.pages, t.info = []kernel.Page{{Global: unsafe.Pointer(&t.origin)}}, []pageInfo{{}}
}

// update sets the entry of a page number. The page is nil if it has been freed.
func (t *pageTable) update(number uint32, page *ecs.Page) {
	grow.To(&t.pages, int(number))
	grow.To(&t.info, int(number))
	if page == nil {
		t.pages[number], t.info[number] = kernel.Page{}, pageInfo{}
		return
	}
	c := &t.components
	hasIgnore := c.Ignore.Column(number) != nil
	entry := kernel.Page{Global: c.Global.Column(number), Local: c.Pose2d.Column(number), Kind: t.kind2d}
	if entry.Local == nil {
		entry.Local, entry.Kind = c.Pose3d.Column(number), kernel.Pose3d
	}
	switch {
	case entry.Local == nil:
		entry.Kind = kernel.NoPose
	case hasIgnore:
		entry.Kind = kernel.Custom
	}
	t.pages[number], t.info[number] = entry, pageInfo{page.Dirty(), hasIgnore || c.Layer.Column(number) != nil}
	if (entry.Kind == kernel.Pose3d || entry.Kind == kernel.Custom) && t.kind2d == kernel.Planar2d {
		t.kind2d = kernel.Pose2d // any 2D node may now get a parent that is out of the XY plane
		for i := range t.pages {
			if t.pages[i].Kind == kernel.Planar2d {
				t.pages[i].Kind = kernel.Pose2d
			}
		}
	}
}

// global returns the world transform at a location, which is a page number and a row packed together.
// The location must be 0, for the identity, or be in a linked page that has poses.
func (t *pageTable) global(loc uint32) *kernel.Global { return t.pages[loc>>ecs.RowBits].GlobalAt(loc) }

// isStructureDirty reports whether, since the last pass, the entity at a location in a linked page was
// spawned or moved in storage, or got another parent, draw layer or Ignore.
func (t *pageTable) isStructureDirty(loc uint32) bool {
	return t.info[loc>>ecs.RowBits].dirty.Structure.Has(rowOf(loc))
}

func rowOf(loc uint32) uint32 { return loc % ecs.PageRows }

// compute sets the matrices of the nodes, in order. The kernel stops at each entity that has an
// Ignore, so compute does that one itself and then restarts the kernel.
func (t *pageTable) compute(trees [][]kernel.Node) {
	for from := 0; len(trees) > 0; {
		tree, at := kernel.Trees(t.pages, trees, from)
		if tree == len(trees) {
			return
		}
		n, c := trees[tree][at], &t.components
		*t.global(n.Loc).Matrix() = childMatrix(t.global(n.Parent).Matrix(), c.Pose2d.At(n.Loc), c.Pose3d.At(n.Loc), c.Ignore.At(n.Loc))
		trees, from = trees[tree:], at+1
	}
}
