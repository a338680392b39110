package entity_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

func TestComponentsAreAddedReplacedAndRemoved(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		id, health := must.Get(g.AddEntity(Armour{3})), entity.Of[Health](w)
		for _, step := range []struct {
			name string
			do   func() error
			want int
		}{
			{"absent", func() error { return nil }, -1},
			{"added", func() error { return entity.Set(w, id, Health{1}) }, 1},
			{"replaced", func() error { return entity.Set(w, id, Health{2}) }, 2},
			{"written", func() error { entity.Get[Health](w, id).Points++; return nil }, 3},
			{"beside a tag", func() error { return entity.Set(w, id, Frozen{}) }, 3},
			{"removed", func() error { return entity.Remove[Health](w, id) }, -1},
			{"added by access", func() error { return health.Set(id, Health{4}) }, 4},
			{"written by access", func() error { health.Get(id).Points++; return nil }, 5},
			{"removed by access", func() error { return health.Remove(id) }, -1},
			{"inserted", func() error { return w.Insert(id, Health{6}, Inventory{}, Health{7}) }, 7},
		} {
			must.OK(t, step.do())
			_, has := health.Value(id)
			gametest.Equal(t, g, step.name, step.want, points(w, id))
			gametest.Equal(t, g, step.name+": present", [2]bool{step.want > 0, step.want > 0}, [2]bool{has, health.Get(id) != nil})
			gametest.Equal(t, g, step.name+": armour", &Armour{3}, entity.Get[Armour](w, id))
		}
		gametest.Equal(t, g, "tag", &Frozen{}, entity.Get[Frozen](w, id))
		gametest.Equal(t, g, "components", 4, len(w.Components(id)))
	})
}

func TestAnIDThatNamesNothingReadsAsAbsent(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		removed := must.Get(g.AddEntity(Health{1}, entity.Name("gone")))
		must.OK(t, g.RemoveEntity(removed))
		must.Get(g.AddEntity(Health{2}))
		for _, id := range []entity.ID{0, removed, removed + 1<<32, 1, 12345, math.MaxUint64} {
			_, placed := transform.Global(w, id)
			if w.Alive(id) || placed || points(w, id) != -1 || entity.Get[Health](w, id) != nil || w.Parent(id) != 0 ||
				slices.Collect(w.Children(id)) != nil || w.UUID(id) != uuid.Nil || w.Name(id) != "" || w.Components(id) != nil {
				t.Errorf("ID %#x reads as an entity", uint64(id))
			}
		}
	})
}

type (
	soldier struct {
		entity.Bundle
		Health Health
		Armour Armour
	}
	officer struct {
		entity.Bundle
		Soldier soldier
		Armour  Armour
		Name    entity.Name
		Tag     Frozen
	}
	veteran struct {
		soldier
		Armour Armour
	}
)

func TestTheLaterOfTwoComponentsWins(t *testing.T) {
	recruit := soldier{Health: Health{1}, Armour: Armour{2}}
	for _, c := range []struct {
		name           string
		components     []any
		health, armour int
	}{
		{"plain", []any{Health{1}, Armour{2}, Health{3}}, 3, 2},
		{"after a bundle", []any{recruit, Health{9}}, 9, 2},
		{"before a bundle", []any{Health{9}, recruit}, 1, 2},
		{"in a nested bundle", []any{officer{Soldier: recruit, Armour: Armour{8}}}, 1, 8},
		{"in an embedded bundle", []any{veteran{recruit, Armour{7}}}, 1, 7},
	} {
		t.Run(c.name, func(t *testing.T) {
			inAndOutOfHandler(t, func(t *testing.T, g *game.Game, _ *entity.World) {
				must.Get(g.AddEntity(append([]any{entity.Name("e")}, c.components...)...))
				gametest.Component(t, g, "e", Health{c.health})
				gametest.Component(t, g, "e", Armour{c.armour})
			})
		})
	}
}

type ledger struct {
	Rows   [][]int
	ByName map[string][]int
	hidden []int
}

func TestSlicesAndMapsAreCopiedOnTheWayIn(t *testing.T) {
	type wrapped struct {
		entity.Bundle
		Ledger ledger
	}
	fresh := func() ledger { return ledger{[][]int{{1}}, map[string][]int{"a": {2}}, []int{3}} }
	type setter = func(*game.Game, entity.ID, ledger) (entity.ID, error)
	for name, put := range map[string]setter{
		"AddEntity": func(g *game.Game, _ entity.ID, l ledger) (entity.ID, error) { return g.AddEntity(l) },
		"bundle":    func(g *game.Game, _ entity.ID, l ledger) (entity.ID, error) { return g.AddEntity(wrapped{Ledger: l}) },
		"Insert":    func(g *game.Game, id entity.ID, l ledger) (entity.ID, error) { return id, g.World().Insert(id, l) },
		"Set adds":  func(g *game.Game, id entity.ID, l ledger) (entity.ID, error) { return id, entity.Set(g.World(), id, l) },
		"Set replaces": func(g *game.Game, id entity.ID, l ledger) (entity.ID, error) {
			return id, errors.Join(entity.Set(g.World(), id, ledger{}), entity.Set(g.World(), id, l))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
				given := fresh()
				id := must.Get(put(g, must.Get(g.AddEntity()), given))
				given.Rows[0][0], given.ByName["a"][0], given.ByName["b"], given.hidden[0] = 0, 0, nil, 0
				w.Components(id)[0].(ledger).Rows[0][0] = 0
				gametest.Equal(t, g, "ledger", fresh(), *entity.Get[ledger](w, id))
			})
		})
	}
}

type (
	texture struct {
		Pixels *int `entity:"shared"`
	}
	counter struct{ N *int }
	table   map[string]int
)

func (c counter) Clone() counter { return counter{new(*c.N)} }

// These types are stored in an interface directly, not behind a pointer.
func TestPointerShapedComponents(t *testing.T) {
	type (
		callback struct {
			F func() int `entity:"shared"`
		}
		boxed [1]table
		lone  struct {
			entity.Bundle
			Table table
		}
	)
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		n, m := 1, table{"a": 1}
		id := must.Get(g.AddEntity(texture{&n}, counter{&n}, m, boxed{m}, callback{func() int { return n }}))
		bundled, empty := must.Get(g.AddEntity(lone{Table: m})), must.Get(g.AddEntity(table(nil), texture{}))
		must.OK(t, entity.Set(w, id, Frozen{}))
		n, m["a"] = 2, 2
		runtime.GC()
		gametest.Equal(t, g, "shared", true, entity.Get[texture](w, id).Pixels == &n)
		gametest.Equal(t, g, "cloned", 1, *entity.Get[counter](w, id).N)
		gametest.Equal(t, g, "function", 2, entity.Get[callback](w, id).F())
		gametest.Equal(t, g, "map", &table{"a": 1}, entity.Get[table](w, id))
		gametest.Equal(t, g, "array", &boxed{{"a": 1}}, entity.Get[boxed](w, id))
		gametest.Equal(t, g, "bundled", &table{"a": 1}, entity.Get[table](w, bundled))
		gametest.Equal(t, g, "nil map", new(table), entity.Get[table](w, empty))
		gametest.Equal(t, g, "nil pointer", &texture{}, entity.Get[texture](w, empty))
	})
}

func TestComponentsOfAnySizeKeepTheirValuesThroughMoves(t *testing.T) {
	type (
		tiny byte
		odd  [3]byte
		huge [5000]int32
	)
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		var ids []entity.ID
		for i := range 70 {
			ids = append(ids, must.Get(g.AddEntity(tiny(i), odd{2: byte(i)}, huge{4999: int32(i)})))
		}
		for i := 0; i < len(ids); i += 3 {
			must.OK(t, entity.Set(w, ids[i], Frozen{}))
		}
		for i, id := range ids {
			gametest.Equal(t, g, "values", [3]int{i, i, i},
				[3]int{int(*entity.Get[tiny](w, id)), int(entity.Get[odd](w, id)[2]), int(entity.Get[huge](w, id)[4999])})
		}
	})
}

func TestAResourceIsOneValuePerGame(t *testing.T) {
	g, other := gametest.New(), gametest.New()
	first := entity.Resource[Health](g.World())
	first.Points = 5
	id := must.Get(g.AddEntity(Health{1}))
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "same address", true, first == entity.Resource[Health](g.World()))
	gametest.Equal(t, g, "resource, component, other game", []int{5, 1, 0},
		[]int{first.Points, points(g.World(), id), entity.Resource[Health](other.World()).Points})
}
