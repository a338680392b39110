package sunstone

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

func (k kit) titleMenu() system.System {
	return system.New("menu", func(c *system.Context) error {
		choices := []choice{{"New game", k.newGame}, {"Continue", k.load}}
		if runtime.GOOS != "js" { // a page has nothing to quit to
			choices = append(choices, choice{"Quit", func(*system.Context) error { k.game.Stop(); return nil }})
		}
		addMenu(c, -4, choices...)
		b := system.State[Banner](c)
		system.On(c, func(scene.Activated) { b.Sign = "Up and Down choose. Enter confirms." })
		return nil
	})
}

// pausing pushes the pause menu over a level, which stands still and is still drawn.
func pausing() system.System {
	return input.OnPress("pause", func(c *system.Context) error {
		if leaving(c) {
			return nil
		}
		return scene.StageOf(c).PushScene(pause)
	})
}

// paused reports whether a system's scene is under the pause menu.
func paused(c *system.Context) bool {
	is, _ := scene.StageOf(c).IsPaused(c.Scene())
	return is
}

func (k kit) pauseMenu() system.System {
	resume := func(c *system.Context) error { return scene.StageOf(c).PopScene() }
	toTitle := func(c *system.Context) error {
		stage := scene.StageOf(c)
		level := stage.ActiveScenes()[0]
		return errors.Join(stage.PopScene(), stage.SwitchScene(level, title))
	}
	return system.New("menu", func(c *system.Context) error {
		render.OnDraw(c, overlayLayer-1, render.Screen, func(pen *render.Pen) {
			pen.Rect(pen.Visible(), render.Paint{Fill: ink.WithAlpha(185)})
			write(pen, 50, 16, cream, "PAUSED")
			write(pen, -50, 8, cream, "Arrows run    Space jumps    X throws")
			write(pen, -62, 8, cream, "C drinks    R rewinds    Up opens doors")
		})
		addMenu(c, 22, choice{"Resume", resume}, choice{"Save", k.save}, choice{"Load", k.load}, choice{"Quit to title", toTitle})
		system.On(c, func(system.Computation) {
			if hands(c).Pressed("pause") {
				c.Fail(resume(c))
			}
		})
		return nil
	})
}

func endingMenu() system.System {
	return system.New("menu", func(c *system.Context) error {
		w := c.World()
		system.On(c, func(scene.Activated) { play(c, "win") })
		render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
			held, _ := entity.Value[Inventory](w, thePlayer(w))
			write(pen, 70, 16, gold, "THE SUN SHINES ON")
			write(pen, 52, 8, cream, fmt.Sprintf("You found %d of the %d gems.", held[Gem], Gems))
		})
		addMenu(c, -76, choice{"The end", func(c *system.Context) error { return fadeTo(c, title) }})
		return nil
	})
}
