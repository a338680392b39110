package kernel

import (
	"math"
	"unsafe"

	"github.com/diorama/diorama/internal/propagate/kernel/math64"
)

// Affine is a 3×4 matrix, stored row by row. The first three columns are the X, Y and Z axes,
// and the last is the translation.
type Affine [12]float32

// Identity returns the matrix that changes nothing.
func Identity() Affine { return Affine{0: 1, 5: 1, 10: 1} }

// Linear returns the rotation, scale and shear of m.
func (m *Affine) Linear() math64.Mat { return math64.Mat{m.column(0), m.column(1), m.column(2)} }

// Translation returns the last column of m.
func (m *Affine) Translation() math64.Vec { return m.column(3) }

// ResetLastRow sets m's Z row to (0, 0, 1, 0), which puts it in the XY plane.
func (m *Affine) ResetLastRow() { m.rows().z = row{0, 0, 1, 0} }

// rows is an Affine as structs, which the compiler can load into registers. Both types are twelve floats in a row.
type rows struct{ x, y, z row }

type row struct{ x, y, z, w float32 }

func (m *Affine) rows() *rows { return (*rows)(unsafe.Pointer(m)) }

func (m *Affine) column(i int) math64.Vec { return math64.Widen([3]float32{m[i], m[4+i], m[8+i]}) }

func (m *Affine) setLinear(linear math64.Mat) {
	for i, axis := range linear {
		v := axis.Narrow()
		m[i], m[4+i], m[8+i] = v[0], v[1], v[2]
	}
}

// untilted reports whether m keeps its XY plane parallel to the world's, as every matrix in
// a 2D hierarchy does. A 2D child then has the same last row.
func (m *rows) untilted() bool {
	return math.Float32bits(m.z.x)|math.Float32bits(m.z.y) == 0
}
