package light

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/half"
	"github.com/diorama/diorama/system/render"
)

// Name is the name of the system.
const Name = "light"

// System returns the light system, which draws the lights registered with it. It may be added to any number of scenes.
// In a local half it also draws the simulated scene's lights, and that scene's colliders cast the shadows.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	c.RefusePhase()
	p := newPainter(c)
	render.AddDrawable(c, render.Drawable[Light]{
		Reach: func(l *Light) (float32, error) { return l.Radius, l.Validate() },
		Draw:  p.draw,
	})
	system.On(c, func(system.Render) { p.beginFrame() }, system.In(system.Input))
	setUpAmbient(c)
	if half.PresentsForSimulation(c, Name) {
		setUpAmbient(c.Simulation())
	}
	return nil
}

// setUpAmbient has a scene's ambient lights drawn, and the scene darkened if it has any light.
func setUpAmbient(c *system.Context) {
	lights := system.NewCache[struct{ _ []Light }](c)
	ambients := system.NewCache[struct {
		ID      []entity.ID
		Ambient []Ambient `cache:"read"`
	}](c)
	// Asking for the light map darkens a view, even if the scene has no ambient and no light is in sight.
	drawAmbient := func(pen *render.Pen) {
		if !pen.SetSurface(render.LightMap) {
			return
		}
		pen.SetBlend(render.BlendAdd)
		for b := range ambients.Batches() {
			for i, id := range b.ID {
				pen.Opacity = opacityOf(c.World(), id)
				pen.Fill(b.Ambient[i].Color)
			}
		}
	}
	render.OnDraw(c, 0, render.World, drawAmbient, system.If(func() bool { return lights.Len()+ambients.Len() > 0 }))
}

// opacityOf returns what the Opacity and Visibility of an entity and its ancestors come to.
func opacityOf(w *entity.World, id entity.ID) float32 {
	alpha := float32(1)
	for ; id != 0; id = w.Parent(id) {
		if visibility, _ := entity.Value[render.Visibility](w, id); visibility.Hidden {
			return 0
		}
		opacity, _ := entity.Value[render.Opacity](w, id)
		alpha *= min(max(opacity.Alpha(), 0), 1)
	}
	return alpha
}
