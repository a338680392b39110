package kernel

import "github.com/diorama/diorama/internal/propagate/kernel/wide"

// Linear returns the rotation, scale and shear of m.
func (m *Affine) Linear() wide.Mat { return wide.Mat{m.column(0), m.column(1), m.column(2)} }

// Translation returns the last column of m.
func (m *Affine) Translation() wide.Vec { return m.column(3) }

func (m *Affine) column(i int) wide.Vec { return wide.Of([3]float32{m[i], m[4+i], m[8+i]}) }

func (m *Affine) setLinear(linear wide.Mat) {
	for i, axis := range linear {
		v := axis.Narrow()
		m[i], m[4+i], m[8+i] = v[0], v[1], v[2]
	}
}

// Without returns parent as it is seen by a child that ignores the given parts.
// Shear and mirroring count as scale; see [wide.Mat.Rotation].
func Without(parent *Affine, position, rotation, scale bool) Affine {
	m := *parent
	if position {
		m[3], m[7], m[11] = 0, 0, 0
	}
	switch {
	case rotation && scale:
		m.setLinear(wide.Identity())
	case scale:
		m.setLinear(m.Linear().Rotation(wide.Identity()))
	case rotation:
		linear := m.Linear()
		m.setLinear(linear.Rotation(wide.Identity()).Transpose().Mul(linear))
	}
	return m
}
