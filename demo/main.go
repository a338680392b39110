// Demo is two small games, Sunstone and Swarm, and a player of Diorama scripts.
//
//	go run ./demo                # watch a script play Sunstone to its end
//	go run ./demo -play          # play it yourself
//	go run ./demo -game swarm    # watch a bot play Swarm; add -play to play it
//	go run ./demo -host ADDR     # host Swarm for friends, who use -join
//	go run ./demo -stress 100000 # time 100,000 sprites
//	go run ./demo FILE...        # play other scripts, with no window
//
// The games are in packages sunstone and swarm, their prefab files and maps. This package is only the command.
package main

//go:generate go run ./studio .
//go:generate go run . -excerpt -scale 2 -gif ../docs/demo.gif
//go:generate go run . -game swarm -excerpt -scale 2 -png ../docs/swarm.png

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/diorama/diorama/demo/stress"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/window"
)

//go:embed art sounds maps prefabs.yaml swarm/prefabs.yaml
var assets embed.FS

// Exit codes, from best to worst.
const (
	exitMet = iota
	exitUnmet
	exitUnusable
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	c := command{stdout: &lockedWriter{w: stdout}, stderr: stderr}
	err := c.parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return exitMet
	case err != nil:
		fmt.Fprintf(stderr, "%v\n\n%s", err, usage)
		return exitUnusable
	case c.stressing():
		err = c.runStress()
	case c.isOnline() && !c.isPeer():
		return c.playBots(newSwarm)
	case c.isPeer() && c.headless:
		err = c.playAsBot()
	case c.play || c.isPeer():
		err = c.playInteractively()
	default:
		return c.playScripts()
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return exitUnusable
	}
	return exitMet
}

func (c *command) playInteractively() error {
	if !window.Available() && c.isPeer() {
		return fmt.Errorf("-host and -join: %w. With -headless, a bot plays the game and needs none", window.ErrNoDisplay)
	} else if !window.Available() {
		return fmt.Errorf("-play: %w. Without -play, a script plays the game and needs none", window.ErrNoDisplay)
	}
	g, log := game.New(), eventLog{out: c.stdout, story: true, all: c.verbose}
	if err := errors.Join(c.game.buildForPlayer(g), log.subscribe(g)); err != nil {
		return err
	}
	defer g.EventBus().Wait()
	if c.inspect {
		inspector, err := inspect.Serve(g)
		if err != nil {
			return err
		}
		defer inspector.Close()
		fmt.Fprintln(c.stdout, "The inspector is at", inspector.URL())
	}
	if c.isPeer() {
		match, err := c.connect(g, rollback.KeepRunning()) // the screen says why a match has ended
		if err != nil {
			return err
		}
		defer match.Close()
	}
	return window.Run(g, window.Title(c.game.title))
}

func (c *command) runStress() error {
	g := game.New()
	if err := stress.Build(g, assets, c.sprites); err != nil {
		return err
	}
	if c.inWindow() {
		return window.Run(g, window.Title("Diorama: stress"))
	}
	return stress.Print(c.stdout, g)
}
