package wire_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

func TestALogAgreesWithASliceOfInputs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var log wire.Log
	model, trimmed := [][]byte{nil}, uint64(0) // model is indexed by tick
	for range 5000 {
		last := uint64(len(model) - 1)
		switch tick := trimmed + r.Uint64N(last-trimmed+1); r.IntN(20) {
		case 0:
			log.Trim(tick)
			trimmed = tick
		case 1:
			log.Truncate(tick)
			model = model[:tick+1]
		case 2:
			log.Pad(last + 3)
			model = append(model, nil, nil, nil)
		default:
			model = append(model, bytes.Repeat([]byte{byte(r.Uint32())}, r.IntN(4)))
			log.Append(model[len(model)-1])
		}
		if log.Last() != uint64(len(model)-1) {
			t.Fatalf("the log ends at %d, want %d", log.Last(), len(model)-1)
		}
		for tick := trimmed + 1; tick <= log.Last(); tick++ {
			if !bytes.Equal(log.At(tick), model[tick]) {
				t.Fatalf("tick %d has %v, want %v", tick, log.At(tick), model[tick])
			}
		}
	}
}
