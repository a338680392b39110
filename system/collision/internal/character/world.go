package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// World is all that a [Controller] knows of the surroundings of the body that it moves, which is called the mover here.
// The colliders that can stop the mover are solids, and other bodies are among them. Bodies move one at a time, so
// another body may have yet to move in this tick. MoveFirst and Push each run another Controller before they return.
type World interface {
	// FindSolids adds to a list the convex parts that a moving box may touch anywhere on its sweep, of the colliders for which
	// accept returns true. It leaves out sensors, layers that the mover does not collide with, and the mover and its descendants.
	// Colliders and their parts may come in any order, but the tiles of one map must come in the same order on every run.
	FindSolids(to *SolidList, sweep spatial.Sweep, accept func(entity.ID) bool)
	// MotionOf says what a collider has done so far in this tick.
	MotionOf(id entity.ID) Motion
	// AppendPushers appends the solids whose fast moves (see [Motion]) may have run into the mover, in an order that is the same on every run.
	AppendPushers(to []entity.ID) []entity.ID

	// IsBody reports whether a collider is a body.
	IsBody(id entity.ID) bool
	// StandsOn reports whether a body stands on another, directly or through a stack of bodies.
	StandsOn(upper, lower entity.ID) bool
	// StatusOf says whether a collider in the mover's way can get out of it.
	StatusOf(id entity.ID) Status
	// MoveFirst has a [Waiting] body make its move for this tick.
	MoveFirst(id entity.ID)
	// Push moves a body that is [Done] by an offset, on behalf of pusher, the solid that is pushing the mover.
	// It reports false, and does nothing, if pusher is the body itself or one of its descendants.
	Push(id entity.ID, by spatial.Vec64, pusher entity.ID) bool
}

// Status is how far a collider in the mover's way has got with its own move in this tick.
type Status uint8

// The statuses.
const (
	NotABody Status = iota
	Rider           // a body that stands on the mover, and whose move is not over: it will follow its floor by itself
	Stalled         // a body that cannot move before the mover's move ends, as its own move or its floor's is in progress
	Waiting         // a body that has yet to move, and is free to
	Done            // a body that has moved
)

// Solid is a convex part of a collider or of a tile, in the world.
type Solid struct {
	Hull narrowphase.Hull
	ID   entity.ID
	Part int32 // its index among the parts of the collider's shape; 0 for a tile
	// Top is the unit direction that a one-way platform faces. It is zero for a solid that blocks from all sides.
	Top spatial.Vec64
}

func (s *Solid) oneWay() bool { return !s.Top.IsZero() }

// SolidList is the result of a search. It reuses the memory of the hulls that it has held.
type SolidList []Solid

// Add appends a solid that has a copy of a hull and is otherwise zero, and returns it.
func (l *SolidList) Add(hull *narrowphase.Hull) *Solid {
	added := extend(l)
	added.Hull.Vertices, added.Hull.Radius = append(added.Hull.Vertices[:0], hull.Vertices...), hull.Radius
	added.ID, added.Part, added.Top = 0, 0, spatial.Vec64{}
	return added
}

// extend lengthens a slice by one and returns the new element, which keeps whatever it held before the slice was shortened.
func extend[S ~[]E, E any](s *S) *E {
	*s = slices.Grow(*s, 1)[:len(*s)+1]
	return &(*s)[len(*s)-1]
}

// Paths is a collider's move since the bodies last moved.
type Paths struct {
	// Simulated is the part that velocities and tweens made, whose course is known.
	Simulated narrowphase.Path
	// Total also has what the game wrote to transforms, whose course is a guess between two poses.
	Total narrowphase.Path
}

// Motion is what a collider has done so far in a tick.
type Motion struct {
	// Fast is its move, if that was so long that an overlap with a body would not show which side it came from. It is otherwise zero.
	Fast Paths
	// Moved says that it has moved, other than by a teleport. Placed says that it is new, or was teleported.
	Moved, Placed bool
	// CarriedBy and KeptUp are those of the collider's own [Outcome], if it is a body that has moved:
	// how far fast solids carried it, and whether it went that whole way with them.
	CarriedBy spatial.Vec64
	KeptUp    bool
}
