// Package suggest finds the known name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// compared is how many bytes of a name count. Edit distance is quadratic, and
// a mistyped name may come from a file and have any length.
const compared = 256

// Nearest returns the known name with the least edit distance from name,
// ignoring case, or "" if none is known. A tie goes to the name that sorts
// first, so the order of known does not matter.
func Nearest(name string, known []string) string {
	name = fold(name)
	nearest, least := "", 0
	for i, k := range known {
		d := levenshtein.ComputeDistance(name, fold(k))
		if i == 0 || d < least || d == least && k < nearest {
			nearest, least = k, d
		}
	}
	return nearest
}

// Hint returns ` (did you mean "x"?)` for the [Nearest] name, or "" if none is known.
func Hint(name string, known []string) string {
	nearest := Nearest(name, known)
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", nearest)
}

func fold(name string) string { return strings.ToLower(name[:min(len(name), compared)]) }
