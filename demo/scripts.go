package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/game/window"
)

//go:embed playthrough.yaml
var playthrough []byte

// playFunc plays one script, with the given options added to its own. Recording,
// replaying, capturing and inspecting each wrap a playFunc in another.
type playFunc func(...script.Option) (script.Result, error)

// playSunstone plays the game's own script. Its saves stay in memory, away from the player's.
func playSunstone(more ...script.Option) (script.Result, error) {
	build := script.Setup(func(g *game.Game) error { return sunstone.Build(g, assets, save.MemorySlot()) })
	return script.Play("playthrough.yaml", bytes.NewReader(playthrough), append([]script.Option{build}, more...)...)
}

// playScripts plays the files, or else Sunstone's script, and returns the worst exit code.
func (c *command) playScripts() (worst int) {
	if len(c.files) == 0 {
		return c.playScript("playthrough.yaml", playSunstone)
	}
	for _, file := range c.files {
		worst = max(worst, c.playScript(file, func(more ...script.Option) (script.Result, error) { return script.PlayFile(file, more...) }))
	}
	return worst
}

// playScript plays one script as the flags ask, prints the outcome and returns its exit code.
func (c *command) playScript(name string, play playFunc) int {
	if c.record != "" {
		play = withRecording(play, c.record, c.files)
	} else if c.replay != "" {
		name, play = c.replay, withReplay(play, c.replay, len(c.files) > 0)
	}
	log, frames := eventLog{out: c.stdout, all: c.verbose, story: len(c.files) == 0}, capture{excerptsOnly: c.excerpt, scale: c.scale}
	opts := []script.Option{script.Setup(log.subscribe), script.Step("say", log.say), script.Step("excerpt", frames.setExcerpt)}
	switch {
	case c.inspect:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		play = withInspector(ctx, play, c.inWindow(), c.stdout)
	case c.inWindow():
		opts = append(opts, script.Live(showInWindow))
	default:
		play = frames.wrap(play, c.png, c.gif)
	}
	result, err := play(opts...)
	code := c.report(name, result, err)
	if c.usesRecording() && result.Game != nil {
		fmt.Fprintf(c.stdout, "hash %016x\n", result.Hash)
	}
	return code
}

// showInWindow runs a scripted game in a window, which ignores the viewer's input.
func showInWindow(g *game.Game) error {
	return window.Run(g, window.Title("Sunstone, played by a script: use -play to play it yourself"), window.IgnoreInput())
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
