//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// This file switches the bulk routines to assembly, on a processor that has AVX2 and BMI2.
//
// The scheduler cannot interrupt assembly. So each call does only microseconds of work, and is made from a
// Go function that is not inlined: the stack check on entering that function is where the goroutine yields.
// treesInSteps bounds the work on trees. The callers of the other routines pass one page at a time.

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return
	}
	runTrees, runPrefetch = treesInSteps, prefetchTrees
	runFlat2 = func(dst []Global, src []Local2) { flat2AVX2(unsafe.SliceData(dst), unsafe.SliceData(src), len(src)) }
	runFlat3 = func(dst []Global, src []Local3) { flat3AVX2(unsafe.SliceData(dst), unsafe.SliceData(src), len(src)) }
	runMismatch = func(a, b []byte) int { return mismatchAVX2(unsafe.SliceData(a), unsafe.SliceData(b), len(a)) }
}

// nodesPerCall is the most nodes that one call of treesAVX2 computes.
const nodesPerCall = 4096

// The assembly indexes Pages, Local2s and Local3s as 3, 3 and 5 words. Other sizes fail to compile here.
var _ = [1]struct{}{}[(unsafe.Sizeof(Page{})^24)|(unsafe.Sizeof(Local2{})^24)|(unsafe.Sizeof(Local3{})^40)]

// treesInSteps is [Trees], as a series of bounded calls into assembly.
func treesInSteps(pages []Page, trees [][]Node, from int) (tree, node int) {
	node = from
	for custom := false; !custom && tree < len(trees); {
		tree, node, custom = treesStep(pages, trees, tree, node)
	}
	return tree, node
}

// treesStep makes one call of treesAVX2, starting at trees[tree][node]. It returns the next node to
// compute, and whether that one is in a page of kind Custom.
//
//go:noinline
func treesStep(pages []Page, trees [][]Node, tree, node int) (nextTree, nextNode int, custom bool) {
	nodes := trees[tree][node:]
	if node == 0 && len(nodes) <= nodesPerCall {
		finished, stop, custom := treesAVX2(&pages[0], trees[tree:min(tree+nodesPerCall, len(trees))])
		return tree + finished, stop, custom
	}
	// The assembly takes only whole trees, so part of a tree is passed as a tree of its own.
	piece := nodes[:min(len(nodes), nodesPerCall)]
	if _, stop, custom := treesAVX2(&pages[0], [][]Node{piece}); custom {
		return tree, node + stop, true
	}
	if len(piece) < len(nodes) {
		return tree, node + len(piece), false
	}
	return tree + 1, 0, false
}

// treesAVX2 computes whole trees, until they run out or the next would take it past nodesPerCall nodes.
// It must be given at least one, and the first must be within that limit. It returns how many it finished. If a node in a page of kind
// Custom stopped it, it also returns that node's index in its tree.
//
//go:noescape
func treesAVX2(pages *Page, trees [][]Node) (tree, node int, custom bool)

// flat2AVX2 computes the matrices of n entities that have 2D poses and no parent.
//
//go:noescape
func flat2AVX2(dst *Global, src *Local2, n int)

// flat3AVX2 is flat2AVX2 for 3D poses.
//
//go:noescape
func flat3AVX2(dst *Global, src *Local3, n int)

// mismatchAVX2 returns how many of the first n bytes are equal before one differs.
//
//go:noescape
func mismatchAVX2(a, b *byte, n int) int

// prefetchTrees prefetches the poses and matrices of the trees. For the last listsOnly trees it prefetches just
// their slices of nodes, which the next call must read to find those. It reads only nodes and Pages: a prefetch is a hint, which never faults.
//
//go:noescape
func prefetchTrees(pages *Page, trees [][]Node, listsOnly int)
