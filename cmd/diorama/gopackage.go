package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// goPackage is the Go package to which "new system" or "new component" adds files.
type goPackage struct {
	name     string
	declared map[string]string // for each top-level name, the file that declares it
}

func readPackage(dir string) (*goPackage, error) {
	found, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, fmt.Errorf("run this in a game's folder, or name one with --dir: %w", err)
	}
	pkg := &goPackage{name: found.Name, declared: map[string]string{}}
	for _, name := range slices.Concat(found.GoFiles, found.CgoFiles, found.TestGoFiles) {
		path := filepath.Join(dir, name)
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, id := range declarations(file) {
			pkg.declared[id.Name] = path
		}
	}
	return pkg, nil
}

// checkConflicts returns an error if a new file declares or imports a name that the package already declares.
func (p *goPackage) checkConflicts(files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		names := declarations(file)
		for _, imported := range file.Imports {
			names = append(names, ast.NewIdent(path.Base(strings.Trim(imported.Path.Value, `"`))))
		}
		for _, id := range names {
			if path, taken := p.declared[id.Name]; taken {
				return fmt.Errorf("%s declares %s already, so nothing was written", path, id.Name)
			}
		}
	}
	return nil
}

// declarations lists a file's package-level names.
func declarations(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = append(names, n.Name)
			}
		case *ast.TypeSpec:
			names = append(names, n.Name)
		case *ast.ValueSpec:
			names = append(names, n.Names...)
		}
		return false
	})
	return names
}
