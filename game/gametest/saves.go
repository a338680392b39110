package gametest

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/render/raster"
)

// RunSaves checks that the present game opens the saves of its earlier versions. Each .sav and .save
// file in dir, or below it, is a subtest, which builds a game with the case's Setup, loads the file with
// the options, and draws it. It then plays the case's Ticks, draws again, checks that the game
// can be saved and loaded into a new one unchanged, and runs the case's Check, if there is one.
// The case's Name is not used. RunSaves fails if there is no save.
func RunSaves(t *testing.T, dir string, c Case, opts ...save.Option) {
	t.Helper()
	runFiles(t, dir, []string{".sav", ".save"}, func(t *testing.T, file string) {
		t.Helper()
		g := c.newGame(t)
		require(t, g, "loading: ", save.ReadFile(file, g, opts...))
		require(t, g, "drawing: ", draw(g))
		Step(t, g, c.Ticks)
		require(t, g, "drawing: ", draw(g))
		require(t, g, "saving and loading it again: ", reload(g, c.newGame(t), opts))
		if c.Check != nil {
			c.Check(t, g)
		}
	})
}

func draw(g *game.Game) error {
	_, err := raster.Screenshot(g)
	return err
}

// reload saves one game, loads that into another, and compares the two.
func reload(from, into *game.Game, opts []save.Option) error {
	var file bytes.Buffer
	if err := save.Write(&file, from, opts...); err != nil {
		return err
	}
	if err := save.Read(&file, into, opts...); err != nil {
		return err
	}
	return save.Diverge(from, into, 0)
}
