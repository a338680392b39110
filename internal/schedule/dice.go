package schedule

import (
	"fmt"
	"math/rand/v2"

	"github.com/diorama/diorama/internal/ecs"
)

// dice is the game's source of random numbers. It fails the game where a draw
// would make the simulation depend on frames or on goroutines.
type dice struct {
	world *ecs.World
	pcg   rand.PCG
}

func (d *dice) Uint64() uint64 {
	if err := d.world.Writable(); err != nil {
		d.world.Hub().Fail(fmt.Errorf("drawing a random number: %w", err))
		return rand.Uint64() // a constant could keep a rejection loop going for ever
	}
	return d.pcg.Uint64()
}
