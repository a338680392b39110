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

func (s services) titleMenu() system.System {
	return system.New("menu", func(c *system.Context) error {
		items := []menuItem{{"New game", s.newGame}, {"Continue", s.load}}
		if runtime.GOOS != "js" { // a page has nothing to quit to
			items = append(items, menuItem{"Quit", func(*system.Context) error { s.game.Stop(); return nil }})
		}
		addMenu(c, -4, items...)
		b := system.State[Banner](c)
		system.On(c, func(scene.Activated) { b.Sign = "Up and Down choose. Enter confirms." })
		return nil
	})
}

// pausing pushes the pause menu over a level, which stands still and is still drawn.
func pausing() system.System {
	return input.OnPress("pause", func(c *system.Context) error {
		if fadingOut(c) {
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

func (s services) pauseMenu() system.System {
	resume := func(c *system.Context) error { return scene.StageOf(c).PopScene() }
	toTitle := func(c *system.Context) error {
		stage := scene.StageOf(c)
		level := stage.ActiveScenes()[0]
		return errors.Join(stage.PopScene(), stage.SwitchScene(level, title))
	}
	return system.New("menu", func(c *system.Context) error {
		render.OnDraw(c, overlayLayer-1, render.Screen, func(pen *render.Pen) {
			pen.Rect(pen.Visible(), render.Paint{Fill: shadowColor.WithAlpha(185)})
			drawText(pen, 50, 16, cream, "PAUSED")
			drawText(pen, -50, 8, cream, "Arrows run    Space jumps    X throws")
			drawText(pen, -62, 8, cream, "C drinks    R rewinds    Up opens doors")
		})
		addMenu(c, 22, menuItem{"Resume", resume}, menuItem{"Save", s.save}, menuItem{"Load", s.load}, menuItem{"Quit to title", toTitle})
		system.On(c, func(system.Computation) {
			if playerInput(c).Pressed("pause") {
				c.Fail(resume(c))
			}
		})
		return nil
	})
}

func endingMenu() system.System {
	return system.New("menu", func(c *system.Context) error {
		w := c.World()
		system.On(c, func(scene.Activated) { playSound(c, "win") })
		render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
			held, _ := entity.Value[Inventory](w, playerID(w))
			drawText(pen, 70, 16, gold, "THE SUN SHINES ON")
			drawText(pen, 52, 8, cream, fmt.Sprintf("You found %d of the %d gems.", held[Gem], Gems))
		})
		addMenu(c, -76, menuItem{"The end", func(c *system.Context) error { return fadeTo(c, title) }})
		return nil
	})
}
