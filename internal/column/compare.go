package column

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Absent stands for a value that one side of a comparison lacks.
const Absent = "absent"

// longest is about how many bytes Format returns at most.
const longest = 120

// Format returns the i-th value as text, cut short if it is long.
func (t *Tree) Format(i int) string {
	var b strings.Builder
	t.format(&b, i)
	return b.String()
}

func (t *Tree) format(b *strings.Builder, i int) {
	switch k := t.shape.Kind; {
	case k == kindNil, t.isNil(i):
		b.WriteString("nil")
	case k == kindTime:
		var at time.Time
		_ = at.UnmarshalBinary(t.text(i)) // the zero time will do for a bad one
		b.WriteString(at.Format(time.RFC3339Nano))
	case k == kindString, k == kindBinary:
		fmt.Fprintf(b, "%.*q", longest, t.text(i))
	case k.width() > 0:
		b.WriteString(t.number(i))
	default:
		b.WriteByte('{')
		for j := range t.len(i) {
			if j > 0 {
				b.WriteString(", ")
			}
			if b.Len() > longest {
				b.WriteString("…")
				break
			}
			if k == kindStruct || k == kindMap {
				b.WriteString(t.label(i, j) + ": ")
			}
			inner, at := t.member(i, j)
			inner.format(b, at)
		}
		b.WriteByte('}')
	}
}

func (t *Tree) number(i int) string {
	switch k := t.shape.Kind; {
	case k == "bool":
		return strconv.FormatBool(t.data[i] == 1)
	case k.signed():
		return strconv.FormatInt(int64(bits(t.data, k, i)), 10)
	case k.unsigned():
		return strconv.FormatUint(bits(t.data, k, i), 10)
	case k[0] == 'c':
		return fmt.Sprint(complex(float(t.data, k.half(), i), float(t.data, k.half(), t.n+i)))
	default:
		return strconv.FormatFloat(float(t.data, k, i), 'g', -1, 8*k.width())
	}
}

func (t *Tree) isNil(i int) bool { return t.absent != nil && t.absent[i] }

// len is the number of members of the i-th struct, array or container.
func (t *Tree) len(i int) int {
	switch t.shape.Kind {
	case kindStruct:
		return len(t.parts)
	case kindArray:
		return t.shape.Len
	}
	_, n := t.span(i)
	return n
}

// member returns the j-th field or element of the i-th value.
func (t *Tree) member(i, j int) (*Tree, int) {
	switch s := t.shape; {
	case s.Kind == kindStruct, s.Kind == kindArray && s.Len <= shortArray:
		return t.parts[j], i
	case s.Kind == kindArray:
		return t.elems(), i*s.Len + j
	}
	return t.elems(), int(t.starts[i]) + j
}

// label is the name, key or index of that member.
func (t *Tree) label(i, j int) string {
	switch t.shape.Kind {
	case kindStruct:
		return t.shape.Fields[j].Name
	case kindMap:
		return t.parts[0].Format(int(t.starts[i]) + j)
	}
	return strconv.Itoa(j)
}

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
