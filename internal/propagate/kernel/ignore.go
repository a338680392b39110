package kernel

import "github.com/diorama/diorama/internal/propagate/kernel/math64"

// Ignore has the memory layout of transform.Ignore. It says what an entity does not inherit from its parent.
type Ignore struct{ Position, Rotation, Scale, Layer bool }

// Frame returns the matrix that the entity's local pose is relative to: parent, less the ignored parts.
// A nil Ignore ignores nothing. Shear and mirroring count as scale; see [math64.Mat.Rotation].
func (i *Ignore) Frame(parent *Affine) Affine {
	m := *parent
	if i == nil {
		return m
	}
	if i.Position {
		m[3], m[7], m[11] = 0, 0, 0
	}
	switch {
	case i.Rotation && i.Scale:
		m.setLinear(math64.Identity())
	case i.Scale:
		m.setLinear(m.Linear().Rotation(math64.Identity()))
	case i.Rotation:
		linear := m.Linear()
		m.setLinear(linear.Rotation(math64.Identity()).Transpose().Mul(linear)) // a rotation's transpose undoes it
	}
	return m
}
