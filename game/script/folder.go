package script

import (
	"errors"
	"image"
	"io/fs"
	"path/filepath"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/system/render"
)

// inFolder gives a script its assets, and the place for its screenshots.
func inFolder(dir folder.Dir) Option {
	return func(v *vocabulary) error {
		return errors.Join(Assets(dir)(v), Screenshots(dir.WritePNG)(v))
	}
}

// Assets has a script's images, fonts and sounds read from files, in place of the script's own folder.
func Assets(files fs.FS) Option {
	return Setup(func(g *game.Game) error {
		render.DisplayOf(g.World()).Assets = files
		return nil
	})
}

// Output has screenshots written below an existing directory, in place of the script's own folder.
func Output(dir string) Option { return Screenshots(folder.Dir(filepath.Clean(dir)).WritePNG) }

// Screenshots hands each screenshot to take, in place of writing it. The name
// is the step's: a relative path with forward slashes and no "..", that ends in .png.
func Screenshots(take func(name string, img *image.RGBA) error) Option {
	return func(v *vocabulary) error {
		v.screenshot = take
		return nil
	}
}
