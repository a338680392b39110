package stress

import (
	"fmt"
	"io"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// timings formats the mean times of the latest ticks and draw lists, and the frame rate if the given frames took that long.
func timings(g *game.Game, frames int, took time.Duration) string {
	stats := g.Stats()
	return fmt.Sprintf("tick %.2f ms   draw list %.2f ms   %.0f frames a second",
		1000*stats.Ticks.Mean().Seconds(), 1000*stats.Frames.Mean().Seconds(), float64(frames)/max(took, time.Microsecond).Seconds())
}

// readout shows the timings, twice a second. It reads the clock only to draw, so the simulation stays repeatable.
func readout(g *game.Game, sprites int) system.System {
	return system.New("readout", func(c *system.Context) error {
		text := render.Text{Value: fmt.Sprintf("%d sprites", sprites), Font: "art/font.ttf", Size: optional.Of(16)}
		since, frames := time.Now(), 0
		render.OnDraw(c, 10, render.Screen, func(pen *render.Pen) {
			frames++
			if took := time.Since(since); took > time.Second/2 {
				text.Value = fmt.Sprintf("%d sprites   %s", sprites, timings(g, frames, took))
				since, frames = time.Now(), 0
			}
			pen.Rect(render.Rect{Min: mgl32.Vec2{-480, 238}, Max: mgl32.Vec2{480, 270}}, render.Paint{Fill: render.RGBA(0, 0, 0, 220)})
			pen.Text(mgl32.Vec2{0, 254}, text)
		})
		return nil
	})
}

// Print runs a game from [Build] with no window, as fast as it can, and writes the timings of three runs of
// frames. Each frame is a tick and its draw list, which is not painted. The very first frame, which sorts everything, is left out.
func Print(out io.Writer, g *game.Game) error {
	display, step := render.DisplayOf(g.World()), time.Second/time.Duration(g.Engine().TickRate())
	if _, err := display.Draw(g, step); err != nil {
		return err
	}
	for run := range 3 {
		began := time.Now()
		for range game.StatsWindow {
			if _, err := display.Draw(g, step); err != nil {
				return err
			}
		}
		first := run*game.StatsWindow + 1
		if _, err := fmt.Fprintf(out, "frames %3d to %3d: %s\n", first, first+game.StatsWindow-1, timings(g, game.StatsWindow, time.Since(began))); err != nil {
			return err
		}
	}
	return nil
}
