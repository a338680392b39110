package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

// This file has all that the system keeps in snapshots and saves, besides the [Agent] and the [extent].
// The names of these types and of their fields are part of the file format.
//
// Flow fields and the insides of searches are too large to save. What is saved instead is the request, the version of
// the grid that it ran on, and the work done so far. That determines the rest, so a restored game works it out again.

// state is a scene's.
type state struct {
	Extent extent
	// Grid is the level's grid as of the last tick. The hash reads only Checksum, which covers its cells.
	Grid     Grid `entity:"unhashed"`
	Checksum uint64

	Groups []group
	Fields []field
	Build  job // of a flow field; its Owner is the link to one of Fields
	Routes []route
	Queue  []int32 // links to the Routes that wait for a search, oldest first
	Search job     // for a route; its Owner is the link to one of Routes

	// Agents is how many agents the last tick moved. Calm says that it changed nothing, so
	// that later ticks can be skipped until something else does.
	Agents int
	Calm   bool
}

// A link is an index plus one, or 0 for none. linked returns the element that it leads to, or nil.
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

// flying is the Size of the agents that need no plan.
const flying = -1

func (g *goal) exists() bool { return g.Follow != 0 || g.HasPoint }

// group is the agents that could share a flow field. Each agent is in one, even if it has no goal.
type group struct {
	Goal         goal
	Target       mgl32.Vec2 // where the goal was in the last tick
	TargetRadius float32    // that of the agent that it follows, or 0
	Field        int32      // a link to state.Fields
}

// job is a search or a flow field, finished or not, on one version of the grid.
type job struct {
	Owner   int32 // 0 if there is no job
	Request request
	// Undo has the edits that take state.Grid back to that version, when they are applied from the last to the first.
	Undo []edit
	Work int64 // done so far
}

// request determines the result of a job, and the work that it takes.
type request struct {
	From, To mgl32.Vec2 // a flow field has no From
	Radius   float32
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

// edit gives a cell a cost.
type edit struct {
	X, Y uint16
	Cost Cost
}

// field is a group's flow field.
type field struct {
	Group int32 // a link to state.Groups, or 0 if the field is free
	Built job   // the build that agents follow; its Owner is 0 until the first is done
	Age   int64 // the number of other builds that have begun since its last did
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
	Wanted          wish
	Waiting, Queued bool
}

// wish is where an agent is, and where its goal is.
type wish struct {
	From, Target mgl32.Vec2
	Radius       float32
}

// Progress is what an [Agent] remembers from tick to tick. It is exported so that it can be encoded, and a game has no use for it.
type Progress struct {
	Agent        entity.ID // another in a copy of the component, which starts afresh
	Position     xy        // where the last tick left it, in its parent's space
	World        xy        // where the last tick found it in the world, if it has a parent
	Last         xy        // see crowd.Move
	Pace         xy        // the velocity at which it tried to walk, whatever stopped it
	Anchor       xy        // where it was when it last got somewhere
	Nearest      float32   // how far it had to go then
	Waited       float32   // the seconds since then
	Radius       float32
	Reach        float32 // its distance from its goal when it arrived
	Group, Route int32   // links to the state's lists
	Flags        progressFlags
}

// xy is a crowd.Vec under a name that saves can rely on. Unlike an mgl32.Vec2, it is kept in registers.
type xy struct{ X, Y float32 }

func (v xy) store(t *transform.Transform2d) { t.Position[0], t.Position[1] = v.X, v.Y }

type progressFlags uint8

const (
	direct  progressFlags = 1 << iota // it walks straight to its goal
	settled                           // nothing moved it in the last tick
	stalled                           // a wall stopped it in the last tick
	pushed                            // it overlapped another agent in the last tick
	queued                            // those that have arrived stopped it in the last tick
)

func (f *progressFlags) set(flag progressFlags, on bool) {
	if *f &^= flag; on {
		*f |= flag
	}
}

func vec(v mgl32.Vec2) crowd.Vec { return crowd.Vec{X: v[0], Y: v[1]} }
