package save_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// rebindable returns a game with a player's controller, in which F1 makes J the key for jumping.
func rebindable(t *testing.T) (*game.Game, *input.State) {
	g := game.New(game.Seed(1))
	in := input.Of(g.World())
	menu := input.OnPress("F1", func(*system.Context) error { return in.Bind("jump", "J") })
	must.OK(t, g.AddScene(scene.New("cave", scene.Systems(input.System(), menu), scene.Entity(entity.Name("hero"), input.Controller{Player: 1}))),
		g.ActivateScene("cave"))
	return g, in
}

// rebindInEveryWay jumps under the default bindings, and after a handler, a direct call and a posted event have changed them.
func rebindInEveryWay(t *testing.T, g *game.Game) {
	in := input.Of(g.World())
	for _, key := range []string{"Space", "F1", "Space", "J"} {
		gametest.Hold(t, g, key, 2)
	}
	gametest.Press(t, g, "K")
	must.OK(t, g.Step(2), in.Bind("jump", "K"), g.Step(2))
	must.OK(t, eventbus.Post(g.EventBus(), input.Bindings{Actions: []input.Binding{{Action: "jump", Control: "L"}}}), g.Step(2))
	gametest.Hold(t, g, "L", 2)
	must.OK(t, g.Step(2))
}

func TestBindingsAreNotState(t *testing.T) {
	g, in := rebindable(t)
	hash, file := g.Hash(), saved(t, g)
	must.OK(t, in.Bind("dash", "Q"))
	gametest.Equal(t, g, "the hash", hash, g.Hash())
	gametest.Equal(t, g, "the save is the same", true, bytes.Equal(file, saved(t, g)))
}

func TestGoingBackLeavesTheBindingsAlone(t *testing.T) {
	for name, keep := range rollbackMethods {
		t.Run(name, func(t *testing.T) {
			g, in := rebindable(t)
			gametest.Press(t, g, "J")
			must.OK(t, g.Step(1))
			back := keep(t, g)
			must.OK(t, in.Bind("jump", "J"), in.Bind("fire"), g.Step(1))
			want := in.Bindings()
			must.OK(t, back(), g.Step(1))
			gametest.Equal(t, g, "bindings", want, in.Bindings())
			gametest.Equal(t, g, "the key that was held then jumps", true, in.Player(1).Down("jump"))
		})
	}
}

func TestANewVersionsBindingSurvivesAnOldSave(t *testing.T) {
	old, _ := rebindable(t)
	g, in := rebindable(t)
	slot := save.MemorySlot()
	must.OK(t, slot.Save(old), in.Bind("dash", "Q"), slot.Load(g))
	gametest.Hold(t, g, "Q", 1)
	gametest.Equal(t, g, "dashing", true, in.Player(1).Down("dash"))
}

func TestAReplayPlaysWithItsOwnBindings(t *testing.T) {
	recorded, _ := rebindable(t)
	file := record(t, recorded, func() { rebindInEveryWay(t, recorded) })
	for name, play := range map[string]func(*game.Game, ...save.Option) error{
		"a new recording": func(g *game.Game, opts ...save.Option) error { return replay(file, g, opts...) },
		"a released one": func(g *game.Game, opts ...save.Option) error {
			return save.ReplayFile("testdata/bindings1.rec", g, opts...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, in := rebindable(t)
			var jumps []uint64
			eventbus.Subscribe(g.EventBus(), func(input.Pressed) { jumps = append(jumps, g.Engine().Tick()) })
			must.OK(t, in.Bind("jump", "Z"))
			own := in.Bindings()
			must.OK(t, play(g))
			gametest.Equal(t, g, "ticks of the jumps", []uint64{1, 7, 11, 15}, jumps)
			gametest.Equal(t, g, "bindings", own, in.Bindings())
			sameFuture(t, recorded, g, 0)

			eventbus.Subscribe(g.EventBus(), func(system.Computation) {
				if g.Engine().Tick() == 12 {
					in.Cursor[0]++
				}
			})
			wantDivergence(t, play(g), 12)
			gametest.Equal(t, g, "bindings after a divergence", own, in.Bindings())
		})
	}
}

// The save was made after rebindInEveryWay, with "jump" bound to L again and a press of Z waiting.
func TestAReleasedSaveWithBindingsAndWaitingInputOpens(t *testing.T) {
	g, in := rebindable(t)
	must.OK(t, in.Bind("jump", "Z"), save.ReadFile("testdata/bindings1.sav", g), g.Step(1))
	gametest.Equal(t, g, "the waiting key jumps", true, in.Player(1).Pressed("jump"))

	live, liveInput := rebindable(t)
	rebindInEveryWay(t, live)
	gametest.Press(t, live, "Z")
	must.OK(t, liveInput.SetBindings(in.Bindings()), live.Step(1))
	sameFuture(t, live, g, 2)
}
