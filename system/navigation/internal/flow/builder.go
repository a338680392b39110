package flow

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// Request is a field to build. Its numbers must be finite, and its radius must be from 0 to that of [grid.MaxSize].
type Request struct {
	Goals  []mgl32.Vec2
	Radius float32
	// Range, if above 0, is the cost in world units beyond which the field has no way. It bounds the time and memory.
	Range float32
	// Extent, if above 0, is the radius of an obstacle round each goal, any side of which will do.
	Extent float32
}

// The work of a build's parts, in units of roughly 10 ns.
const (
	goalWork      = 64
	nodeWork      = 2  // to march over one node
	copiedPerWork = 16 // nodes whose costs are copied
	aimedPerWork  = 2  // nodes that are given a direction
)

// exactCells is how many nodes from a goal, along each axis, get exact distances and aim at the goal itself.
// Fast marching is least accurate where the front is most curved.
const exactCells = 4

type phase uint8

const (
	finished phase = iota
	copying
	seeding
	marching
	aiming
)

// Builder builds one field at a time. The zero value is ready for Begin. It takes 5 bytes for each cell in range of the goals.
type Builder struct {
	field     *Field
	layer     *grid.Layer
	radius    float64 // in cells
	extent    float64 // in cells
	goals     []grid.Point
	window    image.Rectangle // the nodes of the field
	budget    grid.Budget
	phase     phase
	cornerAim float32
	next      int // the row or goal with which the phase goes on

	march     march
	seeds     []seed
	goalNodes []grid.Node // scratch for seedGoal
}

// seed is a node near a goal with a straight way to it. The march starts from the seeds, whose distances are exact.
type seed struct {
	index    int
	distance uint32
	cell     cell
}

// Begin starts to build a field in f, and abandons any other build. Until the build is done f has no way from
// anywhere, so keep a second field for agents to follow meanwhile. If the map changes before then, call Begin again.
//
// The work that a build takes depends only on the request and on the map's frame and costs.
// Building and repairing the map's indexes, which Begin may have to do, is not counted.
func (b *Builder) Begin(f *Field, m *grid.Map, r Request) {
	l := m.Layer(m.Size(r.Radius))
	b.field, b.layer, b.radius, b.budget, b.phase, b.next = f, l, m.Radius(r.Radius), grid.Budget{}, copying, 0
	b.goals, b.seeds, b.window = b.goals[:0], b.seeds[:0], image.Rectangle{}
	b.cornerAim, b.extent = cornerAim(l.Size, b.radius), m.Radius(r.Extent)
	*f = Field{cells: f.cells[:0], goals: f.goals[:0]}
	cells := float64(maxDistance / unit)
	if r.Range > 0 {
		cells = min(cells, m.Radius(r.Range))
	}
	// The margin leaves room for a goal to be snapped, and for a rim of nodes that are out of range.
	reach := int(cells)/int(l.MinCost) + grid.SnapCells + l.Size + exactCells + 3
	include := func(x, y int) { b.window = b.window.Union(image.Rect(x-reach, y-reach, x+reach, y+reach)) }
	for _, goal := range r.Goals {
		p := m.ToCells(goal)
		if r.Range > 0 && m.IsWall(p) { // the range counts from the nodes beside the wall, which may be far away
			b.goalNodes = l.AppendGoals(b.goalNodes[:0], p, b.extent)
			for _, n := range b.goalNodes {
				include(n.X, n.Y)
			}
		}
		b.goals, p = append(b.goals, p), m.Clamp(p)
		include(int(p.X), int(p.Y))
	}
	if b.window = b.window.Intersect(image.Rect(0, 0, m.Width+2, m.Height+2)); b.window.Empty() {
		b.phase = finished
		return
	}
	f.frame, f.first, f.snap = m.Frame, l.Centre(grid.Node(b.window.Min)), grid.SnapCells+l.Size/2
	f.origin = b.window.Min
	f.corner, f.perUnit = m.ToWorld(grid.Point{X: f.first.X - 0.5, Y: f.first.Y - 0.5}), 1/m.CellSize
	b.march.reset(b.window.Dx(), b.window.Dy(), uint32(cells*unit))
}

// Step goes on with the build for some work, whose unit is roughly 10 ns. It returns how much of that it used, which is
// all of it unless the build is done. The total at which a build is done does not depend on how it is divided among calls.
func (b *Builder) Step(work int) (used int, done bool) {
	return b.budget.Run(work, func() bool {
		switch b.phase {
		case copying:
			b.march.setRow(b.next, b.layer.Costs[(b.window.Min.Y+b.next)*b.layer.Stride+b.window.Min.X:])
			b.advance(1+b.window.Dx()/copiedPerWork, b.window.Dy(), seeding)
		case seeding:
			b.seedGoal(b.goals[b.next])
			b.advance(goalWork, len(b.goals), marching)
		case marching:
			if b.march.run(&b.budget) {
				b.phase, b.field.cells = aiming, resized(b.field.cells, len(b.march.costs))
			}
		case aiming:
			b.aimRow(b.next)
			if b.advance(1+b.window.Dx()/aimedPerWork, b.window.Dy(), finished); b.phase == finished {
				b.publish()
			}
		case finished:
		}
		return b.phase == finished
	})
}

// advance pays for one of a phase's pieces, and after the last of them moves to another phase.
func (b *Builder) advance(work, pieces int, then phase) {
	b.budget.Spend(work)
	if b.next++; b.next == pieces {
		b.phase, b.next = then, 0
	}
}

// seedGoal starts the march from a goal. A node is seeded if the rectangle between it and the goal is open,
// of one cost, and away from corners, where agents need a nearer aim than the goal.
func (b *Builder) seedGoal(p grid.Point) {
	l, m := b.layer, &b.march
	b.goalNodes = l.AppendGoals(b.goalNodes[:0], p, b.extent)
	if l.Map.IsWall(p) {
		b.budget.Spend(grid.WallGoalWork)
	}
	reach := exactCells
	if len(b.goalNodes) > 1 {
		reach = 0
	}
	for _, n := range b.goalNodes {
		goal, cost := b.stopAt(n, p), l.Cost(n)
		aim, home := l.Map.ToWorld(goal), (n.Y-b.window.Min.Y)*m.stride+n.X-b.window.Min.X
		for _, quadrant := range grid.Steps[grid.NorthEast:] {
			for y, width := 0, reach+1; y <= reach && width > 0; y++ {
				for x := 0; x < width; x++ {
					i := home + y*quadrant.Y*m.stride + x*quadrant.X
					if m.costs[i] != cost || i != home && m.touchesCorner(i) {
						width = x
						break
					}
					length := l.Centre(grid.Node{X: n.X + x*quadrant.X, Y: n.Y + y*quadrant.Y}).Distance(goal)
					s := seed{i, uint32(math.Round(length * float64(cost) * unit)), cell{aim: aim}}
					if length > 1.25 { // the last half cell is not weighted, so that an agent can tell how far to step
						s.cell.rest = float32(length * float64(cost-1) * float64(l.Map.CellSize))
					}
					if m.seed(i, s.distance) {
						b.seeds = append(b.seeds, s)
					}
				}
			}
		}
	}
}

// stopAt returns where agents that reach a goal's node stop: as near to the goal as they fit, and where a look-up finds that node.
func (b *Builder) stopAt(n grid.Node, goal grid.Point) grid.Point {
	l := b.layer
	p := l.Fit(n, goal, b.radius)
	if x, y := b.field.toWindow(l.Map.ToWorld(p)); image.Pt(int(x), int(y)).Add(b.window.Min) == image.Point(n) {
		return p
	}
	const inside = 0.49
	return l.Fit(n, p.Within(inside, l.Centre(n)), b.radius)
}

// farAim is how far ahead of its node a cell aims, in cells, unless it is next to a corner.
const farAim = 64

// cornerAim returns how far ahead a cell next to a corner aims. The less room agents have to spare in their nodes,
// the more sharply they must be brought into line. An agent that enters at the middle of one side and turns
// passes the corner at 0.25/√(0.25+aim²). The aim must lie outside the cell, so that is at most about a third of a cell.
func cornerAim(size int, radius float64) float32 {
	gap := radius - float64(float64(size-1)/2) // what an agent needs between its centre and the corner of its cell
	return float32(max(0.25/max(gap, 0.1)-0.17, 0.55))
}

// aimRow points the cells of a row down the gradient of the distances. The gradient is taken towards the lower neighbour
// on each axis, so whichever node an agent enters next is open and nearer to a goal.
func (b *Builder) aimRow(y int) {
	m, frame := &b.march, &b.layer.Map.Frame
	stride, size := m.stride, frame.CellSize
	first := frame.ToWorld(b.layer.Centre(grid.Node{X: b.window.Min.X, Y: b.window.Min.Y + y}))
	costs, distances, cells := m.costs, m.distances, b.field.cells[y*stride:][:stride]
	for x := range cells {
		i := y*stride + x
		d := distances[i]
		if d > m.limit {
			switch n := (grid.Node{X: b.window.Min.X + x, Y: b.window.Min.Y + y}); {
			case b.layer.Cost(n) != 0:
				cells[x] = cell{rest: unreached}
			case b.layer.Map.IsOpenCell(n.X, n.Y):
				cells[x] = cell{rest: narrow}
			default:
				cells[x] = cell{rest: blocked}
			}
			continue
		}
		dx, stepX := descent(d, distances[i-1], distances[i+1])
		dy, stepY := descent(d, distances[i-stride], distances[i+stride])
		if distances[i+stepY*stride+stepX] >= d { // the two ways go round something, so take the steeper
			if dx >= dy {
				dy = 0
			} else {
				dx = 0
			}
		}
		ahead := float32(farAim)
		if min(costs[i-stride-1], costs[i-stride+1], costs[i+stride-1], costs[i+stride+1]) == 0 && m.touchesCorner(i) {
			ahead = b.cornerAim
		}
		// The aim is ahead by that much along the direction's main axis.
		scale := float32(ahead*size) / float32(max(dx, dy, 1))
		offsetX, offsetY := float32(float32(dx*stepX)*scale), float32(float32(dy*stepY)*scale)
		length := float32(math.Sqrt(float64(float32(offsetX*offsetX) + float32(offsetY*offsetY))))
		cells[x] = cell{
			aim: mgl32.Vec2{first[0] + float32(float32(x)*size) + offsetX, first[1] + offsetY},
			// Between two goals d may be under a cell, and the distance at the cell's edge must stay above zero.
			rest: float32(float32(max(d, unit))*float32(size/unit)) - length,
		}
	}
}

// descent returns how far the distance falls from d to the lower of two opposite neighbours, and -1 or 1 for that neighbour.
func descent(d, before, after uint32) (fall, step int) {
	step = 1
	if before < after {
		step = -1
	}
	return int(d - min(d, before, after)), step
}

// publish aims the seeds at their goals, and opens the field to look-ups.
func (b *Builder) publish() {
	f := b.field
	for _, s := range b.seeds {
		if b.march.distances[s.index] == s.distance {
			f.cells[s.index] = s.cell
		}
	}
	f.stride, f.width, f.height = b.window.Dx(), float32(b.window.Dx()), float32(b.window.Dy())
}
