package valuetree_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/codec/valuetree"
)

// node is a value that is written out by hand. The zero node is an absent one.
type node struct {
	kind        valuetree.Kind
	label, text string
	members     []node
}

func (n node) Kind() valuetree.Kind { return n.kind }
func (n node) Len() int             { return len(n.members) }
func (n node) Label(i int) string   { return n.members[i].label }
func (n node) Member(i int) node    { return n.members[i] }
func (n node) Text() (string, bool) { return cmp.Or(n.text, "absent"), n.kind == valuetree.Leaf }

func (n node) String() string {
	return valuetree.Format(n, &valuetree.Style{Limit: 20, Brackets: [...][2]string{
		valuetree.Struct: {"{", "}"}, valuetree.Map: {"<", ">"}, valuetree.List: {"[", "]"}, valuetree.Pointer: {"&", ""},
	}})
}

func leaf(label, text string) node { return node{label: label, text: text} }

func branch(kind valuetree.Kind, members ...node) node {
	return node{kind: kind, label: "inner", members: members}
}

func list(texts ...string) node {
	n := branch(valuetree.List)
	for _, text := range texts {
		n.members = append(n.members, leaf("", text))
	}
	return n
}

func TestFormatWritesOneShortLine(t *testing.T) {
	for want, value := range map[string]node{
		"1":                       leaf("", "1"),
		"[]":                      list(),
		"{a: 1, inner: [2, 3]}":   branch(valuetree.Struct, leaf("a", "1"), list("2", "3")),
		"&<k: 1>":                 branch(valuetree.Pointer, branch(valuetree.Map, leaf("k", "1"))),
		"[100, 100, 100, 100, …]": list(slices.Repeat([]string{"100"}, 50)...),
	} {
		if got := value.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDiffListsTheInnermostDifferences(t *testing.T) {
	const asStruct, asMap, byMember = valuetree.Struct, valuetree.Map, valuetree.CompareMembers
	a1, a2, b1, b2, c1 := leaf("a", "1"), leaf("a", "2"), leaf("b", "1"), leaf("b", "2"), leaf("c", "1")
	for _, c := range []struct {
		name    string
		a, b    node
		verdict valuetree.Verdict // for every pair that has members
		partial bool
		want    []string
	}{
		{"equal", branch(asStruct, a1, list("1")), branch(asStruct, a1, list("1")), byMember, false, nil},
		{"nested", branch(asStruct, list("1", "2")), branch(asStruct, list("1", "3")), byMember, false, []string{".inner[1] 2 3"}},
		{"behind a pointer", branch(valuetree.Pointer, list("1")), branch(valuetree.Pointer, list("2")), byMember, false, []string{"[0] 1 2"}},
		{"a longer list", list("1"), list("1", "2"), byMember, false, []string{"[1] absent 2"}},
		{"fields in another order", branch(asStruct, a1, b1), branch(asStruct, b2, a1), byMember, false, []string{".b 1 2"}},
		{"other keys", branch(asMap, a1, b1), branch(asMap, b1, c1), byMember, false, []string{"<a> 1 absent", "<c> absent 1"}},
		{"up to the limit", list("1", "1", "1", "1"), list(), byMember, false, []string{"[0] 1 absent", "[1] 1 absent", "[2] 1 absent"}},
		{"as a whole", list("1", "2"), list("3", "4"), valuetree.CompareAsWhole, false, []string{" [1, 2] [3, 4]"}},
		{"by length alone", list("1", "2"), list("3"), valuetree.CompareLengths, false, []string{"[1] 2 absent"}},
		{"a pattern leaves fields out", branch(asStruct, b1), branch(asStruct, a1, b1, c1), byMember, true, nil},
		{"a pattern has other keys", branch(asMap, a1, b1), branch(asMap, a2, c1), byMember, true, []string{"<a> 1 2", " <a: 1, b: 1> <a: 2, c: 1>"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			differ := valuetree.Differ[node, node]{Limit: 3, Partial: c.partial}
			differ.LabelStep = func(parent valuetree.Kind, label string, _ node) string {
				return map[valuetree.Kind]string{asStruct: "." + label, asMap: "<" + label + ">"}[parent]
			}
			differ.Judge = func(a, b node) valuetree.Verdict {
				switch {
				case a.kind != valuetree.Leaf:
					return c.verdict
				case a.text != b.text:
					return valuetree.Different
				}
				return valuetree.Equal
			}
			var got []string
			for _, d := range differ.Diff(c.a, c.b) {
				got = append(got, fmt.Sprintf("%s %v %v", d.Path, d.A, d.B))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
