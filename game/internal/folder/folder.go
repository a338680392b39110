// Package folder confines to one directory the files that a script or a golden-image test reads and writes.
package folder

import (
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Dir is an fs.FS of the files below a directory. Neither a path nor a symbolic link leads out of it.
// A script that was not read from a file has the empty Dir, on which every operation fails.
type Dir string

var errNoFolder = errors.New("the script is not a file, so it has no folder")

// withRoot opens the directory as an os.Root for the length of one operation.
func withRoot[T any](d Dir, do func(*os.Root) (T, error)) (none T, err error) {
	if d == "" {
		return none, errNoFolder
	}
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return none, err
	}
	defer root.Close()
	return do(root)
}

// Open opens a file for reading.
func (d Dir) Open(name string) (fs.File, error) {
	return withRoot(d, func(root *os.Root) (fs.File, error) { return root.FS().Open(name) })
}

// Stat describes a file without opening it, since opening a named pipe would block.
func (d Dir) Stat(name string) (fs.FileInfo, error) {
	return withRoot(d, func(root *os.Root) (fs.FileInfo, error) { return fs.Stat(root.FS(), name) })
}

// WritePNG replaces a file, and makes the directories on the way to it.
func (d Dir) WritePNG(name string, img *image.RGBA) error {
	file, err := withRoot(d, func(root *os.Root) (*os.File, error) {
		if err := root.MkdirAll(filepath.FromSlash(path.Dir(name)), 0o777); err != nil {
			return nil, err
		}
		return root.Create(filepath.FromSlash(name))
	})
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, img), file.Close())
}
