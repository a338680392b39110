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
	for _, file := range filesIn(t, dir, ".yaml", ".yml") {
		t.Run(strings.TrimSuffix(file, path.Ext(file)), func(t *testing.T) {
			t.Helper()
			file := filepath.Join(dir, file)
			shots, mismatches := 0, error(nil)
			compare := script.Screenshots(func(name string, img *image.RGBA) error {
				t.Helper()
				shots++
				mismatches = errors.Join(mismatches, goldens{filepath.Dir(file), usualLikeness()}.check(t, name, img))
				return nil
			})
			result, err := script.PlayFile(file, append([]script.Option{script.Audit(), compare}, opts...)...)
			if err = errors.Join(err, mismatches); err != nil {
				t.Fatal(err)
			}
			if result.Met+shots == 0 {
				t.Errorf("%s: the script expects nothing", file)
			}
		})
	}
}

// filesIn lists the files in and below a folder that have one of some extensions, and ends the test if there are none.
func filesIn(t *testing.T, dir string, extensions ...string) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && slices.Contains(extensions, strings.ToLower(path.Ext(file))) {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatalf("gametest: reading %s: %v", dir, err)
	}
	if len(files) == 0 {
		t.Fatalf("gametest: no %s file in %s", strings.Join(extensions, " or "), dir)
	}
	return files
}
