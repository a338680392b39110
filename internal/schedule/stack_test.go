package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describeStack lists each active scene with its level and a mark for pushed (^) and paused (z), as in "a0z b1^".
func describeStack(st *SceneStack) string {
	var words []string
	for _, e := range st.Entries() {
		word := fmt.Sprint(e.Scene.Name, e.Level)
		if e.Pushed {
			word += "^"
		}
		if st.Status(e.Scene) == Paused {
			word += "z"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestAStackKeepsLevelsThroughChangesAndCopies(t *testing.T) {
	a, b, c, d := &Scene{Name: "a", serial: 1}, &Scene{Name: "b", serial: 2}, &Scene{Name: "c", serial: 3}, &Scene{Name: "d", serial: 4}
	var st, copied SceneStack
	st.init(currentNode)
	copied.init(futureNode)
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"activate", func() { st.add(b, false) }, "b0"},
		{"push", func() { st.add(c, true) }, "b0z c1^"},
		{"activate beside the pushed scene", func() { st.add(a, false) }, "a1 b0z c1^"},
		{"push again", func() { st.add(d, true) }, "a1z b0z c1^z d2^"},
		{"take out a covered pushed scene", func() { st.replace(c, nil) }, "a0z b0z d1^"},
		{"switch the pushed scene", func() { st.replace(d, c) }, "a0z b0z c1^"},
		{"switch a paused scene", func() { st.replace(a, d) }, "b0z c1^ d0z"},
		{"pop", func() { st.replace(c, nil) }, "b0 d0"},
		{"clear", func() { st.set(nil) }, ""},
		{"push onto nothing", func() { st.add(a, true) }, "a1^"},
	} {
		step.change()
		copied.set(st.Entries())
		if got, gotCopy := describeStack(&st), describeStack(&copied); got != step.want || gotCopy != step.want {
			t.Fatalf("%s: got %q and a copy of %q, want %q", step.name, got, gotCopy, step.want)
		}
	}
}

func TestTheLevelBelowTheTopIsListedInTheOrderAddedWithoutAllocating(t *testing.T) {
	first, second, pushed := &Scene{serial: 1}, &Scene{serial: 2}, &Scene{serial: 3}
	var st SceneStack
	st.init(currentNode)
	st.add(first, false)
	st.add(second, false)
	st.add(pushed, true)
	var level []*Scene
	allocs := testing.AllocsPerRun(10, func() { level = st.levelBelowTop(level) })
	if !slices.Equal(level, []*Scene{first, second}) || allocs != 0 {
		t.Errorf("got %v with %v allocations", level, allocs)
	}
}
