package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// checkSounds loads the file of each sound source in a game that was made from a file.
func checkSounds(file string, g *game.Game) error {
	return checkEach(file, g.World(), func(s sound.Source) error {
		if s.File == "" {
			return nil
		}
		return sound.MixerOf(g.World()).Load(s.File)
	})
}

// findAssets gives its assets to a game that was made from a map or a prefab file, neither of which says where they are.
// They are in the --root folder or, without the flag, in the file's folder or any above it.
func (c *checkCommand) findAssets(file string, g *game.Game) error {
	d := render.DisplayOf(g.World())
	if c.Root != "" {
		d.Assets = os.DirFS(c.Root)
		return nil
	}
	dir, err := filepath.Abs(filepath.Dir(file))
	d.Assets = ancestorFS(dir)
	return err
}

// ancestorFS opens a file in a folder, whose path is absolute, or else in the nearest folder above that has the file.
type ancestorFS string

func (a ancestorFS) Open(name string) (fs.File, error) {
	for dir := string(a); ; dir = filepath.Dir(dir) {
		if f, err := os.DirFS(dir).Open(name); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return f, err
		}
	}
}
