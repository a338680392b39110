package ui_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

type order struct{ Item string }

// newShop returns a game whose scene has a local half with some roots, and the list of the orders that its simulation gets.
// The local scene "options" has a menu.
func newShop(t *testing.T, roots ...ui.Element) (g *game.Game, orders *[]string) {
	orders = new([]string)
	till := system.New("till", func(c *system.Context) error {
		input.OnSent(c, func(_ int, e order) { *orders = append(*orders, e.Item) })
		return nil
	})
	options := scene.New("options", ui.Menu(ui.Button("Quit", ui.Send(order{"quit"})).At(ui.Bottom)))
	g = gametest.New(game.Scenes(scene.New("shop", scene.Systems(till), scene.Local(scene.Systems(render.System()), ui.Menu(roots...)))),
		game.Local(game.Setup(func(local *game.Game) error { return local.AddScene(options) })), settings.KeepVolumes())
	must.OK(t, g.Err())
	return g, orders
}

func tapControl(t *testing.T, g *game.Game, name string) {
	must.OK(t, eventbus.Post(g.EventBus(), input.Injected{Name: name, Value: 1}), eventbus.Post(g.EventBus(), input.Injected{Name: name}))
	gametest.Step(t, g, 1)
}

func TestLocalWidgetsAreFoundAndUsedThroughTheGame(t *testing.T) {
	submit := func(c *system.Context, text string) error { return input.Send(c, 1, order{text}) }
	g, orders := newShop(t, ui.Panel(ui.Button("Rope", ui.Send(order{"rope"})), ui.TextField("Other", "").OnSubmit(submit), ui.Slider("Volume", ui.Volume(""))))
	gametest.Click(t, g, "Rope")
	gametest.TypeInto(t, g, "Other", "lamp")
	gametest.SetWidget(t, g, "Volume", 0.25)
	if !slices.Equal(*orders, []string{"rope", "lamp"}) {
		t.Errorf("the simulation got %q", *orders)
	}
	stored := settings.NewKey("volumes", map[string]float32{}).Get(g.World())
	if volume := sound.MixerOf(g.World()).Volume(""); volume != 0.25 || stored["master"] != 0.25 {
		t.Errorf("the volume is %v, and the setting %v", volume, stored)
	}
}

func TestALocalMenuGetsTheInputBeforeTheHalfBeneathIt(t *testing.T) {
	rope := ui.Button("Rope", ui.Send(order{"rope"}))
	for name, root := range map[string]ui.Element{"a menu": ui.Panel(rope), "a dialog": ui.Dialog(rope)} {
		t.Run(name, func(t *testing.T) {
			g, orders := newShop(t, root, ui.Button("Map", ui.Send(order{"map"})).At(ui.TopLeft).HUD())
			hidden := gametest.Widget(t, g, "Rope")
			must.OK(t, g.Local().PushScene("options"))
			tapControl(t, g, "Enter")
			must.OK(t, hidden.Click(g.EventBus()))
			gametest.Step(t, g, 1)
			gametest.Click(t, g, "Map")
			gametest.Click(t, g, "Quit")
			must.OK(t, g.Local().PopScene())
			tapControl(t, g, "Enter")
			if want := []string{"quit", "map", "quit", "rope"}; !slices.Equal(*orders, want) {
				t.Errorf("the simulation got %q, want %q", *orders, want)
			}
		})
	}
}

func TestASimulatedWidgetThatNeedsTheLocalGamesDevicesFailsTheGame(t *testing.T) {
	for name, root := range map[string]ui.Element{
		"a button": ui.Panel(ui.Button("Buy", nil)), "a dialog": ui.Dialog(ui.Label("Wait")), "a root to cancel": ui.Label("Wait").OnCancel(ui.PopScene),
	} {
		t.Run(name, func(t *testing.T) {
			err := game.New(game.Scenes(scene.New("a", ui.Menu(root), scene.Local(ui.HUD(ui.Label("HUD")))))).Step(1)
			if !errors.Is(err, ui.ErrInvalid) || !strings.Contains(err.Error(), "move it into scene.Local or game.Local") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPlayersWhoSeeDifferentThingsHaveOneHash(t *testing.T) {
	var rows []ui.Element // they scroll on a small screen, and a panel that scrolls can have the focus
	for i := range 8 {
		rows = append(rows, ui.Label(fmt.Sprint("row ", i)))
	}
	churn := system.New("churn", func(c *system.Context) error {
		sparks := system.NewCache[struct{ _ []particles.Emitter }](c)
		system.On(c, func(system.Computation) {
			for id := range sparks.IDs() {
				if c.Rand().IntN(4) == 0 {
					c.Fail(c.RemoveEntity(id))
				}
			}
			c.Must(c.Spawn(transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{c.Rand().Float32() * 99, 50}}, render.Shape{Radius: 4},
				render.Flash{Seconds: 0.05}, particles.Emitter{Rate: 9}, light.Light{Radius: 50}))
		})
		return nil
	})
	arena := func(local ...scene.Option) *game.Game {
		return gametest.New(game.Scenes(scene.New("arena", scene.Systems(churn, motion.System(), render.Animate()),
			ui.Menu(ui.Panel(rows...).At(ui.Right), ui.Label("Score").At(ui.BottomRight)), scene.Local(local...))))
	}
	view := func(zoom float32, hud string) *game.Game {
		return arena(scene.Systems(render.System(), light.System(), particles.System(), sound.System()), ui.HUD(ui.Button(hud, nil).At(ui.TopLeft)),
			scene.Entity(entity.Name("camera"), transform.Transform2d{}, render.Camera2d{Zoom: optional.Of(zoom)}))
	}
	server, players, screens := arena(), []*game.Game{view(1, "One"), view(3, "Two")}, []image.Point{{160, 90}, {480, 360}}
	must.OK(t, eventbus.Post(server.EventBus(), input.Frame{})) // as a match or a replay would
	for tick := range 20 {
		gametest.Step(t, server, 1)
		for i, g := range players {
			render.DisplayOf(g.World()).Resize(screens[i].X, screens[i].Y)
			must.OK(t, eventbus.Post(g.EventBus(), input.Report{Screen: screens[i], Cursor: mgl32.Vec2{float32(tick * (i + 1)), 20}}), g.Step(1))
			must.Get(render.DisplayOf(g.World()).Draw(g, time.Microsecond))
			if g.Hash() != server.Hash() {
				t.Fatalf("tick %d: player %d's hash is not the server's", tick+1, i+1)
			}
		}
	}
	var pictures [][]byte
	for i, g := range players {
		if corner, size := gametest.Widget(t, g, "Score").Rect.Max, screens[i]; corner[0] > float32(size.X) || corner[0] < float32(size.X-15) {
			t.Errorf("on a screen of %v, the simulated label ends at %v", size, corner)
		}
		render.DisplayOf(g.World()).Resize(160, 90)
		pictures = append(pictures, must.Get(raster.Screenshot(g)).Pix)
	}
	if slices.Equal(pictures[0], pictures[1]) {
		t.Error("the players see the same picture")
	}
}

func TestAForgottenRenderSystemIsNamedForTheSideThatLacksIt(t *testing.T) {
	sprite := scene.Entity(entity.Name("box"), transform.Transform2d{}, render.Sprite{})
	for want, opts := range map[string][]scene.Option{
		"": {sprite, scene.Local(scene.Systems(render.System()))},
		`entity "box" has a render.Sprite, but the local half of scene "a" has no render system: add render.System() inside scene.Local`: {scene.Systems(render.System()), scene.Local(sprite)},
	} {
		g := gametest.New(game.Scenes(scene.New("a", opts...)))
		gametest.Step(t, g, 1)
		if got := strings.TrimSpace(catalog.MissingSystemsOf(g.Stage).ForFailure("")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
