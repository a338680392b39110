package gametest_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
)

// oldSaves returns a folder with one save of the first version, in which the ship has a sprite.
func oldSaves(t *testing.T, sprite render.Sprite) string {
	g, dir := gametest.New(), t.TempDir()
	must.OK(t, drawnSea(g), entity.Set(g.World(), gametest.Named(t, g, "ship"), sprite), save.WriteFile(filepath.Join(dir, "v0.sav"), g))
	return dir
}

var drawnSea = sea(gametest.System(render.System()))

func TestOldSavesAreUpgradedPlayedAndDrawn(t *testing.T) {
	checked := 0
	gametest.RunSaves(t, oldSaves(t, render.Sprite{Image: "renamed.png"}), gametest.Case{
		Setup: func(g *game.Game) error {
			return errors.Join(drawnSea(g), g.AddUpgrade(1, func(g *game.Game) error {
				return entity.Set(g.World(), gametest.Named(t, g, "ship"), render.Sprite{})
			}))
		},
		Ticks: 2,
		Check: func(t *testing.T, g *game.Game) {
			checked++
			gametest.Position2d(t, g, "ship", 2, 0)
		},
	})
	if checked != 1 {
		t.Errorf("%d saves were checked, want 1", checked)
	}
}
