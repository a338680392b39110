package main

import (
	"os"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/script"
)

// Each game loads its own saves, since building one afresh for every tick would take far longer.
func TestThePlaythroughsPassTheSyncTest(t *testing.T) {
	if os.Getenv("DIORAMA_SYNC") == "" {
		t.Skip("it is slow; set DIORAMA_SYNC=1")
	}
	for _, demo := range games {
		t.Run(demo.name, func(t *testing.T) {
			result, err := demo.playthrough(
				script.Step("say", func(*game.Game, string) error { return nil }),
				script.Step("excerpt", new(capture).setExcerpt),
				script.Setup(func(g *game.Game) error {
					gametest.Sync(t, g)
					return nil
				}))
			if err != nil || result.Met == 0 {
				t.Fatalf("%d expectations met: %v", result.Met, err)
			}
		})
	}
}
