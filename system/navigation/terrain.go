package navigation

import (
	"fmt"

	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/optional"
)

// Terrain is the component that gives the ground a cost, which agents weigh against a detour. It does not slow them.
// On an entity with a tile map, set Tiles. On any other entity with a transform, set Shape and Cost.
//
// A shape wins over tiles, as a bridge does over a swamp. Of two shapes or two tiles, the costlier wins. Walls win over both.
type Terrain struct {
	// Shape is a region, in the entity's space.
	Shape collision.Shape
	// Cost is that of the region. [Blocked], which is 0, makes it a wall for agents alone.
	Cost Cost
	// Tiles has the costs of tiles, by the numbers that cells use for them. Other tiles are plain ground.
	Tiles map[uint32]Cost
}

// Validate returns the collision.ErrShape with which a region would fail a game, or nil.
func (t Terrain) Validate() error {
	if t.Tiles != nil && !t.hasShape() {
		return nil
	}
	return t.Shape.Validate()
}

func (t *Terrain) hasShape() bool {
	s := &t.Shape
	return s.Radius != 0 || s.Size[0] != 0 || s.Size[1] != 0 || len(s.Points)+len(s.Parts) > 0
}

// DefaultWork is the Work of a scene whose [Config] gives none. It takes about half a millisecond.
const DefaultWork = 50_000

// Config is the component that tunes a scene's navigation. At most one entity of a scene may have it, and none needs to.
type Config struct {
	// Walls holds the collision layers whose solid colliders and tiles are walls. Set it with collision.Only, or leave it out for all.
	Walls optional.Bits
	// CellSize is the side of the grid's cells. A wall fills every cell that it reaches into.
	//
	// Left out, it is the size of a tile in a scene that has only whole tiles. Otherwise it is halved until it is no more
	// than the least radius that an agent of the scene has had, while the grid has at most about a million cells.
	CellSize optional.Float
	// Ground is the cost of a cell with no [Terrain]. Raise it to let roads be cheaper. Zero, which would be a wall, means [Open].
	Ground Cost
	// Work is how much the scene spends in a tick on its agents' paths, and again on their flow fields, in units of
	// roughly 10 ns. A search that needs more goes on in the next tick. Left out, it is [DefaultWork].
	Work optional.Int
}

// Validate returns the [ErrInvalid] with which the config would fail a game, or nil.
func (s Config) Validate() error {
	switch {
	case !between(s.CellSize.Or(1), MinCellSize, MaxAgentRange):
		return fmt.Errorf("%w: the Config's CellSize is %v, and must be from %v to %v", ErrInvalid, s.CellSize, MinCellSize, MaxAgentRange)
	case s.Work.Or(1) < 1 || s.Work.Or(1) > maxWork:
		return fmt.Errorf("%w: the Config's Work is %v, and must be from 1 to %d", ErrInvalid, s.Work, maxWork)
	}
	return nil
}

// maxWork keeps the work of a tick within an int on every platform.
const maxWork = 1 << 30
