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
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// addArgs holds the arguments of "new system" and "new component", which add files to an existing package.
type addArgs struct {
	Name string `arg:"" help:"Words of letters and digits, such as wall-jump or WallJump."`
	Dir  string `default:"." type:"existingdir" help:"The package's folder."`
}

var (
	validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*$`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

const maxNameLength = 64

// AfterApply validates the name. Its error is a usage error.
func (a *addArgs) AfterApply() error {
	if len(a.Name) > maxNameLength || !validName.MatchString(a.Name) {
		return fmt.Errorf("%q cannot be a name: it must start with a letter, and have at most %d ASCII letters and digits, with - or _ between words", a.Name, maxNameLength)
	}
	return nil
}

// add writes a file for each template, such as wall_jump_system.go for the name wall-jump and the template system.
func (a *addArgs) add(k *kong.Context, templateNames ...string) error {
	words := strings.FieldsFunc(wordStart.ReplaceAllString(a.Name, "$1-$2"), func(r rune) bool { return r == '-' || r == '_' })
	// For the words "wall" and "jump", Name is wall-jump, Exported is WallJump and Private is wallJump.
	data := struct{ Package, Name, Exported, Private string }{Name: strings.ToLower(strings.Join(words, "-"))}
	for _, word := range words {
		data.Exported += strings.ToUpper(word[:1]) + word[1:]
	}
	data.Private = strings.ToLower(words[0]) + data.Exported[len(words[0]):]
	sources := map[string]string{}
	for _, template := range templateNames { // the suffix keeps a name such as boss-linux from acting as a build constraint
		sources[strings.ReplaceAll(data.Name, "-", "_")+"_"+template+".go"] = template
	}
	pkg, err := build.ImportDir(a.Dir, 0)
	if err != nil {
		return fmt.Errorf("run this in a game's folder, or name one with --dir: %w", err)
	}
	data.Package = pkg.Name
	files, err := executeTemplates(data, sources)
	if err == nil {
		err = checkConflicts(pkg, files)
	}
	if err != nil {
		return err
	}
	return createFiles(k.Stdout, a.Dir, files)
}

type newSystemCommand struct{ addArgs }

func (c *newSystemCommand) Run(k *kong.Context) error { return c.add(k, "system", "system_test") }

type newComponentCommand struct{ addArgs }

func (c *newComponentCommand) Run(k *kong.Context) error { return c.add(k, "component") }

// checkConflicts returns an error if one of the new files declares or imports a name that the package already declares.
func checkConflicts(pkg *build.Package, files map[string][]byte) error {
	declaredIn := map[string]string{} // for each of the package's top-level names, the path of its file
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.TestGoFiles) {
		existing := filepath.Join(pkg.Dir, name)
		file, err := parser.ParseFile(token.NewFileSet(), existing, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, id := range declarations(file) {
			declaredIn[id.Name] = existing
		}
	}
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
			if existing, taken := declaredIn[id.Name]; taken {
				return fmt.Errorf("%s declares %s already, so nothing was written", existing, id.Name)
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
