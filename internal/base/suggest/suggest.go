// Package suggest makes the "did you mean" part of error messages, by edit distance to the known names. It ignores case.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxCompared is how many bytes of a name count. Edit distance is quadratic, and
// a mistyped name may come from a file and have any length.
const maxCompared = 256

// Hint returns ` (did you mean "x"?)` if name could be a typo for a known one,
// and otherwise "". It suits names that a game makes up, such as its entities'.
func Hint(name string, known []string) string {
	if best, likely := bestMatch(name, known); likely {
		return fmt.Sprintf(" (did you mean %q?)", best)
	}
	return ""
}

// Nearest is [Hint] for a fixed vocabulary, such as a file's keys: it names the
// nearest known name however far that is, and returns "" only if none is known.
func Nearest(name string, known []string) string {
	if best, likely := bestMatch(name, known); !likely && len(known) > 0 {
		return fmt.Sprintf(" (the nearest known name is %q)", best)
	}
	return Hint(name, known)
}

// Slip reports whether name could be a typo for known. Unlike [Hint], it does not accept a mere prefix.
func Slip(name, known string) bool {
	if a, b := utf8.RuneCountInString(name), utf8.RuneCountInString(known); 3*min(a, b) < 2*max(a, b) {
		return false // their lengths alone differ by too much
	}
	name, known = fold(name), fold(known)
	return isTypo(name, known, levenshtein.ComputeDistance(name, known))
}

// bestMatch returns the known name to suggest, and whether it is likely to be what was meant. Likely names come first,
// and then near ones. A tie goes to the name that sorts first, so the order of the known names does not matter.
func bestMatch(name string, known []string) (best string, likely bool) {
	const unlikelyPenalty = 1 << 16 // more than any edit distance, since only maxCompared bytes count
	name, bestCost := fold(name), 2*unlikelyPenalty
	for _, candidate := range known {
		folded := fold(candidate)
		cost := levenshtein.ComputeDistance(name, folded)
		if !isLikely(name, folded, cost) {
			cost += unlikelyPenalty
		}
		if cost < bestCost || cost == bestCost && candidate < best {
			best, bestCost = candidate, cost
		}
	}
	return best, bestCost < unlikelyPenalty
}

// isLikely reports whether one name is a typo for the other, or a prefix of it with at least three letters.
func isLikely(a, b string, distance int) bool {
	shorter := min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	return isTypo(a, b, distance) || shorter >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// isTypo reports whether two names differ in at most a third of their letters, or by one swap.
func isTypo(a, b string, distance int) bool {
	return 3*distance <= max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) || distance == 2 && differBySwap(a, b)
}

// differBySwap reports whether a becomes b when two neighbouring bytes change places.
func differBySwap(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// fold returns the form in which names are compared.
func fold(name string) string { return strings.ToLower(name[:min(len(name), maxCompared)]) }
