package game_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
)

func TestATransientValueIsNoPartOfTheState(t *testing.T) {
	type device struct {
		close func()
		uses  int
	}
	g := game.New()
	before := g.Hash()
	d := entity.Transient[device](g.World())
	d.close, d.uses = func() {}, 1
	if g.Hash() != before {
		t.Error("writing it changed the hash")
	}
	s, err := g.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	d.uses = 2
	if err := g.Restore(s); err != nil {
		t.Fatal(err)
	}
	if got := entity.Transient[device](g.World()); got != d || got.uses != 2 || got.close == nil {
		t.Errorf("after a restore it is %+v", got)
	}
	if got := entity.Transient[device](game.New().World()); got.uses != 0 {
		t.Errorf("another game has %+v", got)
	}
}
