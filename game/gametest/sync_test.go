package gametest_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

type fuse struct{ Lit int }

// bomb returns the set-up of a game with one entity, and one system that is given a function which changes that entity.
func bomb(setup func(c *system.Context, light func())) func(*game.Game) error {
	return gametest.Scene("main", gametest.Entity("bomb", fuse{}), gametest.System(system.New("fuse", func(c *system.Context) error {
		setup(c, func() {
			id, _ := c.World().Named("bomb")
			entity.Get[fuse](c.World(), id).Lit++
		})
		return nil
	})))
}

func onTick(c *system.Context, f func(tick uint64), opts ...system.Option) {
	system.On(c, func(e system.Computation) { f(e.Tick) }, opts...)
}

func TestSyncNamesWhatDiffered(t *testing.T) {
	const where = `entity "bomb" (1v1): gametest_test.fuse.Lit is `
	best := settings.NewKey("best", uint64(0))
	for name, c := range map[string]struct {
		setup func(*system.Context, func())
		want  []string
	}{
		"a counter that matters after 45 ticks": {func(c *system.Context, light func()) {
			n := 0
			onTick(c, func(uint64) {
				if n++; n == 45 {
					light()
				}
			})
		}, []string{"after a rollback", where, "closure"}},
		"a flag": {func(c *system.Context, light func()) {
			done := false
			onTick(c, func(uint64) {
				if !done {
					light()
				}
				done = true
			})
		}, []string{"tick 1 ended in another state after a rollback to tick 0", where + "1, against 0"}},
		"state that only a new game lacks": {func(c *system.Context, light func()) {
			armed := false
			onTick(c, func(tick uint64) {
				if armed = armed || tick == 5; armed && tick == 50 {
					light()
				}
			})
		}, []string{"tick 50 ended in another state after a load into a new game", where + "1, against 0", "closure"}},
		"a subscriber that changes the game": {func(c *system.Context, light func()) {
			eventbus.Subscribe(c.Bus(), func(system.Computation) { light() })
		}, []string{where, "eventbus.Subscribe"}},
		"a confirmed handler that does": {func(c *system.Context, light func()) {
			onTick(c, func(uint64) { light() }, system.Confirmed())
		}, []string{"only confirmed ticks", where}},
		"a handler of Restored that does": {func(c *system.Context, light func()) {
			system.On(c, func(system.Restored) { light() })
		}, []string{"system.Restored", where}},
		"a setting": {func(c *system.Context, light func()) {
			onTick(c, func(tick uint64) {
				if tick > best.Get(c.World()) {
					light()
					c.Fail(best.Set(c.World(), tick))
				}
			})
		}, []string{where, "system.Confirmed"}},
		"a panic in the second run": {func(c *system.Context, _ func()) {
			var seen map[uint64]bool
			onTick(c, func(tick uint64) {
				if seen[tick] {
					panic("again")
				}
				seen = map[uint64]bool{tick: true}
			})
		}, []string{"tick 1 failed after a rollback", `system "fuse"`, "again"}},
	} {
		t.Run(name, func(t *testing.T) {
			setup := game.Setup(bomb(c.setup))
			must.OK(t, gametest.New(setup).Step(60))
			g := gametest.New(setup)
			gametest.Sync(t, g, setup)
			err := g.Step(60)
			for _, want := range c.want {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v\nwant %q in it", err, want)
				}
			}
		})
	}
}

// walker is a system that keeps its cache in a field, and so cannot be set up for two games.
type walker struct {
	cache *system.Cache[struct{ Fuse []fuse }]
}

func (*walker) Name() string { return "walker" }

func (w *walker) Setup(c *system.Context) error {
	w.cache = system.NewCache[struct{ Fuse []fuse }](c)
	onTick(c, func(uint64) {
		for batch := range w.cache.Batches() {
			batch.Fuse[0].Lit++
		}
	})
	return nil
}

func TestSoundGamesPassTheSyncTest(t *testing.T) {
	heard := map[string]int{}
	harbour := func(g *game.Game) error {
		restart := func(c *system.Context) error { return scene.StageOf(c).RestartScene("sea") }
		eventbus.Subscribe(g.EventBus(), func(scene.Activated) { heard["activated"]++ })
		eventbus.Subscribe(g.EventBus(), func(input.ControlPressed) { heard["pressed"]++ })
		eventbus.Subscribe(g.EventBus(), func(ui.Clicked) { heard["clicked"]++ }, eventbus.Confirmed())
		sail := ui.Button("Sail", func(c *system.Context) error {
			_, err := c.Spawn(entity.Name("ship"), transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}})
			return err
		})
		return g.Apply(game.Scenes(scene.New("sea", ui.Menu(sail), scene.Systems(motion.System(), render.System(), input.OnPress("R", restart)))))
	}
	gametest.Run(t, []gametest.Case{{
		Name: "input, clicks and changes between ticks", Setup: harbour, Sync: true, Ticks: 10,
		Check: func(t *testing.T, g *game.Game) {
			var recording bytes.Buffer
			recorder := must.Get(save.Record(&recording, g))
			gametest.Hold(t, g, "K", 3)
			gametest.Click(t, g, "Sail")
			gametest.Equal(t, g, "heard", map[string]int{"activated": 1, "pressed": 1, "clicked": 1}, heard)
			gametest.Step(t, g, 9)
			gametest.Position2d(t, g, "ship", 10, 0)
			entity.Get[motion.Velocity](g.World(), gametest.Named(t, g, "ship")).Linear[0] = 120
			moment := must.Get(g.Snapshot())
			gametest.Step(t, g, 10)
			must.OK(t, g.Restore(moment))
			gametest.Step(t, g, 10)
			gametest.Position2d(t, g, "ship", 30, 0)
			gametest.Hold(t, g, "R", 10)
			gametest.Alive(t, g, "ship", false)
			must.OK(t, recorder.Stop(), save.Replay(&recording, gametest.New(game.Setup(harbour))))
		},
	}, {
		Name: "a system that the test adds", Setup: gametest.Scene("main", gametest.Entity("bomb", fuse{})), Sync: true, Ticks: 3,
		Check: func(t *testing.T, g *game.Game) {
			must.OK(t, g.AddSystem("main", new(walker)))
			gametest.Step(t, g, 5)
			gametest.Component(t, g, "bomb", fuse{5})
		},
	}, {
		Name: "a system that every set-up would share", Sync: true, Ticks: 5,
		Setup: gametest.Scene("main", gametest.Entity("bomb", fuse{}), gametest.System(new(walker))),
		Check: func(t *testing.T, g *game.Game) { gametest.Component(t, g, "bomb", fuse{5}) },
	}, {
		Name: "key bindings that a tick changes", Sync: true,
		Setup: bomb(func(c *system.Context, light func()) {
			c.Fail(input.Install(scene.StageOf(c)))
			bind := func(key input.Control) {
				c.Fail(input.Of(c.World()).SetBindings(input.Bindings{Actions: []input.Binding{{Action: "light", Control: key}}}))
			}
			bind("A")
			system.On(c, func(input.Released) {
				light()
				bind("B")
			})
		}),
		Check: func(t *testing.T, g *game.Game) {
			for _, key := range []string{"A", "A", "B"} {
				gametest.Hold(t, g, key, 2)
				gametest.Step(t, g, 2)
			}
			gametest.Component(t, g, "bomb", fuse{2})
		},
	}})
}
