package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system"
)

// inspected plays a script under the inspector, until its window is closed or the context ends.
// It starts paused, so that there is time to open the page, and stays after the last step.
func inspected(ctx context.Context, play playback, inWindow bool, out io.Writer) (result script.Result, err error) {
	var inspector *inspect.Inspector
	defer func() {
		if inspector != nil {
			_ = inspector.Close() // the script's result is what matters
		}
	}()
	serve := script.Setup(func(g *game.Game) (err error) {
		if inspector, err = inspect.Serve(g); err != nil {
			return err
		}
		g.Engine().Pause()
		context.AfterFunc(ctx, g.Stop)
		_, err = fmt.Fprintf(out, "The game is paused. Open %s and press Play. Ctrl-C ends it.\n", inspector.URL())
		return err
	})
	if inWindow {
		return watch(func(more ...script.Option) (script.Result, error) { return play(append(more, serve)...) }, true)
	}
	result, err = play(serve, script.Pace(func(g *game.Game) error { return nextTick(ctx, g) }))
	if g := result.Game; g != nil && ctx.Err() == nil {
		g.Engine().Pause()
		for g.Start(ctx) != nil && ctx.Err() == nil { // on a failed game it only runs the inspector's calls
			time.Sleep(time.Second / 60)
		}
	}
	return result, err
}

// nextTick runs a game by the clock until it has had one tick.
func nextTick(ctx context.Context, g *game.Game) error {
	defer eventbus.Subscribe(g.EventBus(), func(system.Computation) { g.Stop() }).Cancel()
	if err := g.Start(ctx); ctx.Err() == nil {
		return err
	}
	return errClosed
}
