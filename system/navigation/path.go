package navigation

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/flow"
	"github.com/diorama/diorama/system/navigation/internal/grid"
	"github.com/diorama/diorama/system/navigation/internal/search"
)

// MaxRadiusCells is the greatest radius of an agent, in cells.
const MaxRadiusCells = grid.MaxSize / 2

// Pathfinder finds paths and builds flow fields on a [Grid]. The zero value is ready to use. It must not be copied,
// or used by two goroutines at once.
//
// It keeps indexes of the last grid that it was given, so keep one Pathfinder for each grid. Each call notices what was
// edited since the last, and repairs the indexes around those cells only. Results depend on nothing but the grid's
// contents and the arguments, and are the same on every platform, so a Pathfinder need not be part of a game's state.
//
// A nil grid, which [GridOf] returns for a scene with no walls, is open ground without bounds. Every way across it is straight.
//
// For each cell it takes about 1.1 bytes, and 2 more for each agent width in use, counted in whole cells.
// Finding paths adds 4 bytes a cell and about 50 for each cell that a search stops at. Building flow fields adds 5 a cell.
// Once its buffers have grown, no call allocates.
type Pathfinder struct {
	index  gridIndex
	search search.Search
	flow   flow.Builder
}

// PathQuery asks for a path between two points of the world.
//
// A From that is off the grid enters it at the nearest edge. A From in a wall leaves by the nearest place where the agent
// fits, and a To off the grid stands for the nearest such place. Either looks 8 cells beyond the agent's radius, and no further.
// A To in a wall of any size stands for the nearest place beside that wall which the agent can reach.
// A To in an open space that is too narrow for the agent is unreachable, and a From there leaves only for a place that is in sight.
type PathQuery struct {
	From, To mgl32.Vec2
	// Radius is the agent's, in world units. It passes a gap that is at least as wide as its diameter along X or along Y.
	// Terrain costs are those under its centre.
	Radius float32
	// FourWay forbids diagonal moves between cells. Smoothing still cuts across, so set Raw too for a piece on a board.
	// Without it there are eight moves, and a diagonal one needs both cells beside it to be open.
	FourWay bool
	// Raw gives the centre of every cell on the way, in place of a smoothed path from From to To.
	// For an agent that is an even number of cells wide, the points are corners of cells.
	Raw bool
	// Closest gives, if To is unreachable, the path to the reachable place that is nearest to it in a straight line.
	Closest bool
}

// Path is the answer to a [PathQuery].
type Path struct {
	// Points is the slice given to FindPath, with the path appended. Nothing is appended if there is no path.
	// A smoothed path starts at From. It ends at To, or beside it if the agent would overlap a wall there.
	Points []mgl32.Vec2
	// Found says whether To is reachable. It is false for a path that only comes Closest.
	Found bool
	// Length is that of the appended points, in world units. Cost is that length weighted by the terrain.
	Length, Cost float32
}

// FindPath finds the cheapest path over the cells of a grid, and appends it to points. Unless the query is Raw,
// it then smooths the path, by straight shortcuts that keep the agent clear of walls, cost no more, and cross no terrain
// costlier than the stretch that they replace. An unreachable goal is answered without a search.
//
// The only error is [ErrInvalid], for a grid, point or radius that is out of range. Having no path is not an error.
func (f *Pathfinder) FindPath(points []mgl32.Vec2, g *Grid, q PathQuery) (Path, error) {
	if err := f.prepare(g, q.From, q.To, q.Radius); err != nil {
		return Path{Points: points}, err
	}
	if g == nil {
		length := distance(vec(q.From), vec(q.To))
		return Path{Points: append(points, q.From, q.To), Found: true, Length: length, Cost: length}, nil
	}
	f.search.Begin(&f.index.Map, search.Request{From: q.From, To: q.To, Radius: q.Radius, FourWay: q.FourWay, Raw: q.Raw, Closest: q.Closest})
	f.search.Step(math.MaxInt)
	points, result := f.search.AppendPath(points)
	return Path{Points: points, Found: result.Found, Length: result.Length, Cost: result.Cost}, nil
}

// Reachable reports whether FindPath would find a path, without searching for it. It has the same errors.
func (f *Pathfinder) Reachable(g *Grid, from, to mgl32.Vec2, radius float32) (bool, error) {
	if err := f.prepare(g, from, to, radius); err != nil {
		return false, err
	}
	return g == nil || f.search.Reachable(&f.index.Map, search.Request{From: from, To: to, Radius: radius}), nil
}

// LineOfSight reports whether a circle can move straight between two points and overlap no blocked cell.
// It ignores terrain costs, and has the errors of FindPath.
func (f *Pathfinder) LineOfSight(g *Grid, from, to mgl32.Vec2, radius float32) (bool, error) {
	if err := f.prepare(g, from, to, radius); err != nil {
		return false, err
	}
	m := &f.index.Map
	return g == nil || m.Clear(m.ToCells(from), m.ToCells(to), m.Radius(radius)), nil
}

// prepare brings the index up to date with g, and checks the arguments of a query.
func (f *Pathfinder) prepare(g *Grid, from, to mgl32.Vec2, radius float32) error {
	return cmp.Or(f.prepareGrid(g, radius), checkPoint("From", from), checkPoint("To", to))
}

// prepareGrid brings the index up to date with g, which may be nil, and checks that a radius suits it.
func (f *Pathfinder) prepareGrid(g *Grid, radius float32) error {
	if g == nil {
		if !between(radius, 0, MaxCoordinate) {
			return fmt.Errorf("%w: Radius is %v, and must be from 0 to %v", ErrInvalid, radius, MaxCoordinate)
		}
		return nil
	}
	if err := f.index.sync(g); err != nil {
		return err
	}
	return f.index.checkRadius(radius)
}
