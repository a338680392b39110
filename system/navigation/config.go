package navigation

import (
	"fmt"

	"github.com/diorama/diorama/system/optional"
)

// DefaultWork is the Work of a scene whose [Config] gives none. It takes about half a millisecond.
const DefaultWork = 50_000

// Config is the component that tunes a scene's navigation. At most one entity of a scene may have it, and none needs to.
type Config struct {
	// Walls holds the collision layers whose solid colliders and tiles are walls. Set it with collision.Only, or leave it out for all.
	Walls optional.Bits
	// CellSize is the side of the grid's cells. A wall fills every cell that it reaches into.
	//
	// Left out, it is the size of a tile in a scene that has only whole tiles. Otherwise it is halved until it is no more
	// than the least radius that an agent of the scene has had. If the walls then need more than [MaxGridCells],
	// or an agent is wider than [MaxRadiusCells] allows, the game fails with [ErrInvalid], and a larger size must be given here.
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
