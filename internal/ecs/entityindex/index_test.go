package entityindex_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
)

func remove(x *entityindex.Index, id entity.ID) {
	x.Kill(entity.IndexOf(id))
	x.Recycle(entity.IndexOf(id))
}

func TestRecordsAreReusedLastInFirstOutWithNewGenerations(t *testing.T) {
	x := entityindex.New()
	a, b := x.Issue(10), x.Issue(11)
	remove(&x, a)
	remove(&x, b)
	got := make([]entity.ID, 3)
	x.IssueAll(got, 20)
	if want := []entity.ID{entity.NewID(2, 3), entity.NewID(1, 3), entity.NewID(3, 1)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if x.Alive(a) || x.Alive(0) || x.Len() != 3 || x.Loc(1) != 21 {
		t.Errorf("the index is %+v", x)
	}
}

func TestARecordWhoseGenerationsRunOutIsRetired(t *testing.T) {
	last := entity.NewID(1, 1<<32-3)
	x, err := entityindex.Import([][]entity.ID{{last}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	remove(&x, last)
	if next, unused := x.Issue(0), slices.Collect(x.UnusedIDs); next.Index() != 2 || len(unused) != 1 {
		t.Errorf("the next ID is %v, and the unused ones are %v", next, unused)
	}
}

func TestImportRefusesImpossibleIDs(t *testing.T) {
	type ids = []entity.ID
	for name, c := range map[string]struct{ living, unused ids }{
		"index zero":               {living: ids{entity.NewID(0, 1)}},
		"an index past the end":    {living: ids{entity.NewID(2, 1)}},
		"a living ID that is even": {living: ids{entity.NewID(1, 2)}},
		"an unused ID that is odd": {unused: ids{entity.NewID(1, 1)}},
		"one index twice":          {ids{entity.NewID(1, 1)}, ids{entity.NewID(1, 2)}},
	} {
		if _, err := entityindex.Import([]ids{c.living}, c.unused); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
