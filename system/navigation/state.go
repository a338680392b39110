package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
)

// This file has all that the system keeps in snapshots and saves, besides the [Agent], its [Progress] and the [extent].
// The names of these types and of their fields are part of the file format.
//
// Flow fields and the open lists of searches are too large to save. What is saved instead is the request, the version of
// the grid that it ran on, and the work done so far. That determines the rest, so a restored game works it out again,
// unless it still has the result in memory.

// state is the saved part of one scene's navigation. Its lists refer to each other by links; see [linked].
type state struct {
	Extent extent
	// Grid is the level's grid as of the last tick. The hash reads only Checksum, which covers its cells.
	Grid     Grid `entity:"unhashed"`
	Checksum uint64

	Groups []group
	Fields []field
	Build  job // the flow field that is being built; its Owner is a link to Fields
	Routes []route
	Queue  []int32 // links to the Routes that wait for a search, oldest first
	Search job     // the route that is being searched for; its Owner is a link to Routes

	// Steps counts the ticks in which the system ran and had agents. They take turns by it to check their routes. The
	// scene's own count would not do: under system.Every, some agents would never have their turn.
	Steps uint64

	// Agents is how many agents the last tick had. Calm says that the scene is at rest: in that tick every agent slept, no search or build
	// ran, no GoTo was pending, and no event was emitted. Ticks are then skipped until an agent, a followed entity or the grid changes.
	Agents int
	Calm   bool
}

// linked returns the element of a list that a link leads to, or nil. A link is an index plus one, or 0 for none.
func linked[T any](list []T, link int32) *T {
	if uint(link-1) < uint(len(list)) {
		return &list[link-1]
	}
	return nil
}

// goal is what the agents of a [group] have in common.
type goal struct {
	Follow   entity.ID
	Point    mgl32.Vec2 // if HasPoint
	HasPoint bool
	Size     int32 // the agents' width in cells, or flying. It is 0 in a free group
}

// flying is the goal.Size of flying agents, which need no route or flow field.
const flying = -1

func (g *goal) exists() bool { return g.Follow != 0 || g.HasPoint }

// group is the agents that have one goal and one width, and so could share a flow field. Each agent is in one, even if it has no goal.
type group struct {
	Goal         goal
	Target       mgl32.Vec2 // where the goal was in the last tick
	TargetRadius float32    // that of the agent that it follows, or 0
	TargetExtent float32    // the radius round Target that holds the wall that it follows, or 0
	Field        int32      // a link to state.Fields
}

// job is a search or a flow field, finished or not, on one version of the grid.
type job struct {
	Owner   int32 // a link to the field or route that it is for, or 0 if there is no job
	Request request
	// Undo has the edits that take state.Grid back to that version, when they are applied from the last to the first.
	Undo []edit
	Work int64 // done so far
}

// request determines the result of a job, and the work that it takes.
type request struct {
	From, To mgl32.Vec2 // a flow field has no From
	Radius   float32
	Extent   float32 // as in a group
	// These identify the version of the grid.
	Checksum uint64
	Frame    frame
}

// frame is the size and place of a [Grid].
type frame struct {
	Width, Height int
	CellSize      float32
	Origin        mgl32.Vec2
}

func frameOf(g *Grid) frame { return frame{g.Width, g.Height, g.CellSize, g.Origin} }

func (f frame) cells() int { return f.Width * f.Height }

// edit is an entry of a job's undo log: a cell, and the cost that it had before a change.
type edit struct {
	X, Y uint16
	Cost Cost
}

// field is a group's flow field.
type field struct {
	Group int32 // a link to state.Groups, or 0 if the field is free
	Built job   // the build that agents follow; its Owner is 0 until the first is done
	Age   int64 // how many builds of other fields have begun since this field's last; the oldest is rebuilt first
}

// route is the path of one agent that does not follow a flow field.
type route struct {
	Agent  entity.ID // 0 if the route is free
	Points []mgl32.Vec2
	Next   int32      // the index in Points to walk to
	Beyond float32    // the length of the route after that point
	Target mgl32.Vec2 // the To of the search that gave Points
	// Searched says that a search has ended. If Points is empty, it found no way.
	Searched bool
	// Checksum is the grid's when the route was last known to be good, and Cost is what terrain added to all the Points then.
	Checksum uint64
	Cost     float32

	// Wanted is the search that the agent asks for while Waiting is set. Queued says that it is in state.Queue or state.Search.
	Wanted          routeQuery
	Waiting, Queued bool
}

// routeQuery is what an agent wants a route for: where it is, where its goal is, its radius, and its group's TargetExtent.
type routeQuery struct {
	From, Target   mgl32.Vec2
	Radius, Extent float32
}
