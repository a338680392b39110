package kernel

// These functions define the results that the assembly must match, so their order of operations matters.
// Each float32(a*b) stops the compiler from fusing the product with a sum. Each "+ 0" matches an
// addition in a vector lane that has nothing else to add, and turns -0 into 0.
//
// The arithmetic is cut into steps that are small enough to inline, because a call is costly in WebAssembly.
// The steps pass scalars and structs of up to four fields, which the compiler keeps in registers, unlike arrays.

// Compose2 returns parent times the matrix of l.
func Compose2(parent *Affine, l *Local2) (m Affine) {
	dst, p, cos := m.rows(), parent.rows(), l.Cos.Float()
	linear, z := l.linear(cos), zTerm(cos)
	dst.x, dst.y, dst.z = p.x.times2d(linear, l.X, l.Y, z), p.y.times2d(linear, l.X, l.Y, z), p.z
	if !p.untilted() {
		dst.z = p.z.times2d(linear, l.X, l.Y, z)
	}
	return m
}

// Compose3 returns parent times the matrix of l.
func Compose3(parent *Affine, l *Local3) (m Affine) {
	compose3(m.rows(), parent.rows(), l)
	return m
}

// linear2d is the rotation and scale of a 2D pose, as the rows (a, -b) and (c, d).
type linear2d struct{ a, b, c, d float32 }

// linear returns the rotation and scale of l. The caller decodes l's cosine, which it may need too.
func (l *Local2) linear(cos float32) linear2d {
	sx, sy := l.SX.Float(), l.SY.Float()
	return linear2d{float32(cos * sx), float32(l.Sin * sy), float32(l.Sin * sx), float32(cos * sy)}
}

// zTerm returns what a 2D pose adds to the Z column: 0, or NaN if its cosine is not finite.
// That matches the assembly, which adds cos*0 there.
func zTerm(cos float32) float32 {
	same := cos // cos - cos would look like a mistake to linters
	return cos - same
}

// times2d returns one row of a product, from that row of the parent. The 2D pose is given as
// its rotation and scale, its position and its zTerm.
func (p row) times2d(m linear2d, x, y, z float32) row {
	return row{
		float32(p.x*m.a) + float32(p.y*m.c) + 0,
		float32(p.y*m.d) - float32(p.x*m.b) + 0,
		p.z + z,
		float32(p.x*x) + float32(p.y*y) + p.w,
	}
}

// compose3 is Compose3 that writes to dst.
func compose3(dst, parent *rows, l *Local3) {
	x, y, z, w := l.QX, l.QY, l.QZ, l.QW.Float()
	xAxis, yAxis, zAxis := axis(x, y, z, w, l.SX.Float()), axis(y, z, x, w, l.SY.Float()), axis(z, x, y, w, l.SZ.Float())
	position := column{l.X, l.Y, l.Z}
	times := func(p row) row {
		return row{xAxis.dot(p.x, p.y, p.z, 0), yAxis.dot(p.y, p.z, p.x, 0), zAxis.dot(p.z, p.x, p.y, 0), position.dot(p.x, p.y, p.z, p.w)}
	}
	dst.x = times(parent.x)
	dst.y = times(parent.y)
	dst.z = times(parent.z)
}

// column is one column of a 3D pose's matrix. An axis starts at the diagonal and wraps round, so the
// Y axis is held as (y, z, x) and the Z axis as (z, x, y). That is the order of the assembly's lanes.
type column struct{ first, second, third float32 }

// axis returns the X axis of the matrix of a unit quaternion, times a scale. Given (y, z, x) it returns
// the Y axis, and given (z, x, y) the Z axis. A zero in the result may have either sign.
func axis(x, y, z, w, scale float32) column {
	y2, z2 := y+y, z+z
	return column{
		float32((1 - (float32(y*y2) + float32(z*z2))) * scale),
		float32((float32(x*y2) + float32(w*z2)) * scale),
		float32((float32(z*(x+x)) - float32(w*y2)) * scale),
	}
}

// dot returns the dot product of v and (a, b, c), plus offset. The order of the sum decides the rounding.
func (v column) dot(a, b, c, offset float32) float32 {
	return (float32(a*v.first) + float32(b*v.second)) + (float32(c*v.third) + offset)
}
