package docs_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// needGo skips a test where the go command cannot run, and otherwise makes its cached result depend on the module's source.
func needGo(t *testing.T) {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot run the go command")
	}
	// Listing the source folders tells the test cache that the result depends on them.
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// goCommand returns the output of a go command that runs in this module.
func goCommand(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

// project is a program's files, by name.
type project map[string]string

// goTool writes the files to a new folder, and runs a go command with the .go files as its last arguments.
func (p project) goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range p {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) == ".go" {
			args = append(args, path)
		}
	}
	return goCommand(t, env, args...)
}

// goPackage is a package as go list gives it, with only the files that build here.
type goPackage struct {
	Dir, ImportPath, Name              string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

// packages returns the packages of the module.
func packages(t *testing.T) (list []goPackage) {
	t.Helper()
	needGo(t)
	out := goCommand(t, nil, "list", "-find", "-json=Dir,ImportPath,Name,GoFiles,TestGoFiles,XTestGoFiles", "../...")
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		list = append(list, p)
	}
	if len(list) == 0 {
		t.Fatal("the module has no package")
	}
	return list
}

func (p goPackage) testFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// public reports whether the package is for games to import.
func (p goPackage) public() bool {
	path := strings.Split(p.ImportPath, "/")
	return p.Name != "main" && len(p.GoFiles) > 0 && !slices.Contains(path, "internal") && !slices.Contains(path, "demo")
}

func (p goPackage) parse(t *testing.T, names []string) (files []*ast.File) {
	t.Helper()
	positions := token.NewFileSet()
	for _, name := range names {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}
