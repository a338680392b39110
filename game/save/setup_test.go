package save_test

import (
	"io"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func idleSystem(name string) system.System {
	return system.New(name, func(*system.Context) error { return nil })
}

// gameWithScenes returns a game with a scene for each list, which holds the scene's ID and then the names of its systems.
func gameWithScenes(t *testing.T, scenes ...[]string) *game.Game {
	g := game.New()
	for _, s := range scenes {
		must.OK(t, g.AddScene(scene.New(s[0])))
		for _, name := range s[1:] {
			must.OK(t, g.AddSystem(s[0], idleSystem(name)))
		}
	}
	return g
}

func TestAnotherSetUpIsRefusedUnlessItIsAnUpdate(t *testing.T) {
	original := gameWithScenes(t, []string{"cave", "a", "b"})
	must.OK(t, original.ActivateScene("cave"))
	file := saved(t, original)
	for _, c := range []struct {
		name     string
		game     *game.Game
		says     string
		isUpdate bool
	}{
		{"a scene is missing", gameWithScenes(t), `scene "cave"`, false},
		{"another tick rate", game.New(game.TickRate(30)), "game.TickRate", false},
		{"a new scene", gameWithScenes(t, []string{"hill"}, []string{"cave", "a", "b"}), `"hill"`, true},
		{"a system is missing", gameWithScenes(t, []string{"cave", "a"}), `"b"`, true},
		{"a new system", gameWithScenes(t, []string{"cave", "a", "b", "c"}), `"c"`, true},
		{"another order", gameWithScenes(t, []string{"cave", "b", "a"}), "order", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantRefusal(t, file, c.game, nil, save.ErrMismatch, c.says)
			if !c.isUpdate {
				wantRefusal(t, file, c.game, []save.Option{save.Updated()}, save.ErrMismatch, c.says)
				return
			}
			must.OK(t, load(file, c.game, save.Updated()), c.game.Step(1))
			if got := c.game.ActiveScenes(); !slices.Equal(got, []string{"cave"}) {
				t.Errorf("the active scenes are %v", got)
			}
		})
	}
}

func TestAnInstalledSystemMustBeThere(t *testing.T) {
	g := game.New()
	must.OK(t, g.Install(idleSystem("weather")))
	wantRefusal(t, saved(t, g), game.New(), nil, save.ErrMismatch, `"weather"`, "save.DropSystem")
	must.OK(t, load(saved(t, g), game.New(), save.DropSystem("weather")))
	must.OK(t, load(saved(t, g), game.New(), save.Updated()))
}

func TestLateSubscriptionsAreNotLostInSilence(t *testing.T) {
	type healthy struct{ Health []Health }
	for says, late := range map[string]func(*system.Context, *system.Cache[healthy]){
		"subscription to save_test.Shout": func(c *system.Context, _ *system.Cache[healthy]) { system.On(c, func(Shout) {}) },
		"a cache":                         func(c *system.Context, _ *system.Cache[healthy]) { system.NewCache[healthy](c) },
		"OnEnter":                         func(_ *system.Context, cache *system.Cache[healthy]) { cache.OnEnter(func(entity.ID) {}) },
	} {
		t.Run(says, func(t *testing.T) {
			g := gameWithScenes(t, []string{"cave"})
			must.OK(t, g.AddSystem("cave", system.New("lazy", func(c *system.Context) error {
				cache := system.NewCache[healthy](c)
				system.On(c, func(system.Computation) { late(c, cache) })
				return nil
			})), g.ActivateScene("cave"), save.Write(io.Discard, g), g.Step(1))
			wantError(t, save.Write(io.Discard, g), save.ErrUnsavable, `"cave"`, `"lazy"`, says, "SkipLate")
			must.OK(t, load(saved(t, g, save.SkipLate()), g), save.Write(io.Discard, g))
		})
	}
}
