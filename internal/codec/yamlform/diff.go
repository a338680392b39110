package yamlform

import (
	"fmt"
	"math"
	"reflect"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/valuetree"
)

// DefaultWithin is the tolerance of an expectation that gives none.
const DefaultWithin = 0.001

// maxVectorLen is the length up to which a list that differs is reported whole, as suits a vector.
const maxVectorLen = 4

// Difference is a place where a Go value is not what a file expects.
type Difference struct {
	Path     string // the name given to Diff, then fields, as in Health.current
	Expected Node
	Actual   string
}

// Diff compares actual with the expectation n, which must decode as a value of actual's type.
// Struct fields that n leaves out may hold anything, and numbers may differ by the tolerance.
func (c *Codec) Diff(name string, n Node, actual any, tolerance float64) (found []Difference, err error) {
	differ := valuetree.Differ[*expectation, actualValue]{
		Partial: true, Limit: math.MaxInt,
		LabelStep: func(_ valuetree.Kind, _ string, member *expectation) string { return "." + member.name },
		Judge: func(want *expectation, got actualValue) (verdict valuetree.Verdict) {
			if err == nil {
				verdict, err = c.judge(want, got.original, tolerance)
			}
			if err != nil {
				return valuetree.Equal // the first error ends the comparison
			}
			return verdict
		},
	}
	for _, d := range differ.Diff(&expectation{node: n}, actualValue{c.view(reflect.ValueOf(actual))}) {
		found = append(found, Difference{name + d.Path, d.A.node, c.Format(d.B.original.Interface())})
	}
	return found, err
}

// expectation is the side of a comparison that comes from a file. Only the Go type of the actual value says
// how the node is to be read, so [Codec.judge] fills in kind and members when the differ reaches the pair.
type expectation struct {
	node    Node
	name    string // the field or key that holds it, as a Difference's path spells that
	label   string // the same, as [actualValue.Label] spells it
	kind    valuetree.Kind
	members []expectation
}

func (e *expectation) Kind() valuetree.Kind      { return e.kind }
func (e *expectation) Len() int                  { return len(e.members) }
func (e *expectation) Label(i int) string        { return e.members[i].label }
func (e *expectation) Member(i int) *expectation { return &e.members[i] }

// actualValue is the Go side of a comparison. The differ pairs members by label, so here labels are in Go's
// spelling, which is unique. A file's spelling is not: two entities that are keys of a map can have one name.
type actualValue struct{ goValue }

func (v actualValue) Member(i int) actualValue { return actualValue{v.goValue.Member(i)} }

func (v actualValue) Label(i int) string {
	if v.Kind() == valuetree.Struct {
		return v.fields[i].Name
	}
	return keyLabel(v.entries[i].key)
}

func keyLabel(key reflect.Value) string { return fmt.Sprintf("%#v", key) }

// judge compares a pair of leaves, or lists the members of want so that the differ can go on to those.
func (c *Codec) judge(want *expectation, got reflect.Value, tolerance float64) (valuetree.Verdict, error) {
	n, t := want.node, got.Type()
	_, isText := textUnmarshalerFor(n, reflect.New(t))
	switch want.kind = treeKinds[t.Kind()]; {
	case isText, hasWrittenForm(t):
	case want.kind == valuetree.Struct:
		return valuetree.CompareMembers, c.eachField(n, t, func(f schema.Field, value Node) error {
			want.members = append(want.members, expectation{node: value, name: f.YAMLName, label: f.Name})
			return nil
		})
	case want.kind == valuetree.Map:
		return valuetree.CompareMembers, c.expectEntries(want, t.Key())
	case want.kind == valuetree.List:
		return judgeList(want, got)
	case want.kind == valuetree.Pointer && !got.IsNil() && !n.IsNull():
		want.members = []expectation{{node: n}}
		return valuetree.CompareMembers, nil
	}
	decoded := reflect.New(t).Elem()
	if hasWrittenForm(t) {
		decoded.Set(got) // if the form is a mapping, the keys that n leaves out may hold anything
	}
	if err := c.decode(n, decoded); err != nil || !equalLeaves(decoded, got, isText, tolerance) {
		return valuetree.Different, err
	}
	return valuetree.Equal, nil
}

// expectEntries lists the members of an expected map. It decodes each key, since 1 and 01 are the same one.
func (c *Codec) expectEntries(want *expectation, keyType reflect.Type) error {
	entries, err := want.node.Entries()
	for _, e := range entries {
		key := reflect.New(keyType).Elem()
		if err := c.decode(e.Key, key); err != nil {
			return err
		}
		want.members = append(want.members, expectation{node: e.Value, name: e.Key.String(), label: keyLabel(key)})
	}
	return err
}

func judgeList(want *expectation, got reflect.Value) (valuetree.Verdict, error) {
	items, err := want.node.Items()
	for _, item := range items {
		want.members = append(want.members, expectation{node: item})
	}
	switch {
	case len(items) != got.Len():
		return valuetree.Different, err
	case len(items) <= maxVectorLen && got.Type().Elem().Kind() != reflect.Struct:
		return valuetree.CompareAsWhole, err
	}
	return valuetree.CompareMembers, err
}

// equalLeaves compares two values of one type that are not taken apart.
// The tolerance does not apply to a number that the file gave as text, such as the name of an enum's constant.
func equalLeaves(want, got reflect.Value, isText bool, tolerance float64) bool {
	if wantForm, has := writtenForm(want.Interface()); has {
		gotForm, _ := writtenForm(got.Interface())
		return equalForms(wantForm, gotForm, tolerance)
	}
	switch {
	case isText:
	case got.CanFloat():
		return near(want.Float(), got.Float(), tolerance)
	case got.CanInt(): // subtract first, since a float64 cannot tell large neighbours apart
		return float64(uint64(max(want.Int(), got.Int())-min(want.Int(), got.Int()))) <= tolerance
	case got.CanUint():
		return float64(max(want.Uint(), got.Uint())-min(want.Uint(), got.Uint())) <= tolerance
	}
	return reflect.DeepEqual(want.Interface(), got.Interface())
}
