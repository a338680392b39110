package suggest_test

import (
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/base/suggest"
)

func TestALikelyNameIsOffered(t *testing.T) {
	for _, c := range []struct {
		behaviour, name string
		known           []string
		want            string
	}{
		{"a typo", "motoin", []string{"render", "motion"}, "motion"},
		{"a swap in a short name", "hti", []string{"hit", "hut"}, "hit"},
		{"an abbreviation", "pos", []string{"posture1", "position", "pans"}, "position"},
		{"case is ignored", "DOOR", []string{"DOOM", "door"}, "door"},
		{"a tie, sorted", "cat", []string{"bat", "hat"}, "bat"},
		{"a tie, reversed", "cat", []string{"hat", "bat"}, "bat"},
	} {
		t.Run(c.behaviour, func(t *testing.T) {
			want := ` (did you mean "` + c.want + `"?)`
			if hint, nearest := suggest.Hint(c.name, c.known), suggest.Nearest(c.name, c.known); hint != want || nearest != want {
				t.Errorf("got %q and %q, want %q", hint, nearest, want)
			}
		})
	}
}

func TestOnlyNearestNamesAFarOne(t *testing.T) {
	for _, c := range []struct {
		behaviour, name string
		known           []string
		want            string
	}{
		{"another word", "dart", []string{"arm", "turret"}, ` (the nearest known name is "arm")`},
		{"another letter", "a", []string{"b"}, ` (the nearest known name is "b")`},
		{"a huge name", strings.Repeat("z", 1<<20), []string{"a", "zz"}, ` (the nearest known name is "zz")`},
		{"nothing is known", "cat", nil, ""},
	} {
		t.Run(c.behaviour, func(t *testing.T) {
			if hint, nearest := suggest.Hint(c.name, c.known), suggest.Nearest(c.name, c.known); hint != "" || nearest != c.want {
				t.Errorf("got %q and %q, want nothing and %q", hint, nearest, c.want)
			}
		})
	}
}
