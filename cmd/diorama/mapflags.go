package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
)

// mapFlags say how maps are loaded.
type mapFlags struct {
	Root    string   `placeholder:"DIR" help:"The game's assets folder, which maps may not leave. Without it they may refer to any file by a relative path, as in the editor."`
	Prefabs []string `placeholder:"FILE" sep:"none" help:"A YAML file of prefabs for the classes of objects. May be repeated."`
}

// library returns the prefabs of the flags' files, and of some more.
func (f *mapFlags) library(more ...string) (*prefabs.Library, error) {
	library := prefabs.New()
	for _, file := range append(f.Prefabs[:len(f.Prefabs):len(f.Prefabs)], more...) {
		if err := library.Load(os.DirFS(filepath.Dir(file)), filepath.Base(file)); err != nil {
			return nil, err
		}
	}
	return library, nil
}

// withMap calls use with a map and the files that it was read from.
func (f *mapFlags) withMap(file string, use func(*tiled.Map, fs.FS) error) error {
	library, err := f.library()
	if err != nil {
		return err
	}
	whole, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	top := filepath.VolumeName(whole) + string(filepath.Separator)
	files := os.DirFS(top)
	if f.Root != "" {
		root, err := os.OpenRoot(f.Root)
		if err != nil {
			return err
		}
		defer root.Close()
		if top, err = filepath.Abs(f.Root); err != nil {
			return err
		}
		files = root.FS()
	}
	name, err := filepath.Rel(top, whole)
	if err != nil || !filepath.IsLocal(name) {
		return fmt.Errorf("%s is not inside %s", file, f.Root)
	}
	name = filepath.ToSlash(name)
	m, err := tiled.Load(files, name, library)
	if err == nil {
		err = use(m, files)
	}
	if err != nil && f.Root == "" {
		return errors.New(asGiven(err.Error(), name, file))
	}
	return err
}

// asGiven makes the paths in a message count from where the user's did. They count
// from the top of the disk, as name does, which is the file that the user gave.
func asGiven(message, name, file string) string {
	var pairs []string
	given := filepath.Dir(file)
	for dir := path.Dir(name); dir != "."; dir, given = path.Dir(dir), filepath.Join(given, "..") {
		prefix := strings.TrimPrefix(filepath.ToSlash(given)+"/", "./")
		pairs = append(pairs, " "+dir+"/", " "+prefix, `"`+dir+"/", `"`+prefix)
	}
	return strings.NewReplacer(pairs...).Replace(" " + message)[1:]
}
