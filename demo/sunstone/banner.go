package sunstone

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// Notice asks for a line at the foot of the screen, for a few seconds.
type Notice struct{ Text string }

// Sign has a line shown there for as long as the player stands in its area.
type Sign struct{ Text string }

// Banner is a scene's line. A notice covers a sign.
type Banner struct {
	Sign, Notice string
	Ticks        int // that the notice has left
}

const (
	noticeTicks  = 150
	overlayLayer = 200 // over the HUD
)

var (
	cream = render.RGB(255, 241, 204)
	gold  = render.RGB(255, 200, 70)
	ink   = render.RGB(36, 20, 38)
	shade = render.RGBA(36, 20, 38, 205)
)

func banner() system.System {
	return system.New("banner", func(c *system.Context) error {
		b := system.State[Banner](c)
		system.On(c, func(e Notice) { b.Notice, b.Ticks = e.Text, noticeTicks })
		system.On(c, func(scene.Activated) { b.Notice = "" })
		system.On(c, func(system.Computation) {
			if b.Ticks = max(b.Ticks-1, 0); b.Ticks == 0 {
				b.Notice = ""
			}
		})
		render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
			if line := cmp.Or(b.Notice, b.Sign); line != "" && !paused(c) {
				pen.Rect(render.Rect{Min: mgl32.Vec2{-160, -90}, Max: mgl32.Vec2{160, -74}}, render.Paint{Fill: shade})
				write(pen, -82, 8, pick(b.Notice != "", gold, cream), line)
			}
		})
		return nil
	})
}

func signs() system.System {
	return system.New("signs", func(c *system.Context) error {
		w, b := c.World(), system.State[Banner](c)
		var touching []entity.ID // only to spare allocations
		system.On(c, func(system.Computation) {
			b.Sign, touching = "", collision.SpaceOf(c).Contacts(touching[:0], thePlayer(w))
			for _, id := range touching {
				if s, found := entity.Value[Sign](w, id); found {
					b.Sign = s.Text
				}
			}
		}, system.In(system.React))
		return nil
	})
}

// write draws a line with a shadow, centred at a height above the middle of the screen. The font is sharp at multiples of 8.
func write(pen *render.Pen, y, size float32, colour render.Color, line string) {
	text := render.Text{Value: line, Font: "art/font.ttf", Size: optional.Of(size), Color: ink}
	pen.Text(mgl32.Vec2{size / 8, y - size/8}, text)
	text.Color = colour
	pen.Text(mgl32.Vec2{0, y}, text)
}
