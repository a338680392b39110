package entity_test

import (
	"runtime"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestSpawnAllocatesNothing(t *testing.T) {
	type soldier struct {
		entity.Bundle
		Health    Health
		Armour    Armour
		Inventory Inventory
	}
	g, n := game.New(), 1000
	spawnAndRemove := func() {
		n++
		must.OK(t, g.RemoveEntity(must.Get(entity.Spawn(g.GameHome(), soldier{Health: Health{n}, Armour: Armour{-n}}))))
	}
	if allocations := testing.AllocsPerRun(100, spawnAndRemove); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// Callback is a lone pointer, which an interface holds in place of the address of a value.
type Callback struct {
	Result func() int `entity:"shared"`
}

func TestWhatAComponentSharesOutlivesTheFunctionThatSpawnedIt(t *testing.T) {
	g := game.New()
	type bundle struct {
		entity.Bundle
		Callback Callback
	}
	var ids []entity.ID
	for n := range 20 {
		ids = append(ids,
			must.Get(entity.Spawn(g.GameHome(), bundle{Callback: Callback{func() int { return 2 * n }}})),
			must.Get(g.AddEntity(Callback{func() int { return 2*n + 1 }})))
	}
	runtime.GC()
	for i, id := range ids {
		if got := entity.Get[Callback](g.World(), id).Result(); got != i {
			t.Errorf("entity %d returns %d", i, got)
		}
	}
}
