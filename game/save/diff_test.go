package save_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/motion"
)

func differenceTexts(differences []save.Difference) (all []string) {
	for _, d := range differences {
		all = append(all, d.String())
	}
	return all
}

func TestADiffNamesThePlace(t *testing.T) {
	const jar, lid = entity.ID(1<<32 | 1), entity.ID(1<<32 | 2)
	const inJar = `entity "jar" (1v1): `
	edit := func(change func(*Relic)) func(*game.Game) error {
		return func(g *game.Game) error { change(entity.Get[Relic](g.World(), jar)); return nil }
	}
	for _, c := range []struct {
		change func(*game.Game) error
		want   string
	}{
		{edit(func(r *Relic) { r.Weight = 0.25 }), inJar + "save_test.Relic.Weight is 0.1, against 0.25"},
		{edit(func(r *Relic) { r.secret++ }), inJar + "save_test.Relic.secret is 42, against 43"},
		{edit(func(r *Relic) { r.Runes[18] = 1 }), inJar + "save_test.Relic.Runes[18] is 0, against 1"},
		{edit(func(r *Relic) { r.Rooms[0] = r.Rooms[0][:1] }), inJar + "save_test.Relic.Rooms[0][1] is 2, against absent"},
		{edit(func(r *Relic) { r.Rooms[2] = nil }), inJar + "save_test.Relic.Rooms[2] is {}, against nil"},
		{edit(func(r *Relic) { r.Prices["iron"] = 3 }), inJar + `save_test.Relic.Prices["iron"] is absent, against 3`},
		{edit(func(r *Relic) { r.Chain.Next.Link = 0 }), inJar + "save_test.Relic.Chain.Next.Link is 2, against 0"},
		{edit(func(r *Relic) { r.Phase = 1 }), inJar + "save_test.Relic.Phase is (1+2i), against (1+0i)"},
		{func(g *game.Game) error { return entity.Set(g.World(), jar, Health{1, 2}) }, inJar + "save_test.Health is absent, against {Max: 2, Points: 1}"},
		{func(g *game.Game) error { return g.Enter("desert", lid) }, `entity 2v1: membership is {}, against {entered in "desert"}`},
		{func(g *game.Game) error { return g.RemoveEntity(lid) }, "entity 2v1: it is alive, against absent"},
		{func(g *game.Game) error { return g.World().SetParent(lid, jar) }, "entity 2v1: parent is none, against 1v1"},
		{func(g *game.Game) error { return g.RemoveEntity(add(t, g)) }, "the game: list of IDs to reuse is [], against [3v1]"},
		{func(g *game.Game) error { entity.Resource[Ledger](g.World()).Heard = 1; return nil },
			"resource: save_test.Ledger is absent, against {Heard: 1, Living: nil}"},
		{func(g *game.Game) error { return g.ActivateScene("menu") }, `scene "menu": active is false, against true`},
		{func(g *game.Game) error { return g.EnableSystem("tomb", motion.Name, false) },
			`scene "tomb": list of systems is [offerings motion], against [offerings motion (disabled)]`},
		{func(g *game.Game) error { return postFromHandler(g, Echo{1}) }, "posted event 1: save_test.Echo is absent, against {Left: 1}"},
		{func(g *game.Game) error { return g.Step(1) }, "the game: tick is 0, against 1"},
	} {
		t.Run(c.want, func(t *testing.T) {
			a, b := sample(1), sample(1)
			for _, g := range []*game.Game{a, b} {
				add(t, g, relic(1), entity.Name("jar"))
				add(t, g, Marker{})
			}
			if same, err := save.Diff(a, b); len(same) > 0 || err != nil {
				t.Fatalf("before the change: %v, %v", same, err)
			}
			must.OK(t, c.change(b))
			live, err := save.Diff(a, b)
			files, other := save.DiffSaves(bytes.NewReader(saved(t, a)), bytes.NewReader(saved(t, b)))
			must.OK(t, err, other)
			alone := !strings.Contains(c.want, "parent") && !strings.Contains(c.want, "active")
			if got := differenceTexts(live); !slices.Contains(got, c.want) || alone && len(got) > 1 || !slices.Equal(live, files) {
				t.Errorf("got %q, and from files %q", got, differenceTexts(files))
			}
		})
	}
}

func TestADiffIsCutShort(t *testing.T) {
	a, _ := benchmarkGame(t, "flat", 500)
	found, err := save.Diff(a, emptyBenchmarkGame(t))
	if must.OK(t, err); len(found) != save.MaxDifferences || found[0].Entity.Index() != 1 {
		t.Errorf("got %d differences, from %v", len(found), found[0])
	}
}
