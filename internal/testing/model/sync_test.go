package model_test

import (
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system"
)

func TestRandomGamesPassTheSyncTest(test *testing.T) {
	if os.Getenv("DIORAMA_SYNC") == "" {
		test.Skip("it is slow; set DIORAMA_SYNC=1")
	}
	proptest.Check(test, func(t *rapid.T) {
		random := drawRNG(t)
		seed := random.Uint64()
		r := newRandomGame(seed)
		r.savable, r.reloaded = true, true
		// The handlers' choices must follow from the tick, for a second run to make the same ones.
		eventbus.Subscribe(r.g.EventBus(), func(e system.Began) { r.rng, r.budget = newRNG(seed+e.Tick), 12 }, eventbus.EveryRun())
		gametest.Sync(test, r.g)
		for range 3 {
			r.play(t, seeds(random, 8))
			r.must(r.g.Step(3)) // with no edits between them, so that rollbacks cross ticks
			r.report(t)
		}
	})
}
