package game_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
)

type brittle struct{ Broken bool }

func (b brittle) Clone() brittle {
	if b.Broken {
		panic("cannot clone")
	}
	return b
}

func TestAHalfWrittenSnapshotIsRefused(t *testing.T) {
	g := game.New()
	id := must(g.AddEntity(brittle{}))
	s := must(g.Snapshot())
	entity.Get[brittle](g.World(), id).Broken = true
	g.Do(func() { ok(t, g.SnapshotInto(s)) })
	if err := g.Step(1); !errors.Is(err, game.ErrPanic) {
		t.Fatalf("got %v", err)
	}
	if err := g.Restore(s); !errors.Is(err, game.ErrArgument) {
		t.Errorf("got %v", err)
	}
}

func TestARestoreDoesNotMendABadOption(t *testing.T) {
	g := game.New(game.TickRate(0))
	if err := g.Restore(must(g.Snapshot())); !errors.Is(err, game.ErrArgument) || g.Step(1) == nil {
		t.Errorf("got %v", err)
	}
}

func TestTypesOfOneNameKeepOneOrder(t *testing.T) {
	one := func() any { type mark struct{}; return mark{} }()
	other := func() any { type mark struct{}; return mark{} }()
	order := func(metFirst any) []entity.ID {
		g, c := desert(t)
		cache, before := system.NewCache[living](c), must(g.Snapshot())
		must(c.Spawn(Health{}, metFirst))
		ok(t, g.Restore(before))
		must(c.Spawn(Health{}, one))
		must(c.Spawn(Health{}, other))
		return slices.Collect(cache.IDs())
	}
	if a, b := order(one), order(other); !slices.Equal(a, b) || len(a) != 2 {
		t.Errorf("the order is %v after one history and %v after another", a, b)
	}
}
