package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// solidPose is the pose of a node with a Transform3d, after the tick in which it moved and before.
type solidPose struct{ now, before frame3d }

func (s *solidPose) move(g *transform.GlobalTransform, ticked bool) {
	if ticked {
		s.before = s.now
	}
	if s.now = frameOf(g); fmath.Dot3(s.before.x, s.now.x) <= 0 || fmath.Dot3(s.before.y, s.now.y) <= 0 {
		s.before.x, s.before.y = s.now.x, s.now.y
	}
}

func back(now, before *mgl32.Vec3, lag float32) mgl32.Vec3 {
	if lag == 0 {
		return *now
	}
	return mgl32.Vec3{blend(now[0], before[0], lag), blend(now[1], before[1], lag), blend(now[2], before[2], lag)}
}

func (p *painter) solidPosition(i uint32) mgl32.Vec3 {
	return back(&p.solids[i].now.at, &p.solids[i].before.at, p.lagOf(&p.nodes[i]))
}

func (p *painter) solidFrame(i uint32) frame3d {
	s, lag := &p.solids[i], p.lagOf(&p.nodes[i])
	return frame3d{back(&s.now.x, &s.before.x, lag), back(&s.now.y, &s.before.y, lag), p.solidPosition(i)}
}

func (p *painter) aim3d() {
	var e election
	var lens Camera3d
	var pose frame3d
	for b := range p.eyes.Batches() {
		for i, id := range b.ID {
			if slot := p.existing(id); slot != 0 && p.nodes[slot].flags&solid != 0 && e.wins(p.world, id, b.Camera[i].Priority) {
				lens, pose = b.Camera[i], p.solidFrame(slot)
			}
		}
	}
	p.shot.view3d = view3dFrom(pose, e.winner != 0, lens, p.shot.view.Size)
}

// emitSolid draws a node through the 3D camera. Where its plane is at one depth
// the result is affine. Otherwise it is drawn flat on the side, and warped.
func (p *painter) emitSolid(i uint32, inherited, alpha float32) {
	n, v, f := &p.nodes[i], &p.shot.view3d, p.solidFrame(i)
	if b, ok := p.billboard.Value(p.ties[i].id); ok && b.Upright {
		f.x = fmath.Mul3(fmath.Normalize3(fmath.Cross3(v.forward, f.y)), fmath.Len3(f.x))
	} else if ok {
		f.x, f.y = fmath.Mul3(v.right, fmath.Len3(f.x)), fmath.Mul3(v.up, fmath.Len3(f.y))
	}
	plane := frame3d{v.seen(f.x), v.seen(f.y), v.seen(f.at.Sub(v.eye))}
	depth, spread := plane.at[2], float32((magnitude(plane.x[2])+magnitude(plane.y[2]))*p.ties[i].reach)
	bounded := n.kinds&p.boundless == 0
	if !(depth <= v.far) || bounded && !(depth+spread >= v.near) {
		return
	}
	draw := func(pen func(alpha float32) *Pen) {
		if n.kinds&spriteKind != 0 {
			first, c := pen(1), &p.cuts.all[n.cut]
			m := first.Transform.Mul(Affine{AX: c.width, BY: c.height, X: c.left, Y: c.top})
			if colour := fainter(n.colour, inherited); colour.A > 0 {
				first.Quad(c.texture, Picture{nil, c.u0, c.v0, c.u1, c.v1}.quad(m, colour))
			}
		}
		p.emitKinds(i, func() *Pen { return pen(alpha) })
	}
	k := p.shot.scale / v.divisor(greater(depth, v.near))
	middle := p.shot.viewport.Min.Add(p.shot.viewport.Max).Mul(0.5)
	level := spread == 0 || bounded && (!v.perspective || spread < depth/4096)
	if level && depth-spread >= v.near {
		m := Affine{AX: plane.x[0] * k, AY: plane.x[1] * k, BX: plane.y[0] * k, BY: plane.y[1] * k, X: float32(plane.at[0]*k) + middle[0], Y: float32(plane.at[1]*k) + middle[1]}
		draw(func(alpha float32) *Pen { return p.penFor(m, alpha) })
		return
	}
	// The flat drawing has about as many pixels as the result, so that text and curves get the detail they need.
	density := mgl32.Clamp(k*v.focus*greater(fmath.Len3(f.x), fmath.Len3(f.y)), 1.0/1024, 1024)
	w := &p.warper
	w.flat.reset()
	w.out, w.view, w.clip, w.middle, w.scale = &p.display.builder, v, p.shot.viewport, middle, p.shot.scale
	w.plane = frame3d{plane.x.Mul(1 / density), plane.y.Mul(-1 / density), plane.at}
	draw(func(alpha float32) *Pen {
		pen := p.penFor(Affine{AX: density, BY: -density}, alpha)
		pen.out, pen.clip, pen.tilt = &w.flat, grown(Rect{}, 1e12, 1e12), w
		return pen
	})
	w.flush()
}
