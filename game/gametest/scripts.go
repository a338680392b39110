package gametest

import (
	"errors"
	"image"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
)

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
			mismatches = errors.Join(mismatches, goldenFolder{filepath.Dir(file), defaultLikeness()}.check(t, name, img))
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
