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

// mapFlags are the flags that "render" and "check" share, which say how a map is loaded.
type mapFlags struct {
	Root    string   `placeholder:"DIR" help:"The game's assets folder, which maps may not leave. Without it they may refer to any file by a relative path, as in the editor."`
	Prefabs []string `placeholder:"FILE" sep:"none" help:"A YAML file of prefabs for the classes of objects. May be repeated."`
}

// loadPrefabs returns a library of the prefabs in some YAML files.
func loadPrefabs(files []string) (*prefabs.Library, error) {
	library := prefabs.New()
	for _, file := range files {
		if err := library.Load(os.DirFS(filepath.Dir(file)), filepath.Base(file)); err != nil {
			return nil, err
		}
	}
	return library, nil
}

// withMap loads a map, and calls use with it and the file system that it was read from.
func (f *mapFlags) withMap(file string, use func(*tiled.Map, fs.FS) error) error {
	library, err := loadPrefabs(f.Prefabs)
	if err != nil {
		return err
	}
	return f.withAsset(file, func(files fs.FS, name string) error {
		m, err := tiled.Load(files, name, library)
		if err != nil {
			return err
		}
		return use(m, files)
	})
}

// withAsset calls use with a file system that holds a file, and the file's name in it.
// The file system is the --root folder or, without the flag, the whole disk.
func (f *mapFlags) withAsset(file string, use func(files fs.FS, name string) error) error {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	rootDir := filepath.VolumeName(absolute) + string(filepath.Separator)
	files := os.DirFS(rootDir)
	if f.Root != "" {
		root, err := os.OpenRoot(f.Root)
		if err != nil {
			return err
		}
		defer root.Close()
		if rootDir, err = filepath.Abs(f.Root); err != nil {
			return err
		}
		files = root.FS()
	}
	name, err := filepath.Rel(rootDir, absolute)
	if err != nil || !filepath.IsLocal(name) {
		return fmt.Errorf("%s is not inside %s", file, f.Root)
	}
	name = filepath.ToSlash(name)
	if err = use(files, name); err != nil && f.Root == "" {
		return errors.New(relativizePaths(err.Error(), name, file))
	}
	return err
}

// relativizePaths rewrites the paths in an error message, which start at the disk's root, in the form that the user typed.
// file is the map's path as typed, and name is the same map's path from the disk's root.
func relativizePaths(message, name, file string) string {
	var pairs []string
	given := filepath.Dir(file)
	for dir := path.Dir(name); dir != "."; dir, given = path.Dir(dir), filepath.Join(given, "..") {
		prefix := strings.TrimPrefix(filepath.ToSlash(given)+"/", "./")
		pairs = append(pairs, " "+dir+"/", " "+prefix, `"`+dir+"/", `"`+prefix)
	}
	return strings.NewReplacer(pairs...).Replace(" " + message)[1:]
}
