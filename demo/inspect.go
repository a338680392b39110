package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/game/script"
)

// withInspector returns a playFunc that serves the inspector until the window is closed or the context ends.
// The game starts paused, so that there is time to open the page, and stays open after the script's last step.
func withInspector(ctx context.Context, play playFunc, inWindow bool, out io.Writer) playFunc {
	run := func(g *game.Game) error {
		inspector, err := inspect.Serve(g)
		if err != nil {
			return err
		}
		defer inspector.Close()
		defer context.AfterFunc(ctx, g.Stop)()
		g.Engine().Pause()
		fmt.Fprintf(out, "The game is paused. Open %s and press Play. Ctrl-C ends it.\n", inspector.URL())
		if inWindow {
			return showInWindow(g)
		}
		for g.Start(ctx) != nil && ctx.Err() == nil { // on a failed game, Start answers the inspector's requests and returns at once
			time.Sleep(time.Second / 60)
		}
		return g.Err()
	}
	return func(opts ...script.Option) (script.Result, error) {
		return play(append(opts, script.Live(run), script.Linger())...)
	}
}
