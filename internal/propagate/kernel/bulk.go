package kernel

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
)

// RowBits is the width of the row in a location, which is page<<RowBits | row.
const RowBits = ecs.RowBits

const rowMask = 1<<RowBits - 1

// Kind says what the rows of a page hold.
type Kind uint64

// The kinds of page.
const (
	Skip  Kind = iota // nothing to compute
	Plane             // Local2
	Space             // Local3
	Other             // rows that the caller of Trees computes
	// Level is Plane where each node and its parent already have the identity's
	// last row. The vector kernel leaves that row alone, and gains a sixth.
	Level
)

// Page points to the first rows of a page's two columns. Global is a column of
// [Global]. Local is read only in pages of kind Plane, Level and Space.
type Page struct {
	Local, Global unsafe.Pointer
	Kind          Kind
}

// Node is the location of an entity and that of its parent. Page 0 is of kind
// Skip and holds the identity in row 0, so a root has Parent 0, and the zero
// Node does nothing.
type Node struct{ At, Parent uint32 }

// Trees sets the matrix of each node, in order and starting at trees[0][from],
// to its parent's matrix times its local pose. It stops before a node in a page
// of kind Other and returns that node's indices; when done it returns
// (len(trees), 0).
//
// Every location must name a row that exists: that is not checked. Nothing but
// the nodes' matrices is written, and nothing outside their rows and their
// parents' is read.
func Trees(pages []Page, trees [][]Node, from int) (tree, node int) {
	return runTrees(pages, trees, from)
}

// Fetch starts to bring the rows of the first n trees into the processor's cache, and the lists
// of the n after those. It pays for small trees that lie all over a large world.
func Fetch(pages []Page, trees [][]Node, n int) {
	trees = trees[:min(2*n, len(trees))]
	fetchTrees(&pages[0], trees, max(0, len(trees)-n))
}

// Flat2 sets each matrix of dst to that of the pose beside it in src. For
// finite poses the bits are those of [Compose2] under the identity. Layers are
// untouched. It panics if dst is shorter than src.
func Flat2(dst []Global, src []Local2) { runFlat2(dst[:len(src):len(dst)], src) }

// Flat3 is [Flat2] for 3D poses.
func Flat3(dst []Global, src []Local3) { runFlat3(dst[:len(src):len(dst)], src) }

// Mismatch returns the offset of the first byte of a that differs from b, or
// len(a). It panics if b is shorter than a.
func Mismatch(a, b []byte) int { return runMismatch(a, b[:len(a):len(b)]) }
