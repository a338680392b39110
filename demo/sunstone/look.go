package sunstone

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
)

var (
	dust = particles.Emitter{
		Burst: 14, Life: particles.Between(0.2, 0.45), Box: mgl32.Vec2{8, 2},
		Speed: particles.Between(25, 70), Direction: math.Pi / 2, Spread: optional.Of(3), Drag: 5,
		Sizes: []float32{3, 4, 1}, Variation: 0.5, Colors: []render.Color{render.RGB(255, 240, 210), render.RGBA(230, 200, 160, 120)},
	}
	sparks = particles.Emitter{
		Burst: 12, Life: particles.Between(0.15, 0.4), Speed: particles.Between(50, 130), Gravity: mgl32.Vec2{0, -300},
		Sizes: []float32{2, 1}, Colors: []render.Color{render.RGB(255, 255, 200), render.RGB(255, 150, 40)},
	}
	embers = particles.Emitter{
		Rate: 5, Life: particles.Between(0.8, 1.6), Box: mgl32.Vec2{3, 2}, Speed: particles.Between(12, 22), Direction: math.Pi / 2, Spread: optional.Of(0.7),
		Sizes: []float32{1}, Colors: []render.Color{render.RGB(255, 230, 140), render.RGB(255, 140, 40), render.RGBA(200, 60, 20, 0)},
	}

	darkness = light.Ambient{Color: render.RGB(52, 46, 84)}
	lantern  = light.Light{Radius: 56, Color: render.RGB(150, 140, 130)}
	// glows has the light of each class of object in a map.
	glows = map[string]light.Light{
		"Torch":    {Radius: 104, Color: render.RGB(255, 206, 140), Intensity: optional.Of(1.2), Shadows: true, Mask: collision.Only(ground)},
		"Sunstone": {Radius: 120, Color: render.RGB(255, 230, 160), Intensity: optional.Of(1.5), Shadows: true, Mask: collision.Only(ground)},
		"Gem":      {Radius: 18, Color: render.RGB(120, 200, 220)},
	}
)

// dustLayer is over the characters.
const dustLayer = 14

// hits makes an enemy that is hurt flash and throw sparks, and shakes the camera when the player is.
func hits() system.System {
	return system.New("hits", func(c *system.Context) error {
		w := c.World()
		system.On(c, func(e Hurt) {
			particles.Play(c, particles.Burst{Emitter: sparks, At: worldPosition(w, e.Entity).Add(mgl32.Vec2{0, 8}), Layer: dustLayer, Unlit: true})
		})
		system.OnEntity(c, func(e Hurt, _ enemy) { c.Fail(entity.Set(w, e.Entity, render.Flash{Seconds: 0.2})) })
		system.OnEntity(c, func(Hurt, *Player) {
			camera, _ := w.Named(c.Scene() + " camera")
			c.Fail(entity.Set(w, camera, render.Shake{Strength: 3, Seconds: 0.25}))
		})
		return nil
	})
}

// torchlight darkens its scene, and lights the torches, the treasure and the player. It gives them
// their lights as they enter the scene, and not in their prefabs, so that a game which was saved without lights gets them too.
func torchlight() system.System {
	return system.New("torchlight", func(c *system.Context) error {
		w := c.World()
		system.NewCache[struct{ _ []render.Camera2d }](c).OnEnter(func(id entity.ID) { c.Fail(entity.Set(w, id, darkness)) })
		system.NewCache[struct{ _ []Player }](c).OnEnter(func(id entity.ID) { c.Fail(entity.Set(w, id, lantern)) })
		system.NewCache[struct{ _ []tiled.Object }](c).OnEnter(func(id entity.ID) {
			object, _ := entity.Value[tiled.Object](w, id)
			if glow, shines := glows[object.Class]; shines {
				c.Fail(entity.Set(w, id, glow))
			}
			if object.Class == "Torch" {
				c.Fail(entity.Set(w, id, embers))
			}
		})
		return nil
	})
}
