package sunstone

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// setTheme gives the widgets Sunstone's pixel font, colours and sound.
func setTheme(t *ui.Theme) {
	t.Scale, t.Font, t.TextSize, t.TitleSize = optional.Of(1), "art/font.ttf", 8, 16
	t.Gap, t.Margin, t.Padding, t.Radius = 2, 4, 8, 0
	t.Text, t.Accent, t.Backdrop = cream, gold, shadowColor.WithAlpha(185)
	t.Panel, t.Control, t.Track = shadowColor, render.RGB(126, 62, 58), shadowColor
	t.FocusSound, t.ClickSound = soundFile("select"), soundFile("select")
}

func (s *services) titleMenu() scene.Option {
	return menu(func(c *system.Context) {
		showTitleHint(c)
		system.On(c, func(e Host) {
			id, _ := c.World().Named("continue")
			if entity.Get[ui.Widget](c.World(), id).Disabled = !e.HasSave; e.HasSave {
				ui.Focus(c, id)
			}
		})
	}, ui.Column(
		ui.Button("New game", s.newGame),
		ui.Button("Continue", s.load).Named("continue"),
		ui.Button("Quit", s.quit).ShowIf(func(c *system.Context) bool { return hostOf(c).CanQuit }),
	).Width(96).At(ui.Top).Set(func(w *ui.Widget) { w.Offset[1] = 80 }))
}

func (s *services) pauseMenu() scene.Option {
	return menu(func(c *system.Context) {
		render.OnDraw(c, overlayLayer-1, render.Screen, dim)
		system.On(c, func(e input.Pressed) {
			if e.Action == "pause" {
				c.Fail(resume(c))
			}
		})
	}, ui.Column(
		ui.Title("PAUSED"),
		ui.Column(
			ui.Button("Resume", resume),
			ui.Button("Save", s.save).ConfirmIf("Replace the save of another game?", saveIsAnotherGames),
			ui.Button("Load", s.load).ConfirmIf("Load, and lose unsaved progress?", unsaved).EnableIf(hasSave),
			ui.Button("Quit to title", quitToTitle).ConfirmIf("Quit, and lose unsaved progress?", unsaved),
		).Width(96),
		ui.Label(func(c *system.Context) string { return hint(c, controlsHint) }).Centered().Padding(0, 6),
	).Align(ui.Center).OnCancel(resume), ui.Dialog(
		ui.Label("Close, and lose unsaved progress?").Centered().Padding(0, 2),
		ui.Row(ui.Button("Yes", s.quit).Grow(1), ui.Button("No", stayOpen).Grow(1).Autofocus()),
	).OnCancel(stayOpen).ShowIf(closing))
}

func endingMenu() scene.Option {
	return menu(celebrate, ui.Button("The end", fadeToTitle).Width(96).At(ui.Bottom))
}

// menu gives a scene its widgets, a banner, and a system for whatever else the menu does.
func menu(setup func(*system.Context), roots ...ui.Element) scene.Option {
	extras := system.New("menu", func(c *system.Context) error { setup(c); return nil })
	return func(s *scene.Scene) {
		scene.Systems(extras, motion.System(), banner(), render.System())(s)
		ui.Menu(roots...)(s)
	}
}

func showTitleHint(c *system.Context) {
	b := system.State[Banner](c)
	system.On(c, func(scene.Activated) { b.Sign = titleHint })
}

// celebrate plays the ending's fanfare, and draws the score.
func celebrate(c *system.Context) {
	system.On(c, func(scene.Activated) { playSound(c, "win") })
	render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
		held, _ := entity.Value[Inventory](c.World(), playerID(c.World()))
		drawText(pen, 70, 16, gold, "THE SUN SHINES ON")
		drawText(pen, 52, 8, cream, fmt.Sprintf("You found %d of the %d gems.", held[Gem], Gems))
	})
}

func dim(pen *render.Pen) { pen.Rect(pen.Visible(), render.Paint{Fill: shadowColor.WithAlpha(185)}) }

func (s *services) quit(*system.Context) error { s.game.Stop(); return nil }

func fadeToTitle(c *system.Context) error { return fadeTo(c, title) }
