package docs_test

import (
	"go/ast"
	"go/doc"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryPackageHasOneComment(t *testing.T) {
	for _, p := range packages(t) {
		names := p.GoFiles
		if len(names) == 0 {
			names = p.testFiles()
		}
		files := slices.DeleteFunc(p.parse(t, names), func(f *ast.File) bool { return f.Doc == nil })
		if len(files) != 1 {
			t.Errorf("%s has %d package comments", p.ImportPath, len(files))
		} else if p.Name != "main" && !strings.HasPrefix(files[0].Doc.Text(), "Package "+p.Name) {
			t.Errorf("%s: the comment should start with %q", p.ImportPath, "Package "+p.Name)
		}
	}
}

// The go command runs only the examples that have an Output comment.
func TestEveryPublicPackageHasExamplesThatRun(t *testing.T) {
	for _, p := range packages(t) {
		if !p.public() {
			continue
		}
		examples := doc.Examples(p.parse(t, p.testFiles())...)
		if len(examples) == 0 {
			t.Errorf("%s has no example", p.ImportPath)
		}
		for _, e := range examples {
			if e.Output == "" && p.Name != "window" { // its examples need a display
				t.Errorf("%s: Example%s has no Output", p.ImportPath, e.Name)
			}
		}
	}
}

// qualified matches pkg.Name and pkg.Type.Member.
var qualified = regexp.MustCompile(`(?:^|[^\w./])([a-z]\w*)\.([A-Z]\w*(?:\.[A-Z]\w*)?)`)

func TestNamesInBackticksExist(t *testing.T) {
	declared := map[string]map[string]bool{}
	for _, p := range packages(t) {
		if p.public() {
			declared[p.Name] = declarations(p.parse(t, p.GoFiles))
		}
	}
	// In the pages, the variable g is a game, c a context and w a world. These are the types whose members each has.
	receivers := map[string][]string{"g": {"game.Game", "scene.Stage"}, "c": {"system.Context"}, "w": {"entity.World"}}
	checked := 0
	for _, p := range manualPages(t) {
		for _, span := range codeSpan.FindAllString(p.prose, -1) {
			for _, m := range qualified.FindAllStringSubmatch(span, -1) {
				qualifier, name := m[1], m[2]
				if declared[qualifier] == nil && receivers[qualifier] == nil {
					continue // another library's, or another variable's
				}
				checked++
				isMember := func(receiver string) bool {
					pkg, typ, _ := strings.Cut(receiver, ".")
					return declared[pkg][typ+"."+name]
				}
				if !declared[qualifier][name] && !slices.ContainsFunc(receivers[qualifier], isMember) {
					t.Errorf("%s: there is no %s.%s", p.path, qualifier, name)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("the manual names nothing")
	}
}

// declarations returns a package's top-level names, and its methods and fields as Type.Member.
func declarations(files []*ast.File) map[string]bool {
	names := map[string]bool{}
	add := func(prefix string, ids ...*ast.Ident) {
		for _, id := range ids {
			names[prefix+id.Name] = true
		}
	}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					add("", n.Name)
				} else {
					add(typeName(n.Recv.List[0].Type)+".", n.Name)
				}
			case *ast.ValueSpec:
				add("", n.Names...)
			case *ast.TypeSpec:
				add("", n.Name)
				for member := range ast.Preorder(n.Type) {
					if field, ok := member.(*ast.Field); ok {
						add(n.Name.Name+".", field.Names...)
						if field.Names == nil {
							names[n.Name.Name+"."+typeName(field.Type)] = true
						}
					}
				}
			case *ast.File:
				return true
			case *ast.GenDecl:
				return n.Tok != token.IMPORT
			}
			return false
		})
	}
	return names
}

// typeName returns T for a receiver or an embedded field, such as *T[V] or pkg.T.
func typeName(typ ast.Expr) string {
	for n := range ast.Preorder(typ) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			return n.Sel.Name
		case *ast.Ident:
			return n.Name
		}
	}
	return ""
}
