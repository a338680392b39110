package names_test

import (
	"testing"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/ecs/names"
)

func TestTheAgeOfNamesakesSurvivesAFile(t *testing.T) {
	entities, ids := entityindex.New(), make([]entity.ID, 3)
	entities.IssueAll(ids, 0)
	saved, loaded := names.New(&entities, 1), names.New(&entities, 1)
	for _, i := range []int{2, 0, 1} {
		saved.SetName(ids[i], "bat")
	}
	if err := names.Import(&loaded, names.ExportLabels(&saved), names.ExportSalts(&saved)); err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{2, 0, 1} {
		if oldest, _ := loaded.Named("bat"); oldest != ids[i] {
			t.Fatalf("the oldest is %v, want %v", oldest, ids[i])
		}
		loaded.Remove(ids[i])
	}
}

func TestAFutureEntityAvoidsAUUIDThatWasGiven(t *testing.T) {
	twinEntities, entities := entityindex.New(), entityindex.New()
	twin, table := names.New(&twinEntities, 1), names.New(&entities, 1)
	twinEntities.Issue(0)
	uuidOfSecond := twin.UUID(twinEntities.Issue(0))

	first := entities.Issue(0)
	table.SetUUID(first, uuidOfSecond)
	for _, id := range []entity.ID{first, entities.Issue(0)} {
		if found, _ := table.Find(table.UUID(id)); found != id {
			t.Errorf("the UUID of %v finds %v", id, found)
		}
	}
}
