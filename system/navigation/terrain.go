package navigation

import (
	"github.com/diorama/diorama/system/collision"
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
