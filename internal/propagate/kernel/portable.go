package kernel

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"unsafe"
)

// These are the bulk routines in plain Go. bulk.go says what each does, and compose.go why they add 0.

// pageOf returns the page of a location, from the array that starts at first. Like the assembly, it does not
// check the location: see [Trees].
func pageOf(first *Page, loc uint32) *Page {
	return (*Page)(unsafe.Add(unsafe.Pointer(first), uintptr(loc)>>RowBits*unsafe.Sizeof(*first)))
}

// operands returns the addresses of a node's pose, of its matrix and of its parent's. p is the node's page.
// It calls no helper, because each inlined call can leave a no-op in the loop, and those cost a twentieth of its time.
func (p *Page) operands(parentPage *Page, n Node, poseSize uintptr) (pose unsafe.Pointer, dst, parent *rows) {
	const size = unsafe.Sizeof(Global{}) // whose matrix comes first
	row, parentRow := uintptr(n.Loc&rowMask), uintptr(n.Parent&rowMask)
	return unsafe.Add(p.Local, row*poseSize), (*rows)(unsafe.Add(p.Global, row*size)), (*rows)(unsafe.Add(parentPage.Global, parentRow*size))
}

// treesPortable alternates between a loop for each kind of page, which stops at a node of another kind.
// Each 2D loop is a function of its own so that it makes no calls, and keeps its state in registers.
func treesPortable(pages []Page, trees [][]Node, from int) (tree, node int) {
	first := &pages[0]
	for node = from; tree < len(trees); {
		run := trees2d
		if nodes := trees[tree]; node < len(nodes) {
			switch pageOf(first, nodes[node].Loc).Kind {
			case Planar2d:
				run = treesPlanar
			case Pose3d:
				run = trees3d
			case Custom:
				return tree, node
			}
		}
		finished, next := run(first, trees[tree:], node)
		tree, node = tree+finished, next
	}
	return tree, node
}

// treesPlanar is [Trees] for nodes in pages of the kind Planar2d. It is trees2d without the Z row.
// Sharing that loop would add a branch for each node, which costs a tenth more in wasm.
func treesPlanar(first *Page, trees [][]Node, from int) (tree, node int) {
	for t, nodes := range trees {
		for i := from; uint(i) < uint(len(nodes)); i++ {
			n := nodes[i]
			if page := pageOf(first, n.Loc); page.Kind == Planar2d {
				pose, dst, parent := page.operands(pageOf(first, n.Parent), n, unsafe.Sizeof(Local2{}))
				l := (*Local2)(pose)
				cos := l.Cos.Float()
				m, x, y, z := l.linear(cos), l.X, l.Y, zTerm(cos)
				dst.x = parent.x.times2d(m, x, y, z)
				dst.y = parent.y.times2d(m, x, y, z)
			} else if page.Kind != NoPose {
				return t, i
			}
		}
		from = 0
	}
	return len(trees), 0
}

// trees2d is [Trees] for nodes in pages of the kind Pose2d.
func trees2d(first *Page, trees [][]Node, from int) (tree, node int) {
	for t, nodes := range trees {
		for i := from; uint(i) < uint(len(nodes)); i++ {
			n := nodes[i]
			if page := pageOf(first, n.Loc); page.Kind == Pose2d {
				pose, dst, parent := page.operands(pageOf(first, n.Parent), n, unsafe.Sizeof(Local2{}))
				l := (*Local2)(pose)
				cos := l.Cos.Float()
				m, x, y, z := l.linear(cos), l.X, l.Y, zTerm(cos)
				dst.x = parent.x.times2d(m, x, y, z)
				dst.y = parent.y.times2d(m, x, y, z)
				if parent.untilted() {
					dst.z = parent.z
				} else {
					dst.z = parent.z.times2d(m, x, y, z)
				}
			} else if page.Kind != NoPose {
				return t, i
			}
		}
		from = 0
	}
	return len(trees), 0
}

// trees3d is [Trees] for nodes in pages of the kind Pose3d.
func trees3d(first *Page, trees [][]Node, from int) (tree, node int) {
	for t, nodes := range trees {
		for i := from; uint(i) < uint(len(nodes)); i++ {
			n := nodes[i]
			if page := pageOf(first, n.Loc); page.Kind == Pose3d {
				pose, dst, parent := page.operands(pageOf(first, n.Parent), n, unsafe.Sizeof(Local3{}))
				compose3(dst, parent, (*Local3)(pose))
			} else if page.Kind != NoPose {
				return t, i
			}
		}
		from = 0
	}
	return len(trees), 0
}

func flat2Portable(dst []Global, src []Local2) {
	dst = dst[:len(src)]
	for i := range src {
		l, to := &src[i], dst[i].matrix.rows()
		m := l.linear(l.Cos.Float())
		to.x = row{m.a + 0, 0 - m.b, 0, l.X + 0}
		to.y = row{m.c + 0, m.d + 0, 0, l.Y + 0}
		to.z = row{0, 0, 1, 0}
	}
}

func flat3Portable(dst []Global, src []Local3) {
	dst = dst[:len(src)]
	for i := range src {
		l, to := &src[i], dst[i].matrix.rows()
		x, y, z, w := l.QX, l.QY, l.QZ, l.QW.Float()
		xAxis, yAxis, zAxis := axis(x, y, z, w, l.SX.Float()), axis(y, z, x, w, l.SY.Float()), axis(z, x, y, w, l.SZ.Float())
		to.x = row{xAxis.first + 0, yAxis.third + 0, zAxis.second + 0, l.X + 0}
		to.y = row{xAxis.second + 0, yAxis.first + 0, zAxis.third + 0, l.Y + 0}
		to.z = row{xAxis.third + 0, yAxis.second + 0, zAxis.first + 0, l.Z + 0}
	}
}

// mismatchPortable narrows the difference down: to a block, then to a cache line, a word and a byte.
func mismatchPortable(a, b []byte) int {
	const block, line, word = 512, 64, 8
	at := 0
	if runtime.GOARCH != "wasm" { // there bytes.Equal compares one byte at a time, and elsewhere it is vectorised
		for at+block <= len(a) && bytes.Equal(a[at:at+block], b[at:at+block]) {
			at += block
		}
	}
	for ; at+line <= len(a); at += line {
		x, y := (*[line]byte)(a[at:]), (*[line]byte)(b[at:])
		differ := func(i int) uint64 { return binary.LittleEndian.Uint64(x[i:]) ^ binary.LittleEndian.Uint64(y[i:]) }
		if differ(0)|differ(8)|differ(16)|differ(24)|differ(32)|differ(40)|differ(48)|differ(56) != 0 {
			break
		}
	}
	for at+word <= len(a) && binary.LittleEndian.Uint64(a[at:]) == binary.LittleEndian.Uint64(b[at:]) {
		at += word
	}
	for at < len(a) && a[at] == b[at] {
		at++
	}
	return at
}
