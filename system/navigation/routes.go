package navigation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/navigation/internal/grid"
	"github.com/diorama/diorama/system/navigation/internal/search"
)

// routePlanner finds the routes that agents ask for, one at a time and in the order of asking.
type routePlanner struct {
	state *state
	level *level

	runner jobRunner
	search search.Search
	// kept says, by the same index as state.Routes, that the agent still wants its route. Agents set it in parallel.
	kept []bool
	free int // no route before this index is free
}

func newRoutePlanner(s *state, l *level) *routePlanner {
	r := &routePlanner{state: s, level: l}
	r.runner.step = r.search.Step
	r.runner.begin = func(m *grid.Map, q request) {
		r.search.Begin(m, search.Request{From: q.From, To: q.To, Radius: q.Radius, Extent: q.Extent})
	}
	return r
}

// begin starts a tick, in which each agent that still wants its route must set kept.
func (r *routePlanner) begin() {
	r.kept = grow.Resized(r.kept, len(r.state.Routes))
	clear(r.kept)
}

// sweep frees the routes that were not kept.
func (r *routePlanner) sweep() {
	s := r.state
	for i, kept := range r.kept {
		if route := &s.Routes[i]; !kept && route.Agent != 0 {
			route.reset()
		}
	}
	s.Queue = slices.DeleteFunc(s.Queue, func(link int32) bool { return !linked(s.Routes, link).Queued })
	if route := linked(s.Routes, s.Search.Owner); route != nil && !route.Queued {
		s.Search.clear()
	}
	r.free = 0
}

// reset frees a route. It keeps the memory of Points.
func (r *route) reset() { *r = route{Points: r.Points[:0]} }

// headFor makes one of a route's points the next.
func (r *route) headFor(next int32) {
	r.Next, r.Beyond = next, 0
	for i := int(next) + 1; i < len(r.Points); i++ {
		r.Beyond += distance(vec(r.Points[i-1]), vec(r.Points[i]))
	}
}

// add returns the link to a new route for an agent. Call it after sweep.
func (r *routePlanner) add(agent entity.ID, wanted routeQuery) int32 {
	s := r.state
	for r.free < len(s.Routes) && s.Routes[r.free].Agent != 0 {
		r.free++
	}
	grow.To(&s.Routes, r.free)
	route := &s.Routes[r.free]
	route.Agent, route.Wanted, route.Waiting = agent, wanted, true
	return int32(r.free + 1)
}

// advance spends some work on the routes that wait. It reports whether there were any.
func (r *routePlanner) advance(work int) (busy bool, err error) {
	s := r.state
	for n := len(s.Routes); n > 0 && s.Routes[n-1].Agent == 0 && n > maxSpareRoutes; n-- {
		s.Routes = s.Routes[:n-1]
	}
	for i := range s.Routes {
		if route := &s.Routes[i]; route.Waiting && !route.Queued {
			route.Queued, s.Queue = true, append(s.Queue, int32(i+1))
		}
	}
	begun := 0
	for work > 0 && (s.Search.Owner != 0 || begun < len(s.Queue)) {
		if s.Search.Owner == 0 {
			r.beginSearch(s.Queue[begun])
			begun++
		}
		used, done, err := r.runner.run(&s.Search, s, work)
		if err != nil {
			return true, err
		}
		if busy, work = true, work-max(used, 1); done {
			r.finishSearch()
		}
	}
	s.Queue = slices.Delete(s.Queue, 0, begun)
	return busy, nil
}

// AppendRoute appends the points that an agent of a system's scene has yet to walk through, as of the last tick.
// It appends only the goal for one that walks straight there, and nothing for one that stands or follows a shared flow field.
func AppendRoute(points []mgl32.Vec2, c *system.Context, id entity.ID) []mgl32.Vec2 {
	s := system.Transient[level](c).state
	agent, _ := entity.Value[Agent](c.World(), id)
	if s == nil || agent.Status != Moving {
		return points
	}
	if r := linked(s.Routes, agent.Progress.Route); r != nil && r.Agent == id {
		return append(points, r.Points[min(int(r.Next), len(r.Points)):]...)
	}
	if g := linked(s.Groups, agent.Progress.Group); g != nil && agent.Progress.Flags&direct != 0 {
		return append(points, g.Target)
	}
	return points
}

// maxSpareRoutes is how many free routes keep their memory for later agents.
const maxSpareRoutes = 1024

// beginSearch makes a waiting route the owner of state.Search.
func (r *routePlanner) beginSearch(link int32) {
	s := r.state
	wanted := linked(s.Routes, link).Wanted
	// A search lets an agent overlap a wall slightly, and the crowd does not. So search for a slightly wider one, where that takes no more cells.
	radius := min(wanted.Radius+float32(s.Grid.CellSize/128), s.Grid.radiusFilling(r.level.widthInCells(wanted.Radius)))
	s.Search.begin(link, s, r.level.nearestOnGrid(vec(wanted.From), radius).Vec2(), r.level.nearestOnGrid(vec(wanted.Target), radius).Vec2(), radius, wanted.Extent)
}

// finishSearch gives the path of the search that has ended to the route that owns it.
func (r *routePlanner) finishSearch() {
	s := r.state
	route := linked(s.Routes, s.Search.Owner)
	route.Points, _ = r.search.AppendPath(route.Points[:0])
	route.Target, route.Checksum, route.Cost = s.Search.Request.To, s.Search.Request.Checksum, r.level.terrainCost(route.Points)
	route.Searched, route.Waiting, route.Queued = true, false, false
	route.headFor(0)
	s.Search.clear()
}
