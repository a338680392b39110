//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The scheduler cannot interrupt assembly, so each call gets some microseconds
// of work, and is made through a Go function that is not inlined: the stack
// check on entering that function is where the goroutine yields.
const (
	rowsPerCall  = 4096
	bytesPerCall = 256 << 10
)

// The assembly indexes pages, Local2s and Local3s as 3, 3 and 5 words.
var _ = [1]struct{}{}[(unsafe.Sizeof(Page{})^24)|(unsafe.Sizeof(Local2{})^24)|(unsafe.Sizeof(Local3{})^40)]

func vector() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI2 }

func runTrees(pages []Page, trees [][]Node, from int) (tree, node int) {
	if !vector() {
		return treesPortable(pages, trees, from)
	}
	for node = from; tree < len(trees); {
		var other bool
		if tree, node, other = someTrees(pages, trees, tree, node); other {
			break
		}
	}
	return tree, node
}

// someTrees does one call's work, from trees[tree][node]. It returns where to
// go on, and whether that is a node of kind Other.
//
//go:noinline
func someTrees(pages []Page, trees [][]Node, tree, node int) (nextTree, nextNode int, other bool) {
	nodes := trees[tree][node:]
	if node == 0 && len(nodes) <= rowsPerCall {
		done, stop, other := treesAVX2(&pages[0], trees[tree:min(tree+rowsPerCall, len(trees))])
		return tree + done, stop, other
	}
	piece := nodes[:min(len(nodes), rowsPerCall)]
	if _, stop, other := treesAVX2(&pages[0], [][]Node{piece}); other {
		return tree, node + stop, true
	}
	if len(piece) < len(nodes) {
		return tree, node + len(piece), false
	}
	return tree + 1, 0, false
}

func runFlat2(dst []Global, src []Local2) {
	if !vector() {
		flat2Portable(dst, src)
		return
	}
	for at := 0; at < len(src); at += rowsPerCall {
		someFlat2(dst[at:], src[at:])
	}
}

//go:noinline
func someFlat2(dst []Global, src []Local2) { flat2AVX2(&dst[0], &src[0], min(len(src), rowsPerCall)) }

func runFlat3(dst []Global, src []Local3) {
	if !vector() {
		flat3Portable(dst, src)
		return
	}
	for at := 0; at < len(src); at += rowsPerCall {
		someFlat3(dst[at:], src[at:])
	}
}

//go:noinline
func someFlat3(dst []Global, src []Local3) { flat3AVX2(&dst[0], &src[0], min(len(src), rowsPerCall)) }

func runMismatch(a, b []byte) int {
	if !vector() {
		return mismatchPortable(a, b)
	}
	for at := 0; at < len(a); at += bytesPerCall {
		if same := someMismatch(a[at:], b[at:]); same < bytesPerCall {
			return at + same
		}
	}
	return len(a)
}

//go:noinline
func someMismatch(a, b []byte) int { return mismatchAVX2(&a[0], &b[0], min(len(a), bytesPerCall)) }

// treesAVX2 computes whole trees, of which it is given at least one, until they
// run out or the next would take it past rowsPerCall nodes. It returns how many
// it finished, and the index of the node of kind Other if one stopped it.
//
//go:noescape
func treesAVX2(pages *Page, trees [][]Node) (tree, node int, other bool)

// flat2AVX2 computes n rows, at least one.
//
//go:noescape
func flat2AVX2(dst *Global, src *Local2, n int)

// flat3AVX2 computes n rows, at least one.
//
//go:noescape
func flat3AVX2(dst *Global, src *Local3, n int)

// mismatchAVX2 returns how many of the first n bytes are equal before one differs.
//
//go:noescape
func mismatchAVX2(a, b *byte, n int) int

// fetchTrees reads the nodes of all but the last few trees, and their pages. The rest is hints, which never fault.
//
//go:noescape
func fetchTrees(pages *Page, trees [][]Node, later int)
