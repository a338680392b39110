package kernel

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
)

// RowBits is the width of the row in a location. A location is page<<RowBits | row.
const RowBits = ecs.RowBits

const rowMask = 1<<RowBits - 1

// The implementations that were chosen for this processor. On amd64, an init function replaces them with assembly.
var (
	runTrees    = treesPortable
	runFlat2    = flat2Portable
	runFlat3    = flat3Portable
	runMismatch = mismatchPortable
	runPrefetch = func(*Page, [][]Node, int) {} // portable Go has no prefetch instruction
)

// PageKind says how [Trees] computes the rows of a page.
type PageKind uint64

// The kinds of page. The 2D ones come last, so that one comparison finds both.
const (
	NoPose PageKind = iota // the rows have no transform, and are skipped
	Pose3d                 // each row has a Local3
	Custom                 // Trees stops at each row, for its caller to compute
	Pose2d                 // each row has a Local2
	// Planar2d is Pose2d with a promise: in each node's 3×4 matrix, and in its parent's, the Z row is
	// already (0, 0, 1, 0). The kernels leave that row alone, which saves a sixth of their time.
	Planar2d
)

// Page points to the first rows of a page's two columns.
type Page struct {
	Local  unsafe.Pointer // Local2s or Local3s, according to Kind
	Global unsafe.Pointer // Globals
	Kind   PageKind
}

// GlobalAt returns the world transform at a location in the page.
func (p *Page) GlobalAt(loc uint32) *Global { return rowAt[Global](p.Global, loc) }

// rowAt returns the element of a column of Ts that is in a location's row.
func rowAt[T any](column unsafe.Pointer, loc uint32) *T {
	var row T
	return (*T)(unsafe.Add(column, uintptr(loc&rowMask)*unsafe.Sizeof(row)))
}

// Node is the location of an entity and that of its parent. Page 0 is of kind NoPose and holds the
// identity in row 0. So a root has Parent 0, and the zero Node does nothing.
type Node struct{ Loc, Parent uint32 }

// Trees sets the matrix of each node to its parent's matrix times its local pose. Parents must come before
// their children. It starts at trees[0][from], and at the first node of each later tree. It stops before a node in
// a page of kind Custom, and returns that node's indexes. When it has finished it returns (len(trees), 0).
//
// pages is indexed by page number. Every location must name a row that exists: that is not checked.
// Nothing but the nodes' matrices is written, and nothing outside their rows and their parents' is read.
func Trees(pages []Page, trees [][]Node, from int) (tree, node int) {
	return runTrees(pages, trees, from)
}

// Prefetch starts to bring the rows of the first n trees into the processor's cache. It also prefetches
// the node lists of the next n trees, which the next call will read. It pays for small trees that are
// scattered over a large world.
func Prefetch(pages []Page, trees [][]Node, n int) {
	trees = trees[:min(2*n, len(trees))]
	listsOnly := max(0, len(trees)-n) // the trees after the first n
	runPrefetch(&pages[0], trees, listsOnly)
}

// Flat2 computes entities that have no parent: it sets the matrix of dst[i] to that of the pose src[i].
// For finite poses the result is bit-identical to [Compose2] under the identity. Draw layers are not changed.
//
// It panics if dst is shorter than src. Pass it one page at a time: assembly cannot be preempted, so a long
// call would hold up the garbage collector.
func Flat2(dst []Global, src []Local2) { runFlat2(dst[:len(src):len(dst)], src) }

// Flat3 is [Flat2] for 3D poses.
func Flat3(dst []Global, src []Local3) { runFlat3(dst[:len(src):len(dst)], src) }

// Mismatch returns the offset of the first byte of a that differs from b, or len(a). Propagation uses it to find
// the poses that changed, by comparing a column with its copy from the last pass.
//
// It panics if b is shorter than a. Pass it one page's column at a time, for the same reason as [Flat2].
func Mismatch(a, b []byte) int { return runMismatch(a, b[:len(a):len(b)]) }
