package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama/diorama/demo/stress"
	"github.com/diorama/diorama/game/window"
)

const usage = `Usage: demo [-v] [-headless] [-png FILE.png] [-gif FILE.gif] [-excerpt]
            [-scale N] [-inspect] [-record FILE | -replay FILE]
            [-game NAME | FILE...]
       demo -play [-game NAME] [-v] [-inspect]
       demo -stress N [-headless]
       demo -host ADDR [-players N] | -join URL  [-headless [-for TIME]] [-v]
            [-lag TIME] [-loss PERCENT] [-hashes N]
       demo -players N [-lag TIME] [-loss PERCENT] [-for TIME]

With no file, a script plays one of the games to its end, in a window if there
is a display. With files it plays those YAML scripts, with no window;
docs/scripts.md describes the format. Either way it checks their expectations.

  -game NAME sunstone, a platform game and the default; or swarm, a survival game
  -play      play the game yourself
  -stress N  show N sprites in hierarchies, from 1 to 1000000, with timings

  -headless  open no window, and play as fast as possible
  -png FILE  the same, and save the last frame of the game or of one script
  -gif FILE  the same, and save its ticks as an animation
  -excerpt   animate only the ticks from a step "excerpt: true" to "excerpt: false";
             with -png alone, save the last frame of those
  -scale N   draw those pictures from 1 to 4 times as large
  -inspect   serve a page that shows the game; a script starts paused
  -v         print every event as it happens

  -record FILE  also write a recording of the game's script or of one other
  -replay FILE  play a recording, with no window and as fast as possible
With either, the last line is the hash of the game's state.

Swarm is also played online. With -headless, a bot plays in your place.
  -host ADDR  host at an address, as in 127.0.0.1:7777, or 0.0.0.0:7777 for other machines
  -join URL   join the match whose host printed that URL
  -players N  with -host, wait for N players, from 2 to 8; alone, run N bots over
              loopback with no window, and end with each one's hash of the same tick
  -lag TIME   add a delay each way, up to 1s, as in 100ms
  -loss N     lose up to 50 percent of the packets
  -for TIME   how long bots play; with -players alone the default is 20s
  -hashes N   print the hash of every Nth confirmed tick, and where the keepers are

Exit status, the worst of all files:
  0  every expectation holds
  1  one does not, a replay diverges, or the bots' hashes differ
  2  a file or the command line cannot be used
`

// command holds the parsed command line, and the streams to print to.
type command struct {
	play, headless, excerpt, inspect, verbose bool
	sprites, scale                            int
	png, gif, record, replay                  string
	files                                     []string
	game                                      *demoGame
	gameGiven                                 bool
	onlineFlags

	stdout, stderr io.Writer
}

func (c *command) parse(args []string) (err error) {
	flags := flag.NewFlagSet("demo", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&c.play, "play", runtime.GOOS == "js" && len(args) == 0, "") // a browser has no command line, so it defaults to -play
	flags.Func("stress", "", func(n string) (err error) {
		if c.sprites, err = strconv.Atoi(n); err != nil || c.sprites < 1 || c.sprites > stress.MaxSprites {
			return fmt.Errorf("it must be from 1 to %d, in plain digits", stress.MaxSprites)
		}
		return nil
	})
	name := flags.String("game", inURL("game"), "")
	c.define(flags)
	flags.IntVar(&c.scale, "scale", 1, "")
	flags.BoolVar(&c.headless, "headless", false, "")
	flags.BoolVar(&c.excerpt, "excerpt", false, "")
	flags.BoolVar(&c.inspect, "inspect", false, "")
	flags.BoolVar(&c.verbose, "v", false, "")
	flags.StringVar(&c.png, "png", "", "")
	flags.StringVar(&c.gif, "gif", "", "")
	flags.StringVar(&c.record, "record", "", "")
	flags.StringVar(&c.replay, "replay", "", "")
	if err := flags.Parse(args); err != nil {
		return err
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	c.files, c.gameGiven = flags.Args(), given["game"]
	if *name == "" && !c.gameGiven {
		if *name = sunstoneGame.name; c.isOnline() {
			*name = swarmGame.name
		}
	}
	if c.game, err = gameNamed(*name); err != nil {
		return err
	}
	return cmp.Or(c.validateOnline(given), c.validate())
}

// validate refuses the flags that cannot be combined.
func (c *command) validate() error {
	several, scripted := len(c.files) > 1, len(c.files) > 0 || c.capturing() || c.usesRecording()
	switch {
	case slices.ContainsFunc(c.files, func(file string) bool { return file == "" || file[0] == '-' }):
		return errors.New(`flags come before the files, whose names cannot be empty or start with "-"`)
	case c.play && (scripted || c.headless || c.stressing()):
		return errors.New("-play goes only with -game, -v, -inspect, -host and -join")
	case c.gameGiven && len(c.files) > 0:
		return errors.New("-game goes with no file: a script sets up a game of its own")
	case c.stressing() && (scripted || c.inspect || c.verbose || c.gameGiven):
		return errors.New("-stress goes only with -headless")
	case !emptyOrHasExt(c.png, ".png") || !emptyOrHasExt(c.gif, ".gif"): // or "-png story.yaml" would overwrite the script
		return errors.New("-png needs a name that ends in .png, and -gif one that ends in .gif")
	case c.capturing() && several:
		return errors.New("-png and -gif take one script at most")
	case c.scale != 1 && (c.scale < 1 || c.scale > 4 || !c.capturing()):
		return errors.New("-scale is from 1 to 4, and needs -png or -gif")
	case c.excerpt && (!c.capturing() || c.replay != ""):
		return errors.New("-excerpt needs -gif or -png, and does not go with -replay")
	case c.usesRecording() && several, c.replay != "" && (c.record != "" || c.gif != ""):
		return errors.New("-record and -replay take one script at most, and -replay goes with neither -record nor -gif")
	case c.inspect && (several || c.capturing() || c.usesRecording()):
		return errors.New("-inspect takes one script at most, and goes with none of -png, -gif, -record and -replay")
	}
	return nil
}

func emptyOrHasExt(path, extension string) bool {
	return path == "" || strings.EqualFold(filepath.Ext(path), extension)
}

func (c *command) stressing() bool { return c.sprites > 0 }

func (c *command) capturing() bool { return c.png != "" || c.gif != "" }

func (c *command) usesRecording() bool { return c.record != "" || c.replay != "" }

// inWindow reports whether to open a window: there is a display, and no argument rules one out.
func (c *command) inWindow() bool {
	return !c.headless && !c.capturing() && c.replay == "" && len(c.files) == 0 && window.Available()
}
