package gametest

import (
	"bytes"
	"errors"
	"image"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system/render/raster"
)

// The tests that are driven by stored files: scripts, old saves and recordings.

// RunScripts plays each .yaml and .yml file in dir and the folders below it as a
// subtest, with the checks of [Run]. It fails if there is no script, and for a
// script that expects nothing. A screenshot step checks its file as [Golden] does.
func RunScripts(t *testing.T, dir string, opts ...script.Option) {
	t.Helper()
	runFiles(t, dir, []string{".yaml", ".yml"}, func(t *testing.T, file string) {
		t.Helper()
		screenshots, mismatches := 0, error(nil)
		compare := script.Screenshots(func(name string, img *image.RGBA) error {
			t.Helper()
			screenshots++
			mismatches = errors.Join(mismatches, checkGolden(t, filepath.Dir(file), name, img, defaultLikeness()))
			return nil // so that the script plays on, and every mismatch is reported
		})
		result, err := script.PlayFile(file, append([]script.Option{script.Audit(), compare}, opts...)...)
		if err = errors.Join(err, mismatches); err != nil {
			t.Fatal(err)
		}
		if result.Met+screenshots == 0 {
			t.Errorf("%s: the script expects nothing", file)
		}
	})
}

// runFiles runs a subtest for each file in or below dir that has one of the extensions. It ends the test if there is none.
func runFiles(t *testing.T, dir string, extensions []string, test func(t *testing.T, file string)) {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatalf("gametest: reading %s: %v", dir, err)
	}
	if len(names) == 0 {
		t.Fatalf("gametest: no %s file in %s", strings.Join(extensions, " or "), dir)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(name, path.Ext(name)), func(t *testing.T) {
			t.Helper()
			test(t, filepath.Join(dir, name))
		})
	}
}

// RunSaves checks that the present game opens the saves of its earlier versions. Each .sav and .save
// file in dir, or below it, is a subtest, which builds a game with the case's Setup, loads the file with
// the options, and draws it. It then plays the case's Ticks, draws again, checks that the game
// can be saved and loaded into a new one unchanged, and runs the case's Check, if there is one.
// The case's Name is not used. RunSaves fails if there is no save.
func RunSaves(t *testing.T, dir string, c Case, opts ...save.Option) {
	t.Helper()
	runFiles(t, dir, []string{".sav", ".save"}, func(t *testing.T, file string) {
		t.Helper()
		g := c.newGame(t)
		require(t, g, "loading: ", save.ReadFile(file, g, opts...))
		require(t, g, "drawing: ", draw(g))
		c.startSync(t, g)
		Step(t, g, c.Ticks)
		require(t, g, "drawing: ", draw(g))
		require(t, g, "saving and loading it again: ", reload(g, c.newGame(t), opts))
		if c.Check != nil {
			c.check(t, g)
		}
	})
}

func draw(g *game.Game) error {
	_, err := raster.Screenshot(g)
	return err
}

// reload saves one game, loads that into another, and compares the two.
func reload(from, into *game.Game, opts []save.Option) error {
	var file bytes.Buffer
	if err := save.Write(&file, from, opts...); err != nil {
		return err
	}
	if err := save.Read(&file, into, opts...); err != nil {
		return err
	}
	return save.Diverge(from, into, 0)
}

// Replay runs the recording at path on a game that is set up like the recorded
// one, and ends the test if the game fails or any tick ends in another state.
// With save.Unchecked it feeds in the recorded input and compares no states, so that
// the recording of a bug, followed by some checks, becomes the test of its fix.
func Replay(t testing.TB, g *game.Game, path string, opts ...save.Option) {
	t.Helper()
	require(t, g, "", save.ReplayFile(path, g, opts...))
}
