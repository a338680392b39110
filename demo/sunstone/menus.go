package sunstone

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// Menu is the state of a scene's menu.
type Menu struct{ Chosen int }

type menuItem struct {
	label string
	do    func(*system.Context) error
}

const rowHeight = 12

// addMenu subscribes a system to drive and draw a menu, whose first row is top pixels above the middle of the screen.
func addMenu(c *system.Context, top float32, items ...menuItem) {
	m := system.State[Menu](c)
	system.On(c, func(e scene.Activated) {
		if e.Scene == c.Scene() {
			m.Chosen = 0
		}
	})
	system.On(c, func(system.Computation) {
		switch in := playerInput(c); {
		case fadingOut(c) || in.Pressed("pause"):
			return
		case in.Pressed("confirm"):
			c.Fail(items[m.Chosen].do(c))
		case in.Pressed("down"):
			m.Chosen = (m.Chosen + 1) % len(items)
		case in.Pressed("up"):
			m.Chosen = (m.Chosen + len(items) - 1) % len(items)
		default:
			return
		}
		playSound(c, "select")
	})
	render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
		foot := top - float32(len(items)*rowHeight)
		pen.Rect(render.Rect{Min: mgl32.Vec2{-48, foot + 2}, Max: mgl32.Vec2{48, top + 10}}, render.Paint{Fill: panelColor})
		for i, item := range items {
			drawText(pen, top-float32(i*rowHeight), 8, ifElse(i == m.Chosen, gold, cream), ifElse(i == m.Chosen, "> "+item.label+" <", item.label))
		}
	})
}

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
