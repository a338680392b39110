package schema_test

import (
	"testing"

	"github.com/diorama/diorama/internal/codec/typename"
)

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
