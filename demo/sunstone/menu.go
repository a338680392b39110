package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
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
