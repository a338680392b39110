package particles

import (
	"math"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// projection is all that it takes to turn the particles of one cloud into quads, in one view of one frame.
type projection struct {
	toScreen render.Affine // from the space in which the particles move
	now      float32       // in seconds from the cloud's epoch
	stages   *[gradientSteps]stage
	look     look

	scale              float32 // the emitter's, which multiplies sizes
	gravityX, gravityY float32
	drag               float32
	spins, aligned     bool
}

// draw adds a cloud's particles to the frame. ToScreen is the map from their space, and scale is that of their emitter.
func (c *cloud) draw(pen *render.Pen, e *Emitter, l *look, toScreen render.Affine, scale float32) {
	if c.empty() {
		return
	}
	c.gradient.update(e, l.width, pen.Opacity)
	p := projection{
		toScreen: toScreen, now: float32(pen.Seconds() - c.epoch), stages: c.gradient.stages, look: *l,
		scale: scale, gravityX: e.Gravity[0] * scale, gravityY: e.Gravity[1] * scale, drag: e.Drag, spins: e.Spin != Range{}, aligned: e.Aligned,
	}
	const run = 256 // so that the quads are still in the first-level cache when the pen tests them against the view
	for rest := c.particles[c.head:]; len(rest) > 0; {
		some := rest[:min(len(rest), run)]
		pen.Quads(l.picture.Texture, len(some), func(quads []render.Quad) int { return p.project(quads, some) })
		rest = rest[len(some):]
	}
}

// project writes a quad for each particle that is alive, and returns how many those are.
// Each float32() around a product forbids a fused multiply-add, so that every processor gives the same bits.
func (p *projection) project(quads []render.Quad, particles []particle) (written int) {
	m, picture := &p.toScreen, &p.look.picture
	// The axes of an upright particle that is one unit wide, on the screen. The second points down the picture.
	height := -p.scale * p.look.aspect
	uprightAX, uprightAY, uprightBX, uprightBY := m.AX*p.scale, m.AY*p.scale, m.BX*height, m.BY*height
	for i := range particles {
		s := &particles[i]
		age := p.now - s.born
		lived := float32(age * s.agingRate)
		if !(lived >= 0 && lived < 1) {
			continue
		}
		coasted, fallen := age, float32(age*age*0.5)
		if p.drag != 0 {
			coasted, fallen = travel(age, p.drag)
		}
		x := s.x + float32(s.vx*coasted) + float32(p.gravityX*fallen)
		y := s.y + float32(s.vy*coasted) + float32(p.gravityY*fallen)

		ax, ay, bx, by := uprightAX, uprightAY, uprightBX, uprightBY
		if p.spins || p.aligned {
			cos, sin := p.heading(s, age)
			ax, ay = float32(float32(m.AX*cos)+float32(m.BX*sin))*p.scale, float32(float32(m.AY*cos)+float32(m.BY*sin))*p.scale
			bx, by = float32(float32(m.BX*cos)-float32(m.AX*sin))*height, float32(float32(m.BY*cos)-float32(m.AY*sin))*height
		}
		now := &p.stages[int32(lived*gradientSteps)&(gradientSteps-1)]
		width := now.width * s.scale
		ax, ay, bx, by = float32(ax*width), float32(ay*width), float32(bx*width), float32(by*width)

		q := &quads[written]
		q.X = float32(m.AX*x) + float32(m.BX*y) + m.X - float32((ax+bx)*0.5)
		q.Y = float32(m.AY*x) + float32(m.BY*y) + m.Y - float32((ay+by)*0.5)
		q.AX, q.AY, q.BX, q.BY = ax, ay, bx, by
		q.U0, q.V0, q.U1, q.V1, q.Color = picture.U0, picture.V0, picture.U1, picture.V1, now.color
		written++
	}
	return written
}

// heading returns the direction of a particle's width.
func (p *projection) heading(s *particle, age float32) (cos, sin float32) {
	if !p.aligned {
		return direction(s.angle + float32(s.spin*age)).Elem()
	}
	// The velocity is the derivative of [travel], scaled here by (1 + drag*age)², which does not change its direction.
	slowing := float32(p.drag * age)
	ratio := (1 + slowing) / (2 + slowing)
	pull := age * (4 + slowing) * ratio * ratio
	vx, vy := s.vx+float32(p.gravityX*pull), s.vy+float32(p.gravityY*pull)
	speed := fmath.Sqrt(float32(vx*vx) + float32(vy*vy))
	if !(speed > 0 && speed <= math.MaxFloat32) {
		return 1, 0
	}
	return vx / speed, vy / speed
}
