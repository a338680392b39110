package yamlform_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/codec/yamlform"
)

type limb struct {
	Reach  int
	secret int
}

type creature struct {
	limb
	Turn  float64 `unit:"radians"`
	Limbs []limb
	Tags  []string
	Tale  string
	Pet   *limb
}

func newCreature() creature {
	return creature{limb{1, 2}, math.Pi, []limb{{3, 4}}, []string{"a"}, strings.Repeat("é", 200), &limb{}}
}

func TestAValueIsSplitIntoShortLeaves(t *testing.T) {
	leaves, more := new(yamlform.Codec).Leaves(newCreature())
	var got []string
	for _, l := range leaves {
		got = append(got, fmt.Sprintf("%s=%.5s %v", l.Path, l.Text, l.Fixed))
	}
	want := []string{"reach=1 false", "turn=180 false", "limbs.0.reach=3 false", `tags=["a"] false`, `tale="éééé true`, "pet=*yaml true"}
	if more || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, and more is %v", got, more)
	}
	if leaves, more := new(yamlform.Codec).Leaves(make([]int, 1e6)); !more || len(leaves) != yamlform.MaxLeaves || leaves[7].Path != "7" {
		t.Errorf("a long list has %d leaves, and more is %v", len(leaves), more)
	}
}

func TestReplacingALeafLeavesTheRest(t *testing.T) {
	for _, c := range []struct {
		path, text string
		change     func(*creature) // nil if it is refused
	}{
		{"reach", "9", func(c *creature) { c.Reach = 9 }},
		{"turn", "90", func(c *creature) { c.Turn = math.Pi / 2 }},
		{"limbs.0.reach", "9", func(c *creature) { c.Limbs[0].Reach = 9 }},
		{"tags", "[x, y]", func(c *creature) { c.Tags = []string{"x", "y"} }},
		{"reach", "far", nil}, {"limbs.1.reach", "9", nil}, {"secret", "9", nil}, {"tale", "short", nil}, {"pet", "{}", nil},
	} {
		n, err := yamlform.Parse("", strings.NewReader(c.text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := new(yamlform.Codec).Replace(newCreature(), c.path, n)
		want := newCreature()
		if c.change != nil {
			c.change(&want)
		}
		if (err != nil) != (c.change == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %s: got %+v, %v", c.path, c.text, got, err)
		}
	}
}
