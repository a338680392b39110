package math64

import "math"

// Mat is a matrix of three columns: the images of the X, Y and Z axes.
type Mat [3]Vec

// Identity returns the matrix that changes nothing.
func Identity() Mat { return Mat{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

// Apply returns m times v.
func (m Mat) Apply(v Vec) Vec { return m[0].Mul(v.X).Add(m[1].Mul(v.Y)).Add(m[2].Mul(v.Z)) }

// Mul returns m times n.
func (m Mat) Mul(n Mat) Mat { return Mat{m.Apply(n[0]), m.Apply(n[1]), m.Apply(n[2])} }

// Transpose swaps rows and columns, which inverts a rotation.
func (m Mat) Transpose() Mat {
	return Mat{{m[0].X, m[1].X, m[2].X}, {m[0].Y, m[1].Y, m[2].Y}, {m[0].Z, m[1].Z, m[2].Z}}
}

// Inverse returns the inverse of m. It reports false if m is not finite, or is singular as far
// as float32 can tell: when the terms of its determinant cancel down to their rounding
// errors. How large or small its rows and columns are does not matter.
func (m Mat) Inverse() (Mat, bool) {
	rows := Mat{m[1].Cross(m[2]), m[2].Cross(m[0]), m[0].Cross(m[1])}
	det := m[0].Dot(rows[0])
	y, z := m[1].Abs(), m[2].Abs()
	// terms is the sum of the magnitudes of the determinant's six products.
	terms := m[0].Abs().Dot(Vec{
		float64(y.Y*z.Z) + float64(y.Z*z.Y),
		float64(y.Z*z.X) + float64(y.X*z.Z),
		float64(y.X*z.Y) + float64(y.Y*z.X),
	})
	if !(math.Abs(det) > Roundoff*terms) {
		return Mat{}, false
	}
	return Mat{rows[0].Div(det), rows[1].Div(det), rows[2].Div(det)}.Transpose(), true
}

// Rotation returns the rotation whose Y axis points along that of m, and whose
// Z axis is as near to that of m as it can then be. X follows from those two,
// so a mirror is always taken to be in X, and a 2D matrix gives a 2D rotation.
// Where m has collapsed too far to give two axes, the rest come from fallback, which is a rotation.
func (m Mat) Rotation(fallback Mat) Mat {
	var r Mat
	// Take the first two usable axes, in the order Y, Z, X. The third is their cross product.
	first, firstAxis := -1, Vec{}
	for _, source := range [...]*Mat{&m, &fallback} {
		for _, i := range [...]int{1, 2, 0} {
			if i == first {
				continue
			}
			axis, ok := source[i].OrthonormalTo(firstAxis)
			if !ok {
				continue
			}
			r[i] = axis
			if first >= 0 {
				last := 3 - first - i
				r[last] = r[(last+1)%3].Cross(r[(last+2)%3])
				return r
			}
			first, firstAxis = i, axis
		}
	}
	return fallback
}

// ScaleAlong returns how far each axis of m reaches along the same axis of the
// rotation r: the scale of m, if r is its rotation.
func (m Mat) ScaleAlong(r Mat) Vec { return Vec{m[0].Dot(r[0]), m[1].Dot(r[1]), m[2].Dot(r[2])} }
