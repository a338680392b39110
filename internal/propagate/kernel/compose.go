package kernel

// These functions define the results that the assembly must match, so their order of operations matters.
// Each float32(a*b) stops the compiler from fusing the product with a sum. Each "+ 0" matches an
// addition in a vector lane that has nothing else to add, and turns -0 into 0.

// Compose2 returns parent times the matrix of l.
func Compose2(parent *Affine, l *Local2) (m Affine) {
	compose2(&m, parent, l)
	return m
}

// Compose3 returns parent times the matrix of l.
func Compose3(parent *Affine, l *Local3) (m Affine) {
	compose3(&m, parent, l)
	return m
}

// compose2 is Compose2 that writes to dst. Its row function computes one row of the product from that row of the parent.
func compose2(dst, parent *Affine, l *Local2) {
	a, b, c, d := l.linear()
	x, y := l.X, l.Y
	zero := float32(l.Cos.Float()*0) + 0 // the assembly adds cos*0 to the Z column, so a cosine that is not finite gives NaN there
	row := func(dst, p *[4]float32) {
		p0, p1 := p[0], p[1]
		dst[0] = float32(p0*a) + float32(p1*c) + 0
		dst[1] = float32(p1*d) - float32(p0*b) + 0
		dst[2] = p[2] + zero
		dst[3] = float32(p0*x) + float32(p1*y) + p[3]
	}
	row(dst.row(0), parent.row(0))
	row(dst.row(1), parent.row(1))
	if parent.untilted() { // it is parallel to the XY plane, so a 2D pose leaves the Z row as it is
		*dst.row(2) = *parent.row(2)
	} else {
		row(dst.row(2), parent.row(2))
	}
}

func compose3(dst, parent *Affine, l *Local3) {
	var m Affine
	l.matrix(&m)
	// The order of the terms in each sum is that of the assembly's lanes, and decides the rounding.
	row := func(dst, p *[4]float32) {
		p0, p1, p2 := p[0], p[1], p[2]
		dst[0] = (float32(p0*m[0]) + float32(p1*m[4])) + (float32(p2*m[8]) + 0)
		dst[1] = (float32(p1*m[5]) + float32(p2*m[9])) + (float32(p0*m[1]) + 0)
		dst[2] = (float32(p2*m[10]) + float32(p0*m[2])) + (float32(p1*m[6]) + 0)
		dst[3] = (float32(p0*m[3]) + float32(p1*m[7])) + (float32(p2*m[11]) + p[3])
	}
	row(dst.row(0), parent.row(0))
	row(dst.row(1), parent.row(1))
	row(dst.row(2), parent.row(2))
}

// linear returns the rotation and scale of l as the rows (a, -b) and (c, d).
func (l *Local2) linear() (a, b, c, d float32) {
	cos, sx, sy := l.Cos.Float(), l.SX.Float(), l.SY.Float()
	return float32(cos * sx), float32(l.Sin * sy), float32(l.Sin * sx), float32(cos * sy)
}

// matrix sets m to the matrix of l, in which a zero may have either sign.
func (l *Local3) matrix(m *Affine) {
	x, y, z, w := l.QX, l.QY, l.QZ, l.QW.Float()
	sx, sy, sz := l.SX.Float(), l.SY.Float(), l.SZ.Float()
	x2, y2, z2 := x+x, y+y, z+z
	xx, yy, zz := float32(x*x2), float32(y*y2), float32(z*z2)
	xy, yz, zx := float32(x*y2), float32(y*z2), float32(z*x2)
	wx, wy, wz := float32(w*x2), float32(w*y2), float32(w*z2)
	m[0], m[1], m[2], m[3] = float32((1-(yy+zz))*sx), float32((xy-wz)*sy), float32((zx+wy)*sz), l.X
	m[4], m[5], m[6], m[7] = float32((xy+wz)*sx), float32((1-(zz+xx))*sy), float32((yz-wx)*sz), l.Y
	m[8], m[9], m[10], m[11] = float32((zx-wy)*sx), float32((yz+wx)*sy), float32((1-(xx+yy))*sz), l.Z
}
