// Diorama is the command-line tool for a game's files.
//
//	diorama new DIR                  # writes a small game with a test
//	diorama new system NAME          # adds a system with a test; also: new component NAME
//	diorama render MAP -o FILE.png   # draws a Tiled map
//	diorama check FILE...            # validates maps, prefabs and scripts
//	diorama relay                    # serves online matches
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

const (
	exitOK = iota
	exitFailed
	exitUsage
)

const description = `Tools for games made with Diorama.

The exit status is 0 for success, 1 if a file or an address cannot be used, and 2 for a mistake on the command line.`

// commands is the command line's grammar, which kong reads from the fields' tags. Kong calls
// the chosen command's AfterApply method to validate its arguments, and then its Run method.
type commands struct {
	New     newCommand       `cmd:"" help:"Write a new game, or add a system or a component to one."`
	Render  renderCommand    `cmd:"" help:"Draw a whole Tiled map, pixel for pixel, on a transparent ground."`
	Check   checkCommand     `cmd:"" help:"Validate maps, prefab files and scripts, and print a summary of each."`
	Relay   relayCommand     `cmd:"" help:"Serve online matches until Ctrl+C. A relay forwards inputs, and runs no game."`
	Version kong.VersionFlag `help:"Show the version."`
}

// errReported is returned by a command that has printed its own errors.
var errReported = errors.New("already reported")

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run executes a command line, and returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	answered := false // by --help or --version
	parser := kong.Must(&commands{}, kong.Name("diorama"), kong.Description(description), kong.Vars{"version": version()},
		kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }))
	command, err := parser.Parse(args)
	if answered {
		return exitOK
	} else if err != nil {
		fmt.Fprintf(stderr, "diorama: %v\nRun \"diorama --help\" for usage.\n", err)
		return exitUsage
	}
	if err = command.Run(); err == nil {
		return exitOK
	} else if !errors.Is(err, errReported) {
		fmt.Fprintf(stderr, "diorama: %v\n", err)
	}
	return exitFailed
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return "diorama " + info.Main.Version
	}
	return "diorama (unknown)"
}
