package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"
)

type newCommand struct {
	Game      newGameCommand      `cmd:"" default:"withargs" help:"Write a small game with a test. The word game may be left out."`
	System    newSystemCommand    `cmd:"" help:"Add a system and its test to a package."`
	Component newComponentCommand `cmd:"" help:"Add a component to a package."`
}

// newGameCommand is "diorama new DIR".
type newGameCommand struct {
	Dir     string `arg:"" help:"The folder to write it in."`
	Module  string `placeholder:"PATH" help:"Its module path. The default is the folder's name."`
	Replace string `placeholder:"DIR" type:"existingdir" help:"Take Diorama from this checkout, by a replace directive."`
}

// modulePath matches an ordinary module path. It is stricter than the go command.
var modulePath = regexp.MustCompile(`^\w([\w.-]*\w)?(/\w([\w.-]*\w)?)*$`)

// windowsDevice matches a path element that Windows reserves, and that the go command therefore refuses on every system.
var windowsDevice = regexp.MustCompile(`(?i)(^|/)(con|prn|aux|nul|com[1-9]|lpt[1-9])($|[./])`)

// AfterApply fills in the default module path and validates the arguments. Its errors are usage errors.
func (c *newGameCommand) AfterApply() error {
	if c.Dir == "" {
		return errors.New("the folder's name is empty")
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	c.Module = cmp.Or(c.Module, filepath.Base(dir))
	if !modulePath.MatchString(c.Module) || windowsDevice.MatchString(c.Module) || isReservedModule(c.Module) {
		return fmt.Errorf("%q cannot be a module path; give one such as example.com/game with --module", c.Module)
	}
	if c.Replace == "" {
		return nil
	}
	mod, err := os.ReadFile(filepath.Join(c.Replace, "go.mod"))
	if err != nil {
		return fmt.Errorf("%s is not a checkout of Diorama: %w", c.Replace, err)
	}
	if !regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(runtimeModule) + `\s`).Match(mod) {
		return fmt.Errorf("%s is not a checkout of Diorama: its go.mod is another module's", c.Replace)
	}
	return nil
}

// prepareFolder makes a new game's folder if it is missing. It refuses a folder with Go files, whose package the game would break.
func prepareFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			return fmt.Errorf("%s exists already, and a new game needs a folder with no Go files", filepath.Join(dir, entry.Name()))
		}
	}
	return err
}

// isReservedModule reports whether a path is one of the go command's patterns, a standard package or Diorama itself.
func isReservedModule(module string) bool {
	if slices.Contains([]string{"all", "cmd", "go", "main", "std", "tool", "toolchain", "work", "C", runtimeModule}, module) {
		return true
	}
	standard, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", module))
	return err == nil && standard.IsDir()
}

func (c *newGameCommand) Run(k *kong.Context) error {
	data := struct{ Module, Title, Version, Replace string }{Module: c.Module, Title: path.Base(c.Module), Replace: c.Replace}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" { // only a version with a checksum can be downloaded
		data.Version = info.Main.Version
	}
	files, err := executeTemplates(data, map[string]string{"go.mod": "mod", "main.go": "main", "game.go": "game", "game_test.go": "game_test"})
	if err == nil {
		err = prepareFolder(c.Dir)
	}
	if err == nil {
		err = createFiles(k.Stdout, c.Dir, files)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(k.Stdout, "\nNext, in %s:\n\n  go mod tidy\n  go test\n  go run .\n", c.Dir)
	return err
}
