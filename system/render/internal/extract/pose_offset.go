package extract

import (
	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/transform/fmath"
)

// This file has the arithmetic of the [Smoother]. It treats a 2D pose as a [Pose3d] in the XY plane,
// and an offset as the difference between two poses, element by element.

func pose3dOf2d(m *renderdata.Affine) Pose3d {
	return Pose3d{mgl32.Vec3{m.AX, m.AY}, mgl32.Vec3{m.BX, m.BY}, mgl32.Vec3{m.X, m.Y}}
}

func (p *Pose3d) flat() renderdata.Affine {
	return renderdata.Affine{AX: p.X[0], AY: p.X[1], BX: p.Y[0], BY: p.Y[1], X: p.Position[0], Y: p.Position[1]}
}

// truePose returns a node's pose after the latest tick. It has no offset between [Smoother.Unapply] and the end of [Smoother.Apply].
func (s *Store) truePose(slot uint32) Pose3d {
	if n := &s.Nodes[slot]; n.Flags&Is3d == 0 {
		return pose3dOf2d(&n.Pose)
	}
	return s.motions3d[slot].pose
}

// motion returns both of a node's poses.
func (s *Store) motion(slot uint32) motion3d {
	if n := &s.Nodes[slot]; n.Flags&Is3d == 0 {
		return motion3d{pose3dOf2d(&n.Pose), pose3dOf2d(&n.Previous)}
	}
	return s.motions3d[slot]
}

// setMotion sets both of a node's poses, and the tick in which it went from one to the other.
func (s *Store) setMotion(slot uint32, m *motion3d, movedTick uint32) {
	n := &s.Nodes[slot]
	if n.Pose, n.Previous, n.MovedTick = m.pose.flat(), m.previous.flat(), movedTick; n.Flags&Is3d != 0 {
		s.motions3d[slot] = *m
	}
}

// addScaled adds a multiple of another pose or offset.
func (p *Pose3d) addScaled(other *Pose3d, factor float32) {
	for i := range 3 {
		p.X[i] += float32(other.X[i] * factor)
		p.Y[i] += float32(other.Y[i] * factor)
		p.Position[i] += float32(other.Position[i] * factor)
	}
}

// carry returns the offset of a child that is fixed to the pose p, when p has the given offset.
// What the child has outside the plane of p's two axes is carried without turning.
func (p *Pose3d) carry(offset, child *Pose3d) Pose3d {
	xx, xy, yy := fmath.Dot3(p.X, p.X), fmath.Dot3(p.X, p.Y), fmath.Dot3(p.Y, p.Y)
	determinant := float32(xx*yy) - float32(xy*xy)
	if !(determinant > 0) {
		return Pose3d{Position: offset.Position}
	}
	// change writes a vector as a sum of multiples of p's axes, and returns the same sum of their offsets.
	change := func(v mgl32.Vec3) mgl32.Vec3 {
		vx, vy := fmath.Dot3(v, p.X), fmath.Dot3(v, p.Y)
		alongX, alongY := (float32(vx*yy)-float32(vy*xy))/determinant, (float32(vy*xx)-float32(vx*xy))/determinant
		return fmath.AddScaled3(fmath.AddScaled3(mgl32.Vec3{}, offset.X, alongX), offset.Y, alongY)
	}
	return Pose3d{change(child.X), change(child.Y), offset.Position.Add(change(child.Position.Sub(p.Position)))}
}
