package collision

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
	"github.com/diorama/diorama/transform"
)

// move gives a member a pose, and does nothing if it has that one.
func (x *index) move(slot int32, pose *mgl32.Mat2x3) error {
	m := &x.members[slot]
	if differ(m.pose[0], pose[0])|differ(m.pose[1], pose[1])|differ(m.pose[2], pose[2])|differ(m.pose[3], pose[3]) != 0 {
		return x.place(slot, pose)
	}
	if differ(m.pose[4], pose[4])|differ(m.pose[5], pose[5]) == 0 {
		return nil
	}
	return x.shift(m, pose[4], pose[5])
}

// place works out a member's bounds afresh.
func (x *index) place(slot int32, pose *mgl32.Mat2x3) error {
	m, wide := &x.members[slot], widePose(pose)
	m.pose, m.disc, m.lone, m.absent = *pose, 0, grid.Box{}, m.first == none || wide.Collapsed()
	round := geom.Vec{X: geom.Vec{X: wide.X.X, Y: wide.Y.X}.Len(), Y: geom.Vec{X: wide.X.Y, Y: wide.Y.Y}.Len()}
	for i := m.first; i != none; i = x.pieces[i].next {
		p := &x.pieces[i]
		bounds, margin := wide.TurnRect(p.core.Rect()), round.Mul(float64(p.radius)*1.0001)
		bounds = geom.Rect{Min: bounds.Min.Sub(margin), Max: bounds.Max.Add(margin)}
		if !(bounds.Reach() <= MaxCoordinate) {
			x.dropPieces(slot)
			return errPose(pose)
		}
		if p.offsets = grid.Cover(bounds.Grow(bounds.Reach() * 0x1p-22)); m.absent {
			x.grid.Unset(i)
		} else if p.next == none && i == m.first {
			if m.lone = p.offsets; p.core != (grid.Box{}) {
				break
			}
			if scale, even := wide.Even(); even {
				m.disc = float32(float64(p.radius) * scale)
			}
		}
	}
	return x.shift(m, pose[4], pose[5])
}

// magnitude returns the greater of two, or NaN.
func magnitude(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a)<<1, math.Float32bits(b)<<1) >> 1)
}

// rounding is the share of a position that covers the rounding of adding offsets to it.
const rounding = 0x1p-22

func (x *index) shift(m *member, toX, toY float32) error {
	m.pose[4], m.pose[5] = toX, toY
	x.markChanged(m.id)
	far := magnitude(toX, toY)
	if !(far <= MaxCoordinate) {
		return errPose(&m.pose)
	}
	for i := m.first; i != none && !m.absent; i = x.pieces[i].next {
		x.grid.Set(i, x.pieces[i].offsets.At(toX, toY, float32(far*rounding)))
	}
	return nil
}

// shiftAll does what move would for as long as members of one piece have only been shifted, and returns how many
// it did. It is most of the cost of a tick, so it makes no calls.
func (x *index) shiftAll(ids []entity.ID, globals []transform.GlobalTransform) int {
	globals = globals[:len(ids)]
	seats, members := x.seats, x.members
	for i, id := range ids {
		if id.Index() >= len(seats) || seats[id.Index()].slot == 0 {
			return i
		}
		m := &members[seats[id.Index()].slot-1]
		ax, ay, bx, by, toX, toY := globals[i].Matrix2d()
		far := magnitude(toX, toY)
		if m.id != id || differ(m.pose[0], ax)|differ(m.pose[1], ay)|differ(m.pose[2], bx)|differ(m.pose[3], by) != 0 ||
			m.lone.MinX == m.lone.MaxX || !(far <= MaxCoordinate) {
			return i
		}
		if differ(m.pose[4], toX)|differ(m.pose[5], toY) != 0 {
			m.pose[4], m.pose[5] = toX, toY
			x.markChanged(id)
			x.grid.Set(m.first, m.lone.At(toX, toY, float32(far*rounding)))
		}
	}
	return len(ids)
}

func differ(a, b float32) uint32 { return math.Float32bits(a) ^ math.Float32bits(b) }

func errPose(m *mgl32.Mat2x3) error {
	return fmt.Errorf("%w: its position (%v, %v) and axes (%v, %v), (%v, %v) must be finite and keep it within %g",
		ErrRange, m[4], m[5], m[0], m[1], m[2], m[3], MaxCoordinate)
}
