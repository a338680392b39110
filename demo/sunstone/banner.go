package sunstone

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// Notice is an event that shows a line of text at the bottom of the screen, for a few seconds.
type Notice struct{ Text string }

// Sign is a component whose text is shown at the bottom of the screen while the player overlaps the entity.
type Sign struct{ Text string }

// Banner is the scene state behind the line at the bottom of the screen. A notice takes priority over a sign.
type Banner struct {
	Sign, Notice string
	Ticks        int // until the notice disappears
}

const (
	noticeTicks  = 150
	overlayLayer = 200 // over the HUD
)

var (
	cream       = render.RGB(255, 241, 204)
	gold        = render.RGB(255, 200, 70)
	shadowColor = render.RGB(36, 20, 38)
	panelColor  = render.RGBA(36, 20, 38, 205)
)

// banner times out the scene's notice, and draws the [Banner].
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
				y := ifElse[float32](isLevel(c.Scene()) && uses(c, input.DeviceTouch), 54, -82) // the touch controls and thumbs cover the bottom
				pen.Rect(render.Rect{Min: mgl32.Vec2{-160, y - 8}, Max: mgl32.Vec2{160, y + 8}}, render.Paint{Fill: panelColor})
				drawText(pen, y, 8, ifElse(b.Notice != "", gold, cream), hint(c, line))
			}
		})
		return nil
	})
}

// signs copies the text of the [Sign] that the player is touching to the [Banner].
func signs() system.System {
	return system.New("signs", func(c *system.Context) error {
		w, b := c.World(), system.State[Banner](c)
		var touching []entity.ID // reused, to avoid allocating
		system.On(c, func(system.Computation) {
			b.Sign, touching = "", collision.SpaceOf(c).Contacts(touching[:0], playerID(w))
			for _, id := range touching {
				if s, found := entity.Value[Sign](w, id); found {
					b.Sign = s.Text
				}
			}
		}, system.In(system.React))
		return nil
	})
}

// drawText draws a line with a shadow, centred y pixels above the middle of the screen. The font is sharp at multiples of 8.
func drawText(pen *render.Pen, y, size float32, colour render.Color, line string) {
	text := render.Text{Value: line, Font: "art/font.ttf", Size: optional.Of(size), Color: shadowColor}
	pen.Text(mgl32.Vec2{size / 8, y - size/8}, text)
	text.Color = colour
	pen.Text(mgl32.Vec2{0, y}, text)
}
