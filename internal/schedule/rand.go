package schedule

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// guardedRand is the source behind the game's random generator. A draw during Render or inside Parallel
// fails the game, because it would make the simulation depend on the frame rate or on goroutine timing.
type guardedRand struct {
	runtime *Runtime
	pcg     rand.PCG
}

func (g *guardedRand) Uint64() uint64 {
	if err := g.runtime.World.Writable(); err != nil {
		g.runtime.Dispatcher.Fail(fmt.Errorf("drawing a random number: %w", err))
		return rand.Uint64() // a constant could keep the caller's rejection sampling going for ever
	}
	return g.pcg.Uint64()
}

// pcgToWords returns a generator's state as a save file stores it.
func pcgToWords(pcg rand.PCG) [2]uint64 {
	b, _ := pcg.MarshalBinary() // it cannot fail, and ends with the two words
	return [2]uint64{binary.BigEndian.Uint64(b[len(b)-16:]), binary.BigEndian.Uint64(b[len(b)-8:])}
}

func pcgFromWords(words [2]uint64) rand.PCG { return *rand.NewPCG(words[0], words[1]) }
