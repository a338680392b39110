package soak_test

import (
	"errors"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/internal/testing/must"
)

func TestAThousandGamesSideBySideEachGiveTheHashThatTheyGiveAlone(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	const games, seeds = 1000, 100
	var (
		players    [games]*player
		errs       [games]error
		made, done sync.WaitGroup
	)
	ticks := func(i int) int { // drawing and saving would double the memory and the time
		if i%10 == 0 {
			return fullCoverageTicks
		}
		return ticksBeforeOutput
	}
	made.Add(games)
	for i := range players {
		done.Go(func() {
			players[i], errs[i] = newPlayer(uint64(i%seeds), true)
			made.Done()
			made.Wait() // so that all of them exist while any plays
			errs[i] = errors.Join(errs[i], players[i].play(ticks(i)))
		})
	}
	done.Wait()
	must.OK(t, errors.Join(errs[:]...))

	hashes := map[uint64]bool{}
	for seed := range seeds {
		alone, err := newPlayer(uint64(seed), true)
		must.OK(t, errors.Join(err, alone.play(ticks(seed))))
		want := alone.Hash()
		hashes[want] = true
		for i := seed; i < games; i += seeds {
			if got, tooRare := players[i].Hash(), players[i].tooRare(1); got != want || len(tooRare) > 0 {
				t.Fatalf("game %d has the hash %x, and %x alone; what never happened in it: %q", i, got, want, tooRare)
			}
		}
	}
	if len(hashes) != seeds {
		t.Errorf("%d seeds gave %d hashes", seeds, len(hashes))
	}
}
