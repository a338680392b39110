package collision

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
	"github.com/diorama/diorama/transform"
)

// move gives a member the pose of a world transform, and does nothing if it has that one.
// It is most of the cost of a tick, so it and what it calls keep to single numbers, which stay in registers.
func (x *index) move(n *notes, m *member, g *transform.GlobalTransform) error {
	ax, ay, bx, by, toX, toY := g.Matrix2d()
	p := &m.pose
	if differ(p[0], ax)|differ(p[1], ay)|differ(p[2], bx)|differ(p[3], by) != 0 {
		p[0], p[1], p[2], p[3], p[4], p[5] = ax, ay, bx, by, toX, toY
		return x.place(n, m)
	}
	if differ(p[4], toX)|differ(p[5], toY) == 0 {
		return nil
	}
	return x.shift(n, m, toX, toY)
}

// place works out a member's bounds afresh.
func (x *index) place(n *notes, m *member) error {
	a, b := geom.Vec{X: float64(m.pose[0]), Y: float64(m.pose[1])}, geom.Vec{X: float64(m.pose[2]), Y: float64(m.pose[3])}
	if i := m.id.Index(); i < len(x.slowBelow) {
		x.slowBelow[i] = 0
	}
	m.disc, m.lone, m.absent = 0, grid.Box{}, m.first == none || a.Cross(b) == 0
	for i := m.first; i != none; i = x.pieces[i].next {
		p := &x.pieces[i]
		left, right, wide := p.extent(m.pose[0], m.pose[2])
		low, high, tall := p.extent(m.pose[1], m.pose[3])
		if !(wide <= MaxCoordinate && tall <= MaxCoordinate) {
			return errPose(&m.pose)
		}
		offsets := grid.Box{MinX: left, MinY: low, MaxX: right, MaxY: high}
		if p.offsets = offsets; m.absent {
			x.grid.Unset(&n.edits, i)
		} else if p.next == none && i == m.first {
			if m.lone = offsets; !p.dot {
				break
			}
			if scale, even := geom.Even(a, b); even {
				m.disc = float32(float64(p.radius) * scale)
			}
		}
	}
	return x.shift(n, m, m.pose[4], m.pose[5])
}

// extent bounds a piece along one axis of the world, of which a and b are the shares in its own two. Reach is the greater magnitude.
func (p *piece) extent(a, b float32) (low, high, reach float32) {
	round := float32(float32(math.Sqrt(float64(float32(a*a)+float32(b*b)))) * p.radius)
	if !(round >= 0x1p-20*p.radius && round <= MaxCoordinate) { // the squares may have left the range of a float32
		round = float32((abs(a) + abs(b)) * p.radius)
	}
	if round = float32(round * 1.0001); p.dot {
		return -round, round, round
	}
	c := &p.core
	left, right, bottom, top := float32(a*c.MinX), float32(a*c.MaxX), float32(b*c.MinY), float32(b*c.MaxY)
	centre, half := float32((left+right+bottom+top)*0.5), float32((abs(right-left)+abs(top-bottom))*0.5)+round
	reach = abs(centre) + half
	half += float32((abs(left) + abs(right) + abs(bottom) + abs(top)) * 0x1p-21)
	return centre - half, centre + half, reach
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// farther returns the greater of two magnitudes, or NaN.
func farther(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a)<<1, math.Float32bits(b)<<1) >> 1)
}

// rounding is the share of a position that covers the rounding of adding offsets to it.
const rounding = 0x1p-22

func (x *index) shift(n *notes, m *member, toX, toY float32) error {
	m.pose[4], m.pose[5] = toX, toY
	x.markChanged(n, m.id)
	far := farther(toX, toY)
	if !(far <= MaxCoordinate) {
		return errPose(&m.pose)
	}
	if m.lone.MinX != m.lone.MaxX {
		x.grid.Set(&n.edits, m.first, m.lone.At(toX, toY, float32(far*rounding)))
		return nil
	}
	for i := m.first; i != none && !m.absent; i = x.pieces[i].next {
		x.grid.Set(&n.edits, i, x.pieces[i].offsets.At(toX, toY, float32(far*rounding)))
	}
	return nil
}

func differ(a, b float32) uint32 { return math.Float32bits(a) ^ math.Float32bits(b) }

func errPose(m *mgl32.Mat2x3) error {
	return fmt.Errorf("%w: its position (%v, %v) and axes (%v, %v), (%v, %v) must be finite and keep it within %g",
		ErrRange, m[4], m[5], m[0], m[1], m[2], m[3], MaxCoordinate)
}
