package factories_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func namedPrefab(name string, health int) *factories.Prefab {
	return factories.NewPrefab(entity.Name(name), Health{health}, at(1, 0))
}

func goblin() *factories.Prefab {
	return namedPrefab("goblin", 1).With(namedPrefab("arm", 2).With(namedPrefab("sword", 3)), namedPrefab("hat", 4))
}

func TestPrefabs(t *testing.T) {
	base := goblin()
	for _, c := range []struct {
		name      string
		prefab    *factories.Prefab
		overrides []any
		want      string
	}{
		{"empty", factories.NewPrefab(), nil, "0"},
		{"one entity", namedPrefab("bat", 1), []any{Health{5}}, "bat5"},
		{"a variant", base.Variant(Health{7}, entity.Name("chief")), nil, "chief7(arm2(sword3))(hat4)"},
		{"more children", base.With(namedPrefab("pet", 5).With(namedPrefab("flea", 6))), nil, "goblin1(arm2(sword3))(hat4)(pet5(flea6))"},
		{"overrides", base, []any{factories.At("sword", Health{9}), Health{8}, entity.Name("bob")}, "bob8(arm2(sword9))(hat4)"},
		{"none of which changed it", base, nil, "goblin1(arm2(sword3))(hat4)"},
		{"a part named in a bundle", base.With(factories.NewPrefab(shot{Name: "dart"})), []any{factories.At("dart", Health{5})},
			"goblin1(arm2(sword3))(hat4)(dart5)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, home := newHealingScene(t)
			id, err := c.prefab.Spawn(home, c.overrides...)
			must.OK(t, err)
			gametest.Equal(t, g, "tree", c.want, describeTree(g.World(), id))
		})
	}
}

func TestAPrefabBelongsToItsHome(t *testing.T) {
	g, home := newHealingScene(t)
	cart := must.Get(g.AddEntity(at(10, 5)))
	owned, free := must.Get(goblin().Spawn(home, entity.ChildOf(cart))), must.Get(namedPrefab("bat", 1).Spawn(g.GameHome()))
	gametest.Step(t, g, 1)
	gametest.Position2d(t, g, "sword", 13, 5)
	gametest.Equal(t, g, "trees", "goblin2(arm3(sword4))(hat5) bat1", describeTree(g.World(), owned)+" "+describeTree(g.World(), free))
	must.OK(t, g.RestartScene("cave"))
	gametest.Equal(t, g, "entities", 2, g.World().Len())
}

func TestCopiesShareNothing(t *testing.T) {
	g, home := newHealingScene(t)
	items := []int{1, 2}
	prefab := factories.NewPrefab(Inventory{items}).With(factories.NewPrefab(shot{Inventory: Inventory{items}}))
	items[1] = 9
	for _, root := range append(must.Get(prefab.SpawnMany(home, 3, nil)), 0) {
		if root == 0 {
			root = must.Get(prefab.Spawn(home))
		}
		for _, id := range append(slices.Collect(g.World().Children(root)), root) {
			inventory := entity.Get[Inventory](g.World(), id)
			gametest.Equal(t, g, "items", []int{1, 2}, inventory.Items)
			inventory.Items[0] = 9
		}
	}
	gametest.Equal(t, g, "entities", 8, g.World().Len())
}

func TestSpawnManyGivesEachCopyItsOverrides(t *testing.T) {
	g, home := newHealingScene(t)
	reused := make([]any, 1)
	var trees []string
	for _, root := range must.Get(goblin().SpawnMany(home, 3, func(i int) []any { reused[0] = Health{i}; return reused })) {
		trees = append(trees, describeTree(g.World(), root)[:7])
	}
	gametest.Equal(t, g, "trees", []string{"goblin0", "goblin1", "goblin2"}, trees)
	gametest.Equal(t, g, "none", 0, len(must.Get(goblin().SpawnMany(home, 0, nil))))
}

func TestHooksSeeTheWholeTree(t *testing.T) {
	g, home := newHealingScene(t)
	var seen []int
	must.OK(t, g.AddSystem("cave", system.New("watch", func(c *system.Context) error {
		system.NewCache[struct{ Health []Health }](c).OnEnter(func(entity.ID) { seen = append(seen, c.World().Len()) })
		return nil
	})))
	must.Get(goblin().Spawn(home))
	gametest.Equal(t, g, "entities at each call", []int{4, 4, 4, 4}, seen)
}

func TestAPrefabIsSpawnedWholeOrNotAtAll(t *testing.T) {
	g, home := newHealingScene(t)
	must.OK(t, g.AddScene(scene.New("gone")))
	gone, cart := must.Get(g.Home("gone")), must.Get(g.AddEntity())
	must.OK(t, g.RemoveScene("gone"))
	one := func(p *factories.Prefab, home *entity.Home, overrides ...any) func() error {
		return func() error { _, err := p.Spawn(home, overrides...); return err }
	}
	many := func(p *factories.Prefab, n int, last ...any) func() error {
		return func() error {
			_, err := p.SpawnMany(home, n, func(i int) []any { return map[int][]any{n - 1: last}[i] })
			return err
		}
	}
	for _, c := range []struct {
		name string
		call func() error
		want error
		word string
	}{
		{"no home", one(goblin(), nil), factories.ErrPrefab, "nil"},
		{"a removed home", one(goblin(), gone), scene.ErrUnknownScene, "gone"},
		{"a bad last part", one(goblin().With(factories.NewPrefab(Pointing{})), home), entity.ErrComponent, "Victim"},
		{"a nil component", one(factories.NewPrefab(nil), home), entity.ErrComponent, "nil"},
		{"an unknown part", one(goblin(), home, factories.At("swords")), factories.ErrPrefab, `"sword"`},
		{"an ambiguous part", one(goblin().With(namedPrefab("hat", 0)), home, factories.At("hat")), factories.ErrPrefab, "several"},
		{"a parent for a part", one(goblin(), home, factories.At("hat", entity.ChildOf(cart))), factories.ErrPrefab, "root"},
		{"one UUID for two parts", one(goblin(), home, uuid.UUID{1}, factories.At("hat", uuid.UUID{1})), entity.ErrUUID, "twice"},
		{"one UUID for many copies", many(goblin().Variant(uuid.UUID{1}), 3), entity.ErrUUID, "copy 1"},
		{"a bad last copy", many(goblin(), 3, transform.Transform3d{}), entity.ErrComponent, "copy 2"},
		{"a negative count", many(goblin(), -1), factories.ErrPrefab, "-1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := g.Hash()
			if err := c.call(); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.word) {
				t.Errorf("got %v, want %v with %q", err, c.want, c.word)
			}
			gametest.Equal(t, g, "hash", before, g.Hash())
		})
	}
}

func TestGamesOnManyGoroutinesShareAPrefab(t *testing.T) {
	prefab := goblin().Variant(Inventory{[]int{1}})
	var running sync.WaitGroup
	for range 4 {
		g, home := newHealingScene(t)
		running.Go(func() {
			must.Get(prefab.SpawnMany(home, 100, nil))
			gametest.Equal(t, g, "entities", 400, g.World().Len())
		})
	}
	running.Wait()
}
