package gametest

import (
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
)

// Replay runs the recording at path on a game that is set up like the recorded
// one, and ends the test if the game fails or any tick ends in another state.
// With save.Unchecked it only gives the recorded input, so that the recording
// of a fault, followed by some checks, becomes the test of its fix.
func Replay(t testing.TB, g *game.Game, path string, opts ...save.Option) {
	t.Helper()
	if err := save.ReplayFile(path, g, opts...); err != nil {
		t.Fatal(at(g, err.Error()))
	}
}
