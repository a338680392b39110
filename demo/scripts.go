package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/game/window"
)

// playFile plays a script's file or, if file is empty, the game's own script.
func (c *command) playFile(file string, opts ...script.Option) (script.Result, error) {
	if file != "" {
		return script.PlayFile(file, opts...)
	}
	return c.game.playthrough(opts...)
}

// playScripts plays the files, or else the game's script, and returns the worst exit code.
func (c *command) playScripts() (worst int) {
	if len(c.files) == 0 {
		return c.playScript("")
	}
	for _, file := range c.files {
		worst = max(worst, c.playScript(file))
	}
	return worst
}

// playScript plays one script as the flags ask, prints the outcome and returns its exit code. The empty file means the game's script.
func (c *command) playScript(file string) int {
	log, frames := eventLog{out: c.stdout, all: c.verbose, story: file == ""}, capture{excerptsOnly: c.excerpt, scale: c.scale}
	opts := []script.Option{script.Setup(log.subscribe), script.Step("say", log.say), script.Step("excerpt", frames.setExcerpt)}
	switch {
	case c.inspect:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		opts = append(opts, c.inspectorOptions(ctx)...)
	case c.inWindow():
		opts = append(opts, script.Live(c.showInWindow))
	case c.gif != "" || c.excerpt:
		opts = append(opts, script.Pace(frames.tick))
	}
	play := c.playFile
	if c.record != "" {
		play = c.playAndRecord
	} else if c.replay != "" {
		play = c.playRecording
	}
	result, err := play(file, opts...)
	if err == nil {
		err = frames.save(result.Game, c.png, c.gif)
	}
	code := c.report(cmp.Or(c.replay, file, c.game.scriptName), result, err)
	if c.usesRecording() && result.Game != nil {
		fmt.Fprintf(c.stdout, "hash %016x\n", result.Hash)
	}
	return code
}

// showInWindow runs a scripted game in a window, which ignores the viewer's input.
func (c *command) showInWindow(g *game.Game) error {
	return window.Run(g, window.Title(c.game.title+", played by a script: use -play to play it yourself"), window.IgnoreInput())
}

// report says how a script ended, and returns the exit code for that.
func (c *command) report(name string, result script.Result, err error) int {
	unmet := errors.Is(err, script.ErrUnmet) || errors.As(err, new(*save.Divergence))
	switch {
	case err == nil:
		fmt.Fprintf(c.stdout, "ok   %s: expectations met: %d, ticks: %d\n", name, result.Met, result.Game.Engine().Tick())
		return exitMet
	case errors.Is(err, script.ErrStopped) && !unmet:
		fmt.Fprintf(c.stdout, "%s: %v\n", name, script.ErrStopped)
		return exitMet
	}
	fmt.Fprintf(c.stderr, "%v\nFAIL %s\n", err, name)
	if unmet {
		return exitUnmet
	}
	return exitUnusable
}

// inspectorOptions returns the options that have a script serve the inspector until the window is closed or the context ends.
// The game starts paused, so that there is time to open the page, and stays open after the script's last step.
func (c *command) inspectorOptions(ctx context.Context) []script.Option {
	run := func(g *game.Game) error {
		inspector, err := inspect.Serve(g)
		if err != nil {
			return err
		}
		defer inspector.Close()
		defer context.AfterFunc(ctx, g.Stop)()
		g.Engine().Pause()
		fmt.Fprintf(c.stdout, "The game is paused. Open %s and press Play. Ctrl-C ends it.\n", inspector.URL())
		if c.inWindow() {
			return c.showInWindow(g)
		}
		for g.Start(ctx) != nil && ctx.Err() == nil { // on a failed game, Start answers the inspector's requests and returns at once
			time.Sleep(time.Second / 60)
		}
		return g.Err()
	}
	return []script.Option{script.Live(run), script.Linger()}
}
