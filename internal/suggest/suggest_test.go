package suggest_test

import (
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/suggest"
)

func TestHintNamesTheNearest(t *testing.T) {
	for _, c := range []struct {
		behaviour, name string
		known           []string
		want            string
	}{
		{"a slip", "motoin", []string{"render", "motion"}, ` (did you mean "motion"?)`},
		{"case is ignored", "DOOR", []string{"DOOM", "door"}, ` (did you mean "door"?)`},
		{"a tie, sorted", "cat", []string{"bat", "hat"}, ` (did you mean "bat"?)`},
		{"a tie, reversed", "cat", []string{"hat", "bat"}, ` (did you mean "bat"?)`},
		{"a huge name", strings.Repeat("z", 1<<20), []string{"a", "zz"}, ` (did you mean "zz"?)`},
		{"nothing is known", "cat", nil, ""},
	} {
		t.Run(c.behaviour, func(t *testing.T) {
			if got := suggest.Hint(c.name, c.known); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
