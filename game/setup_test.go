package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestOptionsSetAGameUpInOrderAndStartItsScenesLast(t *testing.T) {
	var seen []string
	level := func(id string) *scene.Scene {
		return scene.New(id, scene.Populate(func(c *system.Context) error {
			hero, _ := c.World().Named("hero")
			seen = append(seen, fmt.Sprint(id, " finds the hero in ", scene.StageOf(c).ScenesOf(hero)))
			return nil
		}))
	}
	opts := []game.Option{
		game.Scenes(level("desert"), level("tomb")), game.Scenes(level("hud")),
		game.Entity([]string{"desert", "tomb"}, entity.Name("hero"), Health{3}),
		game.Setup(func(g *game.Game) error {
			seen = append(seen, fmt.Sprint(g.World().Len(), g.ActiveScenes(), slices.Contains(g.Types(), reflect.TypeFor[Damage]())))
			return nil
		}),
		game.Types(Damage{}),
	}
	made, applied := gametest.New(opts...), gametest.New()
	must.OK(t, made.Err(), applied.Apply(opts...))
	gametest.Equal(t, made, "seen", slices.Repeat([]string{"1 [] true", "desert finds the hero in [desert tomb]", "hud finds the hero in [desert tomb]"}, 2), seen)
	gametest.Active(t, made, "desert", "hud")
	gametest.Equal(t, made, "owner", "", made.OwnerOf(gametest.Named(t, made, "hero")))
	gametest.Equal(t, made, "hash", applied.Hash(), made.Hash())

	var file bytes.Buffer
	loaded := gametest.New(opts...)
	must.OK(t, made.SwitchScene("desert", "tomb"), made.Step(3), save.Write(&file, made), save.Read(&file, loaded))
	gametest.Equal(t, made, "hash after a load", made.Hash(), loaded.Hash())
}

func TestTheFirstErrorEndsASetUp(t *testing.T) {
	errDisk := errors.New("no such map")
	var file bytes.Buffer
	must.OK(t, save.Write(&file, game.New()))
	for name, test := range map[string]struct {
		option game.Option
		want   error
	}{
		"a nil scene":      {game.Scenes(nil), scene.ErrInvalid},
		"a scene twice":    {game.Scenes(scene.New("b"), scene.New("a")), scene.ErrDuplicate},
		"an unknown scene": {game.Entity([]string{"b", "a"}), scene.ErrUnknownScene},
		"a bad component":  {game.Entity([]string{"a"}, "hero"), entity.ErrComponent},
		"a nil function":   {game.Setup(nil), game.ErrArgument},
		"a bad option":     {game.TickRate(0), game.ErrArgument},
		"a function":       {game.Setup(func(*game.Game) error { return errDisk }), errDisk},
		"a handler": {game.Setup(func(g *game.Game) error {
			eventbus.Subscribe(g.EventBus(), func(Damage) { panic("boom") })
			eventbus.Publish(g.EventBus(), Damage{})
			return nil
		}), game.ErrPanic},
	} {
		t.Run(name, func(t *testing.T) {
			opts := []game.Option{game.Scenes(scene.New("a")), test.option, game.Setup(func(*game.Game) error {
				t.Error("a later step ran")
				return nil
			})}
			g := game.New(opts...)
			for _, err := range []error{g.Err(), g.Step(1), g.Frame(0), g.Apply(), save.Read(bytes.NewReader(file.Bytes()), g), game.New().Apply(opts...)} {
				failsWith(t, err, test.want)
			}
			gametest.Active(t, g)
			gametest.Equal(t, g, "ticks", 0, g.Engine().Tick())
		})
	}
}

func TestAPopulateThatFailsEndsASetUp(t *testing.T) {
	g := game.New(game.Scenes(scene.New("a", scene.Entity("hero"))), game.Scenes(scene.New("b")))
	failsWith(t, g.Step(1), entity.ErrComponent, `scene "a"`)
	gametest.Active(t, g)
}

func TestApplyRefusesWhatOnlyNewCanSet(t *testing.T) {
	g := game.New()
	for _, option := range []game.Option{game.Seed(0), game.TickRate(30)} {
		failsWith(t, g.Apply(game.Entity(nil), option), game.ErrArgument, "only New")
	}
	must.OK(t, g.Step(1))
	gametest.Equal(t, g, "entities", 0, g.World().Len())
}

func TestApplyCannotChangeTheGameDuringRender(t *testing.T) {
	g, err := game.New(), error(nil)
	eventbus.Subscribe(g.EventBus(), func(system.Render) { err = g.Apply(game.Scenes(scene.New("a"))) })
	must.OK(t, g.Frame(0))
	failsWith(t, err, system.ErrRendering)
}
