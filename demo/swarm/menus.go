package swarm

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

var (
	cream = render.RGB(255, 246, 224)
	gold  = render.RGB(255, 212, 68)
	red   = render.RGB(220, 64, 60)
	shade = render.RGBA(23, 15, 34, 200)
	blue  = render.RGB(64, 180, 255)
)

var playerName = settings.NewKey("name", "Keeper")

func setTheme(w *entity.World) {
	t := ui.ThemeOf(w)
	t.Scale, t.Font, t.Fallbacks = optional.Of(1), "art/font.ttf", render.Fonts("")
	t.TextSize, t.TitleSize, t.Gap, t.Margin, t.Padding, t.Radius = 8, 16, 4, 6, 10, 2
	t.Text, t.Accent = cream, gold
	t.Panel, t.Control, t.Track = render.RGBA(30, 26, 50, 240), render.RGB(61, 44, 94), render.RGB(23, 15, 34)
	t.FocusSound, t.ClickSound, t.SoundGroup = "sounds/select.wav", "sounds/select.wav", effects
}

// menu returns a scene that is pushed over another, and shows one dialog.
func menu(id string, dialog ui.Element) *scene.Scene {
	return scene.New(id, scene.Systems(render.System()), ui.Menu(dialog))
}

func titleMenu() scene.Option {
	start := func(c *system.Context) error {
		return errors.Join(scene.StageOf(c).RestartScene(arena), scene.StageOf(c).SwitchScene(title, arena))
	}
	return ui.Menu(
		ui.Image("art/swarm/title.png").At(ui.TopLeft),
		ui.Panel(
			ui.Button("Play", start),
			ui.Button("Options", ui.PushScene(options)),
			ui.Button("High scores", ui.PushScene(scores)),
		).At(ui.Left))
}

func hud() scene.Option {
	health := func(c *system.Context) float32 { return playerOf(c).Health / playerOf(c).MaxHealth }
	experience := func(c *system.Context) float32 {
		return float32(playerOf(c).Experience) / float32(playerOf(c).needed())
	}
	level := func(c *system.Context) int { return playerOf(c).Level }
	elapsed := func(c *system.Context) clock { return clock(runOf(c).Ticks / 60) }
	return ui.HUD(
		ui.Column(
			ui.Row(ui.Image("art/swarm/heart.png"), ui.Bar(health).Color(red).Width(72)),
			ui.Row(ui.Labelf("%d", level).Centered().Width(13), ui.Bar(experience).Color(blue).Width(72)),
		).Gap(0).Padding(4, 2).Background(shade).At(ui.TopLeft),
		ui.Labelf("%v", elapsed).TextSize(16).Padding(6, 0).Background(shade).At(ui.Top),
		ui.Row(
			ui.Labelf("%d slain", func(c *system.Context) int { return runOf(c).Kills }).Padding(6, 5).Background(shade),
			ui.Button("II", requestPause).Named("pause"),
		).At(ui.TopRight),
		ui.TouchControls())
}

// perkCards shows the perks on offer. Choosing one hands the choice to the arena.
var perkCards = ui.NewTemplate("cards", func(cards []card) ui.Element {
	row := ui.Row().Align(ui.Stretch)
	for i, offer := range cards {
		choose := func(c *system.Context) error { return scene.PopWith(scene.StageOf(c), Chosen{offer.ID, offer.Title}) }
		row = row.With(ui.Button("", choose).Named(fmt.Sprint("card ", i+1)).Width(104).With(ui.Column(
			ui.Image(offer.Icon).Height(39),
			ui.Label(offer.Title).Color(gold).Centered(),
			ui.Label(fmt.Sprint("Level ", offer.Level+1)).Color(blue).Centered(),
			ui.Label(offer.Text).Centered(),
		)))
	}
	return ui.Dialog(ui.Title("The lantern brightens"), row)
})

func perkMenu() *scene.Scene {
	return scene.New(perks, scene.Systems(ui.System(), perkCards, render.System()), scene.Populate(func(c *system.Context) error {
		perkCards.Spawn(c, deal(c))
		return nil
	}))
}

func pauseMenu() *scene.Scene {
	return menu(pause, ui.Dialog(
		ui.Title("Paused"),
		ui.Button("Resume", ui.PopScene),
		ui.Button("Options", ui.PushScene(options)),
		ui.Button("Give up", giveUp).Confirm("End this night?"),
	).OnCancel(ui.PopScene))
}

// giveUp ends the run as a death does, so that its score counts.
func giveUp(c *system.Context) error {
	entity.Get[Player](c.World(), runOf(c).Player).Health = 0
	return ui.PopScene(c)
}

func gameOverMenu() *scene.Scene {
	again := func(c *system.Context) error {
		return errors.Join(ui.PopScene(c), scene.StageOf(c).RestartScene(arena))
	}
	leave := func(c *system.Context) error {
		return errors.Join(ui.PopScene(c), scene.StageOf(c).SwitchScene(arena, title))
	}
	return menu(over, ui.Dialog(
		ui.Title("The light goes out"),
		ui.Labelf("%v", scoreOf).Color(gold).Centered(),
		scoreTable(),
		ui.Row(ui.Button("Try again", again).Grow(1).Autofocus(), ui.Button("Title", leave).Grow(1)),
	).Width(240))
}

func scoresMenu() *scene.Scene {
	back := ui.Button("Back", ui.PopScene).Autofocus()
	return menu(scores, ui.Dialog(ui.Title("High scores"), scoreTable(), back).Width(240).OnCancel(ui.PopScene))
}

func optionsMenu() *scene.Scene {
	general := ui.Column(ui.TextField("Name", ui.Bind(playerName)).MaxChars(12),
		ui.Slider("Volume", ui.Volume("")), ui.Slider("Music", ui.Volume(music)), ui.Slider("Effects", ui.Volume(effects)))
	keys := ui.Column(ui.Rebind("Up", "up"), ui.Rebind("Down", "down"),
		ui.Rebind("Left", "left"), ui.Rebind("Right", "right"), ui.Rebind("Pause", "pause"))
	return menu(options, ui.Dialog(
		ui.Title("Options"),
		ui.Row(general.Width(170), keys.Width(190)).Align(ui.Start),
		ui.Button("Back", ui.PopScene),
	).OnCancel(ui.PopScene))
}
