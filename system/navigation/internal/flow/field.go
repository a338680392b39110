// Package flow builds flow fields on a [grid.Map], in steps of counted work.
//
// Distances come from the fast marching method, in integers, with a bucket queue. They approximate the length of the
// shortest curve, where Dijkstra's algorithm would give that of eight kinds of move, so their gradient can point any way.
package flow

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// Field says which way to go from each point. It keeps nothing of the map, so edits leave it as it is.
// The zero value has no way from anywhere. It takes 12 bytes for each cell in range of its goals.
type Field struct {
	cells         []cell // for each node of the window, row by row
	stride        int
	corner        mgl32.Vec2 // the window's bottom left corner in the world
	perUnit       float32    // cells in a world unit
	width, height float32    // of the window, in cells; zero until the field is built

	frame  grid.Frame
	origin image.Point // the window's first cell
	first  grid.Point  // the centre of the window's first node
	snap   int         // how many cells from a blocked node to look for an open one

	// A field that has no map has these instead of cells. See SetStraight.
	goals []mgl32.Vec2
	reach float32
}

// cell sends the agents around one node towards a point, its aim, instead of storing a direction. An aim that is far away makes
// them move in parallel. One that is close also makes them converge, to clear a corner or to stop on the goal.
type cell struct {
	aim mgl32.Vec2
	// rest is what must be added to the distance to aim, to give the cost of the way to the goal. It may be negative.
	// A node with no way to a goal has one of the constants below here.
	rest float32
}

const (
	unreached = math.MaxFloat32 / 4 // the node is open
	narrow    = math.MaxFloat32 / 2 // the node is blocked, but the cell that has its coordinates is open
	blocked   = math.MaxFloat32     // that cell is a wall
)

// none is the distance where there is no way.
var none = float32(math.Inf(1))

// At returns the unit direction in which to move from p, and the cost of the way to the nearest goal in world units.
// At a goal both are zero. Where there is no way, they are zero and +Inf. Many goroutines may call it at once.
func (f *Field) At(p mgl32.Vec2) (direction mgl32.Vec2, distance float32) {
	return inline.Call2(func() (mgl32.Vec2, float32) {
		x, y := f.toWindow(p)
		c := cell{rest: blocked}
		if x >= 0 && y >= 0 && x < f.width && y < f.height {
			c = f.cells[int(y)*f.stride+int(x)]
		}
		if c.rest >= unreached {
			return f.escape(p)
		}
		return towards(c.aim[0]-p[0], c.aim[1]-p[1], c.rest)
	})
}

// toWindow returns p in cells from the window's corner.
func (f *Field) toWindow(p mgl32.Vec2) (x, y float32) {
	return float32((p[0] - f.corner[0]) * f.perUnit), float32((p[1] - f.corner[1]) * f.perUnit)
}

func towards(dx, dy, rest float32) (mgl32.Vec2, float32) {
	length := float32(math.Sqrt(float64(float32(dx*dx) + float32(dy*dy))))
	scale := 1 / (length + 1e-30) // no branch for a length of zero
	return mgl32.Vec2{float32(dx * scale), float32(dy * scale)}, length + rest
}

// escape is At for a point whose own node has no way. If that node is blocked or off the grid, the way leads through the nearest open one
// that no other wall hides.
func (f *Field) escape(p mgl32.Vec2) (direction mgl32.Vec2, distance float32) {
	if p[0]-p[0] != 0 || p[1]-p[1] != 0 { // p is not finite
		return mgl32.Vec2{}, none
	}
	if f.width == 0 {
		return f.straight(p)
	}
	from := f.frame.ToCells(p)
	at := f.frame.Clamp(from)
	x, y := int(math.Floor(at.X-f.first.X+0.5)), int(math.Floor(at.Y-f.first.Y+0.5))
	window := image.Rect(0, 0, f.stride, int(f.height))
	best, least, centre := cell{rest: blocked}, math.Inf(1), grid.Point{}
	// The nodes of a ring are at least ring-0.5 away.
	for ring := 0; ring <= f.snap && float64(ring)-0.5 < least; ring++ {
		r := image.Rect(x-ring, y-ring, x+ring+1, y+ring+1).Intersect(window)
		for j := r.Min.Y; j < r.Max.Y; j++ {
			step := 2 * ring // only the first and last rows of a ring are whole
			if j == y-ring || j == y+ring {
				step = 1
			}
			for i := x - ring; i < r.Max.X; i += step {
				if i < 0 {
					continue
				}
				if c := f.cells[j*f.stride+i]; c.rest < narrow {
					node := grid.Point{X: f.first.X + float64(i), Y: f.first.Y + float64(j)}
					if d := node.Distance(at); d < least && f.isInSight(node, from) {
						best, least, centre = c, d, node
					}
				}
			}
		}
	}
	if best.rest >= unreached {
		return mgl32.Vec2{}, none
	}
	via := f.frame.ToWorld(centre)
	_, rest := towards(best.aim[0]-via[0], best.aim[1]-via[1], best.rest)
	return towards(via[0]-p[0], via[1]-p[1], rest)
}

// isInSight reports whether the line from an open node to p crosses no wall, other than one that p is inside.
func (f *Field) isInSight(node, p grid.Point) bool {
	inWall := false
	for ray := grid.NewRay(node, p); ray.Next() && ray.Travelled < 1; {
		x, y := ray.X-f.origin.X, ray.Y-f.origin.Y
		if x < 0 || y < 0 || x >= f.stride || y >= int(f.height) {
			break
		}
		isWall := f.cells[y*f.stride+x].rest == blocked
		if inWall && !isWall {
			return false
		}
		inWall = isWall
	}
	return true
}

// SetStraight makes f the field of open ground without bounds. A reach above 0 is as the Range of a [Request].
func (f *Field) SetStraight(goals []mgl32.Vec2, reach float32) {
	*f = Field{cells: f.cells[:0], goals: append(f.goals[:0], goals...), reach: reach}
}

// straight is At for a field that has no cells. One that is not built has no goals either.
func (f *Field) straight(p mgl32.Vec2) (direction mgl32.Vec2, distance float32) {
	distance = none
	for _, goal := range f.goals {
		if to, d := towards(goal[0]-p[0], goal[1]-p[1], 0); d < distance && (f.reach == 0 || d <= f.reach) {
			direction, distance = to, d
		}
	}
	return direction, distance
}
