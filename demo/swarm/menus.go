package swarm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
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

// menu returns a local scene that shows one dialog.
func menu(id string, dialog ui.Element) *scene.Scene {
	return scene.New(id, scene.Systems(render.System()), ui.Menu(dialog))
}

// openingMenus opens and closes this player's pause menu and perk cards. The simulation says which
// is due, so that they are right after a rollback, a reconnection or the end of the night.
func openingMenus() system.System {
	return system.New("opening menus", func(c *system.Context) error {
		stage := scene.StageOf(c)
		show := func(id string, due bool) {
			if open := slices.Contains(stage.ActiveScenes(), id); due && !open {
				c.Fail(errors.Join(stage.RestartScene(id), stage.ActivateScene(id)))
			} else if open && !due {
				c.Fail(stage.DeactivateScene(id))
			}
		}
		system.On(c, func(system.Computation) {
			show(pause, me(c).Paused)
			show(perks, me(c).Choosing && !me(c).Paused)
		})
		return nil
	})
}

func titleMenu() scene.Option {
	return ui.Menu(
		ui.Image("art/swarm/title.png").At(ui.TopLeft),
		ui.Panel(
			ui.Button("Play", send(Proceed{})),
			ui.Button("Options", ui.PushScene(options)),
			ui.Button("High scores", ui.PushScene(scores)),
		).At(ui.Left))
}

func perkMenu() *scene.Scene {
	row := ui.Row().Align(ui.Stretch)
	for i := range cardsDealt {
		perk := func(c *system.Context) (perk Perk) {
			if cards := deal(c, KeeperOf(c)); i < len(cards) {
				perk = cards[i].Perk
			}
			return perk
		}
		choose := func(c *system.Context) error { return input.Send(c, 1, Choose{me(c).Level, i}) }
		row = row.With(ui.Button("", choose).Named(fmt.Sprint("card ", i+1)).Width(104).With(ui.Column(
			ui.Image(func(c *system.Context) string { return perk(c).Icon }).Height(39),
			ui.Label(func(c *system.Context) string { return perk(c).Title }).Color(gold).Centered(),
			ui.Labelf("Level %d", func(c *system.Context) int { return perk(c).Level + 1 }).Color(blue).Centered(),
			ui.Label(func(c *system.Context) string { return perk(c).Text }).Centered(),
		)).ShowIf(func(c *system.Context) bool { return perk(c).Max > 0 }))
	}
	return menu(perks, ui.Dialog(ui.Title("The lantern brightens"), row))
}

func pauseMenu() *scene.Scene {
	return menu(pause, ui.Dialog(
		ui.Title("Paused"),
		ui.Label("The night goes on for the others").ShowIf(func(c *system.Context) bool { return !allInMenus(c) }),
		ui.Button("Resume", send(Pause{})),
		ui.Button("Options", ui.PushScene(options)),
		ui.Button("Give up", send(GiveUp{})).Confirm("Put out your lantern?"),
	).OnCancel(send(Pause{})))
}

func gameOverMenu() scene.Option {
	score := func(c *system.Context) Score { return Score{Kills: me(c).Kills, Seconds: runOf(c).Ticks / 60} }
	return ui.Menu(ui.Dialog(
		ui.Title("The light goes out"),
		ui.Labelf("%v", score).Color(gold).Centered(),
		scoreTable(),
		ui.Row(ui.Button("Try again", send(Proceed{})).Grow(1).Autofocus(), ui.Button("Title", send(Proceed{ToTitle: true})).Grow(1)),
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
