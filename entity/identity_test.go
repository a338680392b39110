package entity_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestARemovedIDNeverNamesALaterEntity(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		ids, uuids := map[entity.ID]bool{0: true}, map[uuid.UUID]bool{uuid.Nil: true}
		for range 70_000 { // more than 16 bits of generation could count
			id := must.Get(g.AddEntity())
			if ids[id] || uuids[w.UUID(id)] {
				t.Fatalf("%v or its UUID is used twice", id)
			}
			ids[id], uuids[w.UUID(id)] = true, true
			must.OK(t, g.RemoveEntity(id))
		}
		gametest.Equal(t, g, "entities", 0, w.Len())
	})
}

func TestUUIDsFollowFromTheSeed(t *testing.T) {
	first := func(opts ...game.Option) uuid.UUID {
		g := game.New(opts...)
		return g.World().UUID(must.Get(g.AddEntity()))
	}
	if a, again, other := first(game.Seed(1)), first(game.Seed(1)), first(game.Seed(2)); a != again || a == other {
		t.Error("UUIDs do not follow from the seed")
	}
	if a, b := first(), first(); a == b {
		t.Errorf("two games with default seeds both gave %v", a)
	}
}

func TestFindKnowsGivenAndDerivedUUIDs(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		given := uuid.MustParse("6ba7b810-9dad-41d1-80b4-00c04fd430c8")
		a, b := must.Get(g.AddEntity(given)), must.Get(g.AddEntity())
		gametest.Equal(t, g, "given", given, w.UUID(a))
		gametest.Equal(t, g, "variant", uuid.RFC4122, w.UUID(b).Variant())
		for _, id := range []entity.ID{a, b} {
			u := w.UUID(id)
			found, _ := w.Find(u)
			gametest.Equal(t, g, "living", id, found)
			must.OK(t, g.RemoveEntity(id))
			_, has := w.Find(u)
			gametest.Equal(t, g, "removed", false, has)
			successor := must.Get(g.AddEntity(u))
			found, _ = w.Find(u)
			gametest.Equal(t, g, "given again", successor, found)
		}
		_, has := w.Find(uuid.Nil)
		gametest.Equal(t, g, "nil", false, has)
	})
}

func TestAskingForAUUIDChangesNothing(t *testing.T) {
	g := gametest.New()
	id := must.Get(g.AddEntity(Health{}))
	before := g.Hash()
	g.World().Find(g.World().UUID(id))
	gametest.Equal(t, g, "hash", before, g.Hash())
}

func TestADerivedUUIDAvoidsOneThatWasGiven(t *testing.T) {
	twin, g := gametest.New(), gametest.New()
	must.Get(twin.AddEntity())
	taken := twin.World().UUID(must.Get(twin.AddEntity()))
	a, b := must.Get(g.AddEntity(taken)), must.Get(g.AddEntity())
	for _, id := range []entity.ID{a, b} {
		found, _ := g.World().Find(g.World().UUID(id))
		gametest.Equal(t, g, "found", id, found)
	}
}

func TestNamedFindsTheOldestLivingBearer(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		var ids []entity.ID
		for range 4 {
			ids = append(ids, must.Get(g.AddEntity(entity.Name("bat"))))
		}
		gametest.Equal(t, g, "name", "bat", w.Name(ids[3]))
		for _, step := range [][2]entity.ID{{ids[1], ids[0]}, {ids[0], ids[2]}, {ids[3], ids[2]}, {ids[2], 0}} {
			must.OK(t, g.RemoveEntity(step[0]))
			got, found := w.Named("bat")
			gametest.Equal(t, g, "oldest", step[1], got)
			gametest.Equal(t, g, "found", step[1] != 0, found)
		}
	})
}

func TestAnEntityIsDescribedByItsNameAndID(t *testing.T) {
	g := game.New()
	w, ship, rock := g.World(), must.Get(g.AddEntity(entity.Name("ship"))), must.Get(g.AddEntity())
	if got, want := w.Describe(ship)+", "+w.Describe(rock), `entity "ship" (1v1), entity 2v1`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
