package prefabs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/game"
)

type Bag struct {
	Items []int
	Owner entity.ID
}

type Leash struct{ To *Bag }

func load(l *prefabs.Library, text string) error {
	return l.Load(fstest.MapFS{"p.yaml": {Data: []byte(text)}}, "p.yaml")
}

func TestPrefabsBuildOnEachOtherAndShareNothing(t *testing.T) {
	l, g := prefabs.New(Bag{}), game.New()
	err := errors.Join(l.Add("Sword", factories.NewPrefab(entity.Name("sword"))), load(l, "\ufeffprefabs:\r\n"+
		"  Chef à l'épée: {prefab: Goblin, name: chief, children: [{name: hat}]}\r\n"+
		"  Goblin: {components: {Bag: {items: [1, 2]}}, children: [{prefab: Sword}]}\r\n"))
	chief, missing := l.Get("Chef à l'épée")
	if err != nil || missing != nil {
		t.Fatal(err, missing)
	}
	ids, err := chief.SpawnMany(g.GameHome(), 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	w := g.World()
	entity.Get[Bag](w, ids[0]).Items[0] = 9
	names := []string{w.Name(ids[1])}
	for child := range w.Children(ids[1]) {
		names = append(names, w.Name(child))
	}
	if items := entity.Get[Bag](w, ids[1]).Items; !slices.Equal(names, []string{"chief", "sword", "hat"}) || !slices.Equal(items, []int{1, 2}) {
		t.Errorf("the second is %q, with %v", names, items)
	}
	if _, err := l.Get("Gobin"); !errors.Is(err, factories.ErrPrefab) || !strings.Contains(err.Error(), `"Goblin"`) {
		t.Errorf("a mistyped name gave %v", err)
	}
	if l.Add("Sword", chief) == nil || l.Add("Nil", nil) == nil {
		t.Error("a taken name or a nil prefab was added")
	}
}

func TestABadFileAddsNothing(t *testing.T) {
	var doubling, chain string
	for i := range 70 {
		doubling += fmt.Sprintf("  p%d: {children: [{prefab: p%d}, {prefab: p%[2]d}]}\n", i+1, i)
		chain += fmt.Sprintf("  p%d: {prefab: p%d}\n", i, i+1)
	}
	for text, want := range map[string]string{
		"  a: {components: {Bga: {}}}":                     `p.yaml:3: unknown component "Bga" (did you mean "Bag"?)`,
		"  a: {components: {Bag: {items: 1}}}":             "p.yaml:3: Bag: items: want a list",
		"  a: {components: {Bag: {owner: me}}}":            "an entity cannot be named here",
		"  a: {child: []}":                                 `did you mean "children"`,
		"  a: {prefab: fime}":                              `unknown prefab "fime" (did you mean "fine"?)`,
		"  a: {children: [{prefab: b}]}\n  b: {prefab: a}": "prefab cycle: a → b → a",
		"  old: {}":                      `already a prefab named "old"`,
		"  a: {components: {Leash: {}}}": `p.yaml:3: prefab "a": `,
		"steps: []":                      `unknown key "steps"`,
		"  p0: {}\n" + doubling:          "more entities than the limit of 1000000",
		chain:                            "deeper than the limit of 64",
	} {
		l := prefabs.New(Bag{}, Leash{})
		err := errors.Join(load(l, "prefabs: {old: {}}"), load(l, "prefabs:\n  fine: {}\n"+text))
		if !strings.Contains(fmt.Sprint(err), want) || len(l.Names()) != 1 {
			t.Errorf("want %q, got %v and the prefabs %v", want, err, l.Names())
		}
	}
}
