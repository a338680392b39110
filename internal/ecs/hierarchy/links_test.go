package hierarchy_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/ecs/hierarchy"
)

// newLinks returns an empty hierarchy over living entities with the indexes 1 to 5.
func newLinks() hierarchy.Links {
	entities := entityindex.New()
	entities.IssueAll(make([]entity.ID, 5), 0)
	return hierarchy.New(&entities)
}

// ids returns the IDs of the first entities to have some indexes.
func ids(indexes ...uint32) (list []entity.ID) {
	for _, i := range indexes {
		list = append(list, entity.NewID(i, 1))
	}
	return list
}

func TestWalksFollowTheOrderOfAttachment(t *testing.T) {
	h, root := newLinks(), ids(1)[0]
	for _, link := range [][2]uint32{{3, 1}, {2, 1}, {4, 1}, {5, 2}} {
		h.Attach(link[0], link[1])
	}
	h.Detach(3)
	h.Attach(3, 1)
	if got, want := h.AppendTree(nil, root), ids(1, 2, 5, 4, 3); !slices.Equal(got, want) {
		t.Errorf("in pre-order: got %v, want %v", got, want)
	}
	if got, want := h.AppendPostOrder(nil, root), ids(5, 2, 4, 3, 1); !slices.Equal(got, want) {
		t.Errorf("in post-order: got %v, want %v", got, want)
	}
	if !h.Contains(1, 5) || h.Contains(4, 5) || h.Contains(5, 1) {
		t.Error("Contains does not follow the links")
	}
}

func TestImportRefusesACycle(t *testing.T) {
	h := newLinks()
	if err := h.Import(ids(1, 2), ids(2, 1), bitset.Set{0b110}); !errors.Is(err, entity.ErrCycle) {
		t.Errorf("got %v, want ErrCycle", err)
	}
}
