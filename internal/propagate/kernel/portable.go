package kernel

import (
	"bytes"
	"unsafe"
)

// cell returns the row of a column that a location names.
func cell[T any](column unsafe.Pointer, location uint32) *T {
	var row T
	return (*T)(unsafe.Add(column, uintptr(location&rowMask)*unsafe.Sizeof(row)))
}

func treesPortable(pages []Page, trees [][]Node, from int) (tree, node int) {
	matrix := func(location uint32) *Affine {
		return &cell[Global](pages[location>>RowBits].Global, location).matrix
	}
	for t, nodes := range trees {
		for i, n := range nodes[from:] {
			switch page := &pages[n.At>>RowBits]; page.Kind {
			case Plane, Level:
				compose2(matrix(n.At), matrix(n.Parent), cell[Local2](page.Local, n.At))
			case Space:
				compose3(matrix(n.At), matrix(n.Parent), cell[Local3](page.Local, n.At))
			case Other:
				return t, from + i
			}
		}
		from = 0
	}
	return len(trees), 0
}

func flat2Portable(dst []Global, src []Local2) {
	for i := range src {
		l, m := &src[i], &dst[i].matrix
		a, b, c, d := l.linear()
		m[0], m[1], m[2], m[3] = a+0, 0-b, 0, l.X+0
		m[4], m[5], m[6], m[7] = c+0, d+0, 0, l.Y+0
		m[8], m[9], m[10], m[11] = 0, 0, 1, 0
	}
}

func flat3Portable(dst []Global, src []Local3) {
	for i := range src {
		m := &dst[i].matrix
		src[i].matrix(m)
		for j := range m {
			m[j] += 0
		}
	}
}

func mismatchPortable(a, b []byte) int {
	// bytes.Equal is vectorised on most platforms, but does not say where.
	at := 0
	for _, block := range [...]int{512, 32} {
		for at+block <= len(a) && bytes.Equal(a[at:at+block], b[at:at+block]) {
			at += block
		}
	}
	for at < len(a) && a[at] == b[at] {
		at++
	}
	return at
}
