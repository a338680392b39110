package binary

import (
	"bytes"
	"math"
)

// Absent stands for a value that one side of a comparison lacks.
const Absent = "absent"

// Compare calls report for each innermost part in which two values differ, until
// that returns false. All NaNs are alike. It returns whether it went to the end.
func Compare(a *Tree, i int, b *Tree, j int, report func(path, a, b string) bool) bool {
	k := a.shape.Kind
	switch {
	case k != b.shape.Kind:
		return report("", a.shape.Name+" "+a.Format(i), b.shape.Name+" "+b.Format(j))
	case k == kindNil:
		return true
	case a.isNil(i) != b.isNil(j):
	case k == kindString, k == kindTime, k == kindBinary:
		if bytes.Equal(a.text(i), b.text(j)) {
			return true
		}
	case k.width() == 0:
		return compareMembers(a, i, b, j, report)
	case k[0] == 'c':
		if a.number(i) == b.number(j) {
			return true
		}
	case bits(a.data, k, i) == bits(b.data, k, j),
		k[0] == 'f' && math.IsNaN(float(a.data, k, i)) && math.IsNaN(float(b.data, k, j)):
		return true
	}
	return report("", a.Format(i), b.Format(j))
}

func compareMembers(a *Tree, i int, b *Tree, j int, report func(path, a, b string) bool) bool {
	// visit compares member x of a with member y of b. Either may be -1.
	visit := func(x, y int) bool {
		within := func(path, left, right string) bool {
			if x < 0 {
				return report(b.step(j, y)+path, left, right)
			}
			return report(a.step(i, x)+path, left, right)
		}
		if x < 0 {
			right, at := b.member(j, y)
			return within("", Absent, right.Format(at))
		}
		left, from := a.member(i, x)
		if y < 0 {
			return within("", left.Format(from), Absent)
		}
		right, at := b.member(j, y)
		return Compare(left, from, right, at, within)
	}
	n, m := a.len(i), b.len(j)
	x, named := 0, a.shape.Kind == kindStruct || a.shape.Kind == kindMap
	if !named && min(n, m) > 0 && a.elems().hollow && b.elems().hollow {
		x = min(n, m) // a small file can list a billion such elements
	}
	for ; x < min(n, m) && (!named || a.label(i, x) == b.label(j, x)); x++ {
		if !visit(x, x) {
			return false
		}
	}
	if x == max(n, m) {
		return true
	}
	unmatched := map[string]int{} // one more than each member's number
	for y := x; y < min(m, x+maxUnmatched); y++ {
		unmatched[b.label(j, y)] = y + 1
	}
	for from := x; from < n; from++ {
		label := a.label(i, from)
		if !visit(from, unmatched[label]-1) {
			return false
		}
		delete(unmatched, label)
	}
	for y := x; y < m; y++ {
		if unmatched[b.label(j, y)] > 0 && !visit(-1, y) {
			return false
		}
	}
	return true
}

// maxUnmatched bounds the memory of a comparison.
const maxUnmatched = 1 << 22

// step is how a path goes on to a member.
func (t *Tree) step(i, j int) string {
	switch t.shape.Kind {
	case kindStruct:
		return "." + t.label(i, j)
	case kindPointer:
		return ""
	}
	return "[" + t.label(i, j) + "]"
}
