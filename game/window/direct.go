package window

import (
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// OnDraw is [render.OnDraw] for drawing with Ebitengine itself, or with any library made for it. In each frame of a window,
// f draws on the screen over the scene's entities of one layer. Other back ends do not call it. It must not change the simulation.
//
// The image has the window's own pixels, and is cut to the camera's [render.Viewport] if that has one. The matrix takes the
// space's units, with Y up, to those pixels, so an image whose Y points down needs a Scale(1, -1) before it.
func OnDraw(c *system.Context, layer transform.DrawLayer, space render.Space, f func(screen *ebiten.Image, toScreen ebiten.GeoM), opts ...system.Option) {
	if f == nil {
		render.OnDraw(c, layer, space, nil) // which fails the game, and says why
		return
	}
	direct := func(target draw.Image, m render.Affine) {
		if screen, ok := target.(*ebiten.Image); ok {
			f(screen, geoM(m))
		}
	}
	render.OnDraw(c, layer, space, func(pen *render.Pen) { pen.Direct(direct) }, opts...)
}

func geoM(m render.Affine) (g ebiten.GeoM) {
	for i, v := range [...]float32{m.AX, m.BX, m.X, m.AY, m.BY, m.Y} {
		g.SetElement(i/3, i%3, float64(v))
	}
	return g
}
