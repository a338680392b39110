package save_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

type sameSavedName struct {
	A int `save:"X"`
	B int `save:"X"`
}

type stateLeftOut struct {
	Z, A int
	Lost int `save:"-"`
}

type listOf[T any] struct {
	Count int
	Items []T
}

func TestBadTagsNeverGiveASaveThatCannotBeLoaded(t *testing.T) {
	t.Run("two fields with one name", checkBadTags[sameSavedName])
	t.Run("state that is left out", checkBadTags[stateLeftOut])
}

func checkBadTags[T any](t *testing.T) {
	g := game.New()
	entity.Resource[T](g.World())
	entity.Resource[listOf[T]](g.World())
	var file bytes.Buffer
	must.OK(t, save.Write(&file, g), save.Read(&file, g)) // zero resources lose nothing by being left out

	entity.Resource[listOf[T]](g.World()).Count = 3
	err := save.Write(&file, g)
	if want := "field Items: "; !errors.Is(err, save.ErrUnsavable) || !strings.Contains(err.Error(), want) {
		t.Errorf("saving an empty list of the type gave %v, and should name %q", err, want)
	}
}
