package save_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestAnAutosaveOfAFailedTickKeepsTheGoodSave(t *testing.T) {
	type Purse struct{ Gold, Swords int }
	slot, path, stream := save.MemorySlot(), filepath.Join(t.TempDir(), "auto"), new(bytes.Buffer)
	for name, c := range map[string]struct {
		save, load func(*game.Game, ...save.Option) error
	}{
		"slot": {slot.Save, slot.Load},
		"file": {
			func(g *game.Game, o ...save.Option) error { return save.WriteFile(path, g, o...) },
			func(g *game.Game, o ...save.Option) error { return save.ReadFile(path, g, o...) },
		},
		"stream": {
			func(g *game.Game, o ...save.Option) error { return save.Write(stream, g, o...) },
			func(g *game.Game, o ...save.Option) error { return save.Read(stream, g, o...) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := game.New()
			purse := entity.Resource[Purse](g.World())
			var saveErr error
			shop := system.New("shop", func(ctx *system.Context) error {
				system.On(ctx, func(e system.Computation) {
					g.Do(func() { saveErr = c.save(g) })
					if purse.Gold -= 100; e.Tick == 2 {
						panic("out of stock")
					}
					purse.Swords++
				})
				return nil
			})
			must.OK(t, g.AddScene(scene.New("town", scene.Systems(shop))), g.ActivateScene("town"), g.Step(1), saveErr)
			wantError(t, g.Step(1), game.ErrPanic)
			wantError(t, saveErr, save.ErrUnsavable, "out of stock", "EvenIfFailed")
			if must.OK(t, c.load(g)); *purse != (Purse{-100, 1}) {
				t.Errorf("the save has %+v", *purse)
			}

			wantError(t, g.Step(1), game.ErrPanic)
			if must.OK(t, c.save(g, save.EvenIfFailed()), c.load(g), g.Err()); *purse != (Purse{-200, 1}) {
				t.Errorf("the save for a bug report has %+v", *purse)
			}
		})
	}
}
