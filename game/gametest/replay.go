package gametest

import (
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
)

// Replay runs the recording at path on a game that is set up like the recorded
// one, and ends the test if the game fails or any tick ends in another state.
// With save.Unchecked it feeds in the recorded input and compares no states, so that
// the recording of a bug, followed by some checks, becomes the test of its fix.
func Replay(t testing.TB, g *game.Game, path string, opts ...save.Option) {
	t.Helper()
	require(t, g, "", save.ReplayFile(path, g, opts...))
}
