//go:build !amd64 || purego

package kernel

func runTrees(pages []Page, trees [][]Node, from int) (tree, node int) {
	return treesPortable(pages, trees, from)
}

func runFlat2(dst []Global, src []Local2) { flat2Portable(dst, src) }

func runFlat3(dst []Global, src []Local3) { flat3Portable(dst, src) }

func runMismatch(a, b []byte) int { return mismatchPortable(a, b) }

func fetchTrees(*Page, [][]Node, int) {}
