package render_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func TestACaptureGetsOneFrameHoweverItIsRun(t *testing.T) {
	for name, frame := range map[string]func(*game.Game) error{
		"by Frame": func(g *game.Game) error { return g.Frame(0) },
		"by Draw": func(g *game.Game) error {
			_, err := render.DisplayOf(g.World()).Draw(g, 0)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := game.New()
			d := render.DisplayOf(g.World())
			box := factories.Sprite2dBundle{Sprite: render.Sprite{Size: optional.XY(8, 4)}}
			err := gametest.Scene("s", gametest.System(render.System()), gametest.Entity("box", box))(g)
			var seen []render.Quad
			g.Do(func() {
				d.Capture(g.EventBus(), func(list *render.List, failed error) {
					seen, err = append(seen, list.Batches[0].Quads...), errors.Join(err, failed)
				})
			})
			ran := errors.Join(g.Step(1), frame(g), frame(g))
			drawn, drawErr := d.Draw(g, 0)
			if err := errors.Join(err, ran, drawErr); err != nil {
				t.Fatal(err)
			}
			if len(seen) != 1 || !slices.Equal(seen, drawn.Batches[0].Quads) {
				t.Errorf("captured %v, and drew %v", seen, drawn.Batches[0].Quads)
			}
		})
	}
}
