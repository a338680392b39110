package particles

import (
	"math"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// projection is all that it takes to turn the particles of one cloud into quads, in one view of one frame. It is a [render.QuadSource].
type projection struct {
	particles []particle
	toScreen  render.Affine // from the space in which the particles move
	now       float32       // in seconds from the cloud's epoch
	look      look

	scale              float32 // the emitter's, which multiplies sizes
	gravityX, gravityY float32
	drag               float32
	spins, aligned     bool

	widths keys[float32]
	colors keys[wideColor]
}

// projections hands out those of one frame, each of which must last until the frame ends. The zero value is ready.
type projections struct {
	pool []*projection
	used int
}

// draw adds a cloud's particles to the frame. ToScreen is the map from their space, and scale is that of their emitter.
func (all *projections) draw(pen *render.Pen, c *cloud, e *Emitter, l *look, toScreen *render.Affine, scale float32) {
	if c.empty() {
		return
	}
	if all.used == len(all.pool) {
		all.pool = append(all.pool, new(projection))
	}
	p := all.pool[all.used]
	p.particles, p.toScreen, p.now, p.look = c.particles[c.head:], *toScreen, float32(pen.Seconds()-c.epoch), *l
	p.scale, p.gravityX, p.gravityY, p.drag, p.spins, p.aligned = scale, e.Gravity[0]*scale, e.Gravity[1]*scale, e.Drag, e.Spin != Range{}, e.Aligned
	setKeys(&p.widths, e.Sizes, l.width, func(width float32) float32 { return width })
	setKeys(&p.colors, e.Colors, render.Color{}, func(c render.Color) wideColor { return premultiply(c, pen.Opacity) })
	if e.Round && e.Image == "" {
		pen.Filter = render.Linear
	}
	pen.Quads(l.picture.Texture, len(p.particles), p)
	all.used++
}

// beginFrame takes back the projections of the frame before.
func (all *projections) beginFrame() {
	for _, p := range all.pool[:all.used] {
		p.particles = nil
	}
	all.used = 0
}

// FillQuads writes a quad for each particle that is alive.
// Each float32() around a product forbids a fused multiply-add, so that every processor gives the same bits.
func (p *projection) FillQuads(first int, quads []render.Quad) (written int) {
	particles := p.particles[first:][:len(quads)]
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
		stage := uint32(int32(lived * wholeLife))
		fromWidth, toWidth, share := p.widths.around(stage)
		width := (fromWidth + float32((toWidth-fromWidth)*float32(float32(int32(share))/wholeLife))) * s.scale
		ax, ay, bx, by = float32(ax*width), float32(ay*width), float32(bx*width), float32(by*width)

		q := &quads[written]
		q.X = float32(m.AX*x) + float32(m.BX*y) + m.X - float32((ax+bx)*0.5)
		q.Y = float32(m.AY*x) + float32(m.BY*y) + m.Y - float32((ay+by)*0.5)
		q.AX, q.AY, q.BX, q.BY = ax, ay, bx, by
		q.U0, q.V0, q.U1, q.V1, q.Color = picture.U0, picture.V0, picture.U1, picture.V1, mix(p.colors.around(stage))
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
