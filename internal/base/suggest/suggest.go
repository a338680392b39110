// Package suggest finds the known name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// compared is how many bytes of a name count. Edit distance is quadratic, and
// a mistyped name may come from a file and have any length.
const compared = 256

// Hint returns ` (did you mean "x"?)` if name could be a slip for a known one,
// and otherwise "". It suits names that a game makes up, such as its entities'.
func Hint(name string, known []string) string {
	if m := best(name, known); m.likely {
		return m.String()
	}
	return ""
}

// Nearest is [Hint] for a fixed vocabulary, such as a file's keys: it names the
// nearest known name however far that is, and returns "" only if none is known.
func Nearest(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	return best(name, known).String()
}

// Slip reports whether name could be a known one, mistyped. Unlike [Hint], it does not count a name that only begins the other.
func Slip(name, known string) bool {
	if a, b := utf8.RuneCountInString(name), utf8.RuneCountInString(known); 3*min(a, b) < 2*max(a, b) {
		return false // their lengths alone differ by too much
	}
	name, known = fold(name), fold(known)
	return slip(name, known, levenshtein.ComputeDistance(name, known))
}

// match is a known name, measured against an unknown one.
type match struct {
	known    string
	distance int
	likely   bool
}

func (m match) String() string {
	if m.likely {
		return fmt.Sprintf(" (did you mean %q?)", m.known)
	}
	return fmt.Sprintf(" (the nearest known name is %q)", m.known)
}

// before puts likely names first, then near ones. A tie goes to the name that
// sorts first, so the order of the known names does not matter.
func (m match) before(other match) bool {
	if m.likely != other.likely {
		return m.likely
	}
	return m.distance < other.distance || m.distance == other.distance && m.known < other.known
}

func best(name string, known []string) (best match) {
	name = fold(name)
	for i, k := range known {
		folded := fold(k)
		d := levenshtein.ComputeDistance(name, folded)
		if m := (match{k, d, likely(name, folded, d)}); i == 0 || m.before(best) {
			best = m
		}
	}
	return best
}

// likely reports whether two names are a slip apart, or one of them is three or more letters that begin the other.
func likely(a, b string, distance int) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return slip(a, b, distance) || utf8.RuneCountInString(a) >= 3 && strings.HasPrefix(b, a)
}

// slip reports whether two names differ in at most a third of their letters, or by one swap.
func slip(a, b string, distance int) bool {
	return 3*distance <= max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) || distance == 2 && swapped(a, b)
}

// swapped reports whether a becomes b when two neighbouring bytes change places.
func swapped(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func fold(name string) string { return strings.ToLower(name[:min(len(name), compared)]) }
