package ecs

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/diorama/diorama/internal/event/dispatch"
)

func TestTagSetsAgreeWithAMap(t *testing.T) {
	w, random := New(new(dispatch.Dispatcher), 0), rand.New(rand.NewPCG(1, 2))
	var tags []*sceneTag
	for i := range 20 {
		h := w.scenes.GetOrCreate(strconv.Itoa(i))
		tags = append(tags, h.entered, h.Membership("system").registered)
	}
	var set *tagSet
	model := map[*sceneTag]bool{}
	for range 2000 {
		before, toggled := set, tags[random.IntN(len(tags))]
		if model[toggled] = !model[toggled]; model[toggled] {
			set = set.with(toggled)
		} else {
			set = set.without(toggled)
		}

		var rebuilt *tagSet // the same tags, added in another order
		for _, tag := range tags {
			if set.has(tag) != model[tag] {
				t.Fatalf("has(%s) is %v", tag.name, set.has(tag))
			}
			if model[tag] {
				rebuilt = rebuilt.with(tag)
			}
		}
		if set.compare(rebuilt) != 0 || set.summary() != rebuilt.summary() {
			t.Fatal("a set depends on the order in which its tags were added")
		}
		var diff []*sceneTag
		diffTags(before, set, nil, nil, func(tag *sceneTag) { diff = append(diff, tag) })
		if !slices.Equal(diff, []*sceneTag{toggled}) {
			t.Fatalf("toggling one tag gave a difference of %d", len(diff))
		}
	}
}
