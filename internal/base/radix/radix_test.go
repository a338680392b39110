package radix_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/base/radix"
)

func TestSortAgreesWithComparing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		keys, low, mask := make([]uint64, rng.IntN(2000)), round%2*32, rng.Uint64()&rng.Uint64()
		for i := range keys {
			keys[i] = rng.Uint64()&mask<<low | uint64(i)&(1<<low-1)
		}
		want := slices.Sorted(slices.Values(keys))
		if got := radix.Sort(keys, make([]uint64, len(keys)), low); !slices.Equal(got, want) {
			t.Fatalf("round %d: %d keys with the bits %x are out of order", round, len(keys), mask)
		}
	}
}
