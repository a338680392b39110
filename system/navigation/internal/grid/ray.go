package grid

import "math"

// Ray visits the cells that a half line passes through, in order (a DDA). Each cell shares a side with the one before.
type Ray struct {
	// X and Y are the cell. Travelled is where the ray entered it: 0 at its start, and 1 at the point that gave its direction.
	X, Y      int
	Travelled float64
	x, y      rayAxis
}

type rayAxis struct {
	step        int
	next, every float64 // the value of Travelled at which the ray next crosses a line of the grid, and that between two lines
}

// NewRay returns a ray from one point through another. It is at the cell of the first.
func NewRay(from, through Point) Ray {
	return Ray{X: int(math.Floor(from.X)), Y: int(math.Floor(from.Y)), x: newRayAxis(from.X, through.X), y: newRayAxis(from.Y, through.Y)}
}

func newRayAxis(from, through float64) rayAxis {
	switch along := through - from; {
	case along > 0:
		return rayAxis{1, (math.Floor(from) + 1 - from) / along, 1 / along}
	case along < 0:
		return rayAxis{-1, (math.Floor(from) - from) / along, -1 / along}
	}
	return rayAxis{next: math.Inf(1)}
}

// Next moves to the next cell. It reports false if the ray has no direction.
func (r *Ray) Next() bool {
	axis, cell := &r.x, &r.X
	if r.y.next < r.x.next {
		axis, cell = &r.y, &r.Y
	}
	*cell += axis.step
	r.Travelled = axis.next
	axis.next += axis.every
	return axis.step != 0
}
