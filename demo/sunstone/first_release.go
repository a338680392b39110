package sunstone

import (
	"errors"
	"io/fs"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

// BuildPlain builds the first release of Sunstone, which had no widgets, touch controls, lights, particles or flashes.
// The recordings that players made with that release need it, since a recording is checked against a hash of the
// whole game. So the systems' names and order, and the state of this file's menus, must not change. Saves need only [Build].
func BuildPlain(g *game.Game, assets fs.FS, slot save.Slot) error {
	s := &services{game: g, slot: slot, plain: true}
	if err := s.addLevels(assets); err != nil {
		return err
	}
	return errors.Join(
		s.addMenuScene(assets, title, scene.Systems(s.plainTitle(), motion.System(), banner(), render.System())),
		s.addMenuScene(assets, ending, scene.Systems(plainEnding(), motion.System(), banner(), render.System())),
		g.AddScene(scene.New(pause, scene.Systems(s.plainPause(), banner(), render.System()))),
		g.ActivateScene(title))
}

// Menu is the scene state of a menu in the first release. Saves of versions 0 and 1 hold it.
type Menu struct{ Chosen int }

type menuItem struct {
	label string
	do    func(*system.Context) error
}

// addMenu subscribes a system to drive and draw a menu, whose first row is top pixels above the middle of the screen.
func addMenu(c *system.Context, top float32, items ...menuItem) {
	const rowHeight = 12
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

func (s *services) plainTitle() system.System {
	return system.New("menu", func(c *system.Context) error {
		items := []menuItem{{"New game", s.newGame}, {"Continue", s.load}, {"Quit", s.quit}}
		addMenu(c, -4, items[:ifElse(runtime.GOOS == "js", 2, 3)]...)
		showTitleHint(c)
		return nil
	})
}

func (s *services) plainPause() system.System {
	return system.New("menu", func(c *system.Context) error {
		render.OnDraw(c, overlayLayer-1, render.Screen, func(pen *render.Pen) {
			dim(pen)
			drawText(pen, 50, 16, cream, "PAUSED")
			drawText(pen, -50, 8, cream, "Arrows run    Space jumps    X throws")
			drawText(pen, -62, 8, cream, "C drinks    R rewinds    Up opens doors")
		})
		addMenu(c, 22, menuItem{"Resume", popPause}, menuItem{"Save", s.save}, menuItem{"Load", s.load}, menuItem{"Quit to title", quitToTitle})
		system.On(c, func(system.Computation) {
			if playerInput(c).Pressed("pause") {
				c.Fail(popPause(c))
			}
		})
		return nil
	})
}

func plainEnding() system.System {
	return system.New("menu", func(c *system.Context) error {
		celebrate(c)
		addMenu(c, -76, menuItem{"The end", fadeToTitle})
		return nil
	})
}
