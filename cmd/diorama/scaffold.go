package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"text/template"
)

const runtimeModule = "github.com/diorama/diorama"

//go:embed templates
var templateFiles embed.FS

// templates holds the parsed templateFiles, in which {{diorama}} gives the runtime's module path.
var templates = template.Must(
	template.New("").Funcs(template.FuncMap{"diorama": func() string { return runtimeModule }}).ParseFS(templateFiles, "templates/*"))

// executeTemplates returns the contents of new files, by file name. sources gives each file's template, without the .tmpl.
func executeTemplates[T any](data T, sources map[string]string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, source := range sources {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, source+".tmpl", data); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}

// createFiles writes all the files or none, never overwrites one, and prints their paths to out.
func createFiles(out io.Writer, dir string, files map[string][]byte) error {
	var made []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			made = append(made, path)
			_, err = f.Write(files[name])
			err = errors.Join(err, f.Close())
		} else if errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s exists already, so nothing was written", path)
		}
		if err != nil {
			for _, path := range made {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	for _, path := range made {
		fmt.Fprintln(out, "wrote", path)
	}
	return nil
}
