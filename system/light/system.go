package light

import (
	"math"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "light"

// System returns the light system, which draws the lights registered with it. It may be added to any number of scenes.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	c.RefusePhase()
	p := newPainter(c)
	render.AddDrawable(c, render.Drawable[Light]{
		Reach: func(l *Light) (float32, error) { return l.Radius, l.Validate() },
		Draw:  p.draw,
	})

	lights := system.NewCache[struct{ _ []Light }](c)
	ambients := system.NewCache[struct {
		Ambient []Ambient `cache:"read"`
	}](c)
	// This runs before the first light of each view. It darkens the view even if no light is in it.
	beginView := func(pen *render.Pen) {
		p.beginView(pen)
		if !pen.SetSurface(render.LightMap) {
			return
		}
		pen.SetBlend(render.BlendAdd)
		for b := range ambients.Batches() {
			for _, a := range b.Ambient {
				pen.Fill(a.Color)
			}
		}
	}
	system.On(c, func(system.Render) { p.begun = 0 }, system.In(system.Input))
	render.OnDraw(c, transform.DrawLayer(math.Inf(-1)), render.World, beginView, system.If(func() bool { return lights.Len()+ambients.Len() > 0 }))
	return nil
}
