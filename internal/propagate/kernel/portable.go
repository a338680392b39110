package kernel

import "bytes"

// These are the bulk routines in plain Go. bulk.go says what each does, and compose.go why they add 0.

func treesPortable(pages []Page, trees [][]Node, from int) (tree, node int) {
	matrix := func(loc uint32) *Affine { return &pages[loc>>RowBits].GlobalAt(loc).matrix }
	for t, nodes := range trees {
		for i, n := range nodes[from:] {
			switch page := &pages[n.Loc>>RowBits]; page.Kind {
			case Pose2d, Planar2d:
				compose2(matrix(n.Loc), matrix(n.Parent), rowAt[Local2](page.Local, n.Loc))
			case Pose3d:
				compose3(matrix(n.Loc), matrix(n.Parent), rowAt[Local3](page.Local, n.Loc))
			case Custom:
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
	// bytes.Equal is vectorised on most platforms, but does not say where a difference is. So narrow it down.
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
