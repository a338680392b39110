// Demo plays Diorama scripts with no window and checks their expectations.
//
//	go run ./demo              # the desert story
//	go run ./demo FILE...      # other scripts
//
// The story, in desert.yaml, is a small game written as any other would be:
// door.go and health.go are its systems, and log.go tells what happens.
package main

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/diorama/diorama/game/script"
)

//go:embed desert.yaml
var story []byte

// Exit codes, from best to worst.
const (
	exitMet = iota
	exitUnmet
	exitUnusable
)

const usage = `Usage: demo [-v] [FILE...]

Plays YAML scripts with no window and checks their expectations.
With no file it plays the desert story. docs/scripts.md describes the format.

  -v  print events as they happen, as the story always does

Exit status, the worst of all files:
  0  every expectation holds
  1  one does not
  2  a file cannot be used
`

// names is all that scripts need to be told about this game.
func names(log *eventLog) []script.Option {
	return []script.Option{
		script.System(doorSystem),
		script.System(healthSystem),
		script.Component[Door]("Door"),
		script.Component[Health]("Health"),
		script.Component[Hazard]("Hazard"),
		script.Event[Crossed]("Crossed"),
		script.Event[Hurt]("Hurt"),
		script.Event[Heal]("Heal"),
		script.Step("say", log.say),
		script.Setup(log.subscribe),
	}
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("demo", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	verbose := flags.Bool("v", false, "")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stdout, usage)
		return exitMet
	} else if err != nil {
		fmt.Fprintf(stderr, "%v\n\n%s", err, usage)
		return exitUnusable
	}

	worst := exitMet
	report := func(name string, result script.Result, err error) {
		if err == nil {
			fmt.Fprintf(stdout, "ok   %s: expectations met: %d, ticks: %d\n", name, result.Met, result.Game.Engine().Tick())
			return
		}
		fmt.Fprintf(stderr, "%v\nFAIL %s\n", err, name)
		if errors.Is(err, script.ErrUnmet) {
			worst = max(worst, exitUnmet)
		} else {
			worst = exitUnusable
		}
	}
	if flags.NArg() == 0 {
		result, err := script.Play("desert.yaml", bytes.NewReader(story), names(&eventLog{out: stdout})...)
		report("desert.yaml", result, err)
	}
	for _, file := range flags.Args() {
		result, err := script.PlayFile(file, names(&eventLog{out: stdout, quiet: !*verbose})...)
		report(file, result, err)
	}
	return worst
}
