package typename_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/codec/typename"
	"github.com/diorama/diorama/scene"
)

const (
	module = "github.com/diorama/diorama/"
	here   = module + "internal/codec/typename_test"
)

type box[T any] struct{ Value T }

func TestATypeIsNamedAsFilesHaveIt(t *testing.T) {
	for _, c := range []struct {
		name                 string
		value                any
		full, short, pkgPath string
	}{
		{"predeclared", 0, "int", "int", ""},
		{"unnamed", map[string][]time.Duration{}, "map[string][]time.Duration", "map[string][]time.Duration", ""},
		{"of another module", time.Second, "time.Duration", "time.Duration", "time"},
		{"generic", box[int]{}, here + ".box[int]", "typename_test.box[int]", here},
		{"in a package that moved", manifest.Game{}, module + "internal/saved.Game", "manifest.Game", module + "internal/saved"},
		{"declared in a leaf", scene.Paused{}, module + "scene.Paused", "scene.Paused", module + "scene"},
		{"with an argument that moved", box[[]*manifest.Game]{},
			here + ".box[[]*" + module + "internal/saved.Game]", "typename_test.box[[]*" + module + "internal/saved.Game]", here},
	} {
		t.Run(c.name, func(t *testing.T) {
			typ := reflect.TypeOf(c.value)
			got := [3]string{typename.Of(typ), typename.Short(typ), typename.PkgPath(typ)}
			if want := [3]string{c.full, c.short, c.pkgPath}; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestMovedReplacesWholeImportPaths(t *testing.T) {
	for name, want := range map[string]string{
		"a.io/old.T":                       "new.T",
		"a.io/older.T":                     "a.io/older.T",
		"b/a.io/old.T":                     "b/a.io/old.T",
		"a.io/old/sub.T":                   "a.io/old/sub.T",
		"x.Box[a.io/old.T,[]*a.io/old.U]":  "x.Box[new.T,[]*new.U]",
		"a.io/old.Box[map[int]a.io/old.T]": "new.Box[map[int]new.T]",
		"int":                              "int",
	} {
		if got := typename.Moved(name, "a.io/old", "new"); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}
