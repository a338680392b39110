package ui_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		log.Fatal(err)
	}
}

// click clicks a widget, and runs the tick in which the click arrives.
func click(g *game.Game, nameOrText string) {
	found, err := ui.Find(g.Stage, nameOrText)
	check(err, found.Click(g.EventBus()), g.Step(1))
}

func ExampleMenu() {
	quit := func(*system.Context) error {
		fmt.Println("goodbye")
		return nil
	}
	hints, level := settings.NewKey("hints", false), settings.NewKey("level", 1)
	pause := scene.New("pause", scene.Systems(render.System()), ui.Menu(ui.Panel(
		ui.Title("Paused"),
		ui.Button("Resume", ui.PopScene),
		ui.Slider("Music", ui.Volume("music")),
		ui.Toggle("Hints", ui.Bind(hints)),
		ui.Choice("Level", ui.Bind(level), "Easy", "Normal", "Hard"),
		ui.Button("Quit", quit).Confirm("Lose your progress?"),
	).OnCancel(ui.PopScene)))

	g := game.New()
	check(g.AddScene(pause), g.PushScene("pause"))
	for _, text := range []string{"Hints", "Quit", "Yes", "Resume"} {
		click(g, text)
	}
	fmt.Println(hints.Get(g.World()), g.ActiveScenes())
	// Output:
	// goodbye
	// true []
}

type Run struct {
	Score  int
	Health float32
}

func ExampleHUD() {
	hud := ui.HUD(
		ui.Column(
			ui.Labelf("Score %d", func(c *system.Context) int { return system.State[Run](c).Score }),
			ui.Bar(func(c *system.Context) float32 { return system.State[Run](c).Health }).Range(0, 100),
		).At(ui.TopLeft),
		ui.Button("Pause", ui.PushScene("pause")).At(ui.TopRight),
	)

	g := game.New()
	check(g.AddScene(scene.New("arena", hud)), g.ActivateScene("arena"))
	run, err := scene.State[Run](g.Stage, "arena")
	check(err)
	run.Score = 120
	check(g.Step(1))
	found, err := ui.Find(g.Stage, "Score 120")
	fmt.Println(found.Rect.Min, err)
	// Output: [10 10] <nil>
}

func ExampleTemplate() {
	grant := func(_ *system.Context, card string) error {
		fmt.Println("granted", card)
		return nil
	}
	levelUp := ui.NewTemplate("level up", func(cards [3]string) ui.Element {
		row := ui.Row()
		for _, card := range cards {
			row = row.With(ui.Button(card, func(c *system.Context) error { return grant(c, card) }).Closes())
		}
		return ui.Dialog(ui.Title("Level up"), row)
	})
	offer := scene.Populate(func(c *system.Context) error {
		levelUp.Spawn(c, [3]string{"Fire", "Ice", "Speed"})
		return nil
	})

	g := game.New()
	check(g.AddScene(scene.New("arena", scene.Systems(ui.System(), levelUp), offer)), g.ActivateScene("arena"))
	click(g, "Ice")
	fmt.Println(g.World().Len(), "entities are left")
	// Output:
	// granted Ice
	// 0 entities are left
}

func ExampleThemeOf() {
	g := game.New()
	theme := ui.ThemeOf(g.World())
	theme.Accent, theme.Radius, theme.ClickSound = render.RGB(90, 200, 120), 0, "click.wav"
	theme.PanelSkin = ui.Skin{Image: "panel.png", NineSlice: render.NineSlice{Left: 6, Right: 6, Top: 6, Bottom: 6}}
	fmt.Println(theme.Accent, theme.TextSize)
	// Output: #5ac878 16
}
