package render_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// printPixel prints the colour of a pixel of a game's screen, which is 640 by 360.
func printPixel(g *game.Game, x, y int) {
	picture, err := raster.Screenshot(g)
	check(err)
	fmt.Println(picture.RGBAAt(x, y))
}

func square(g *game.Game, x float32, c render.Color) entity.ID {
	id, err := g.Spawn("yard", transform.Transform2d{Position: mgl32.Vec2{x, 0}}, render.Sprite{Size: optional.XY(16, 16), Tint: c})
	check(err)
	return id
}

func ExampleFlash() {
	g := yard()
	w, enemy := g.World(), square(g, 0, render.RGB(200, 0, 0))
	check(entity.Set(w, enemy, render.Flash{Seconds: 0.15}))
	printPixel(g, 320, 180)
	check(g.Step(9))
	printPixel(g, 320, 180)
	// Output:
	// {255 255 255 255}
	// {200 0 0 255}
}

func ExampleBlend() {
	g := yard()
	w := g.World()
	statue, fireball := square(g, 0, render.RGB(0, 100, 0)), square(g, 0, render.RGB(100, 0, 0))
	check(entity.Set(w, fireball, render.BlendAdd))
	check(entity.Set(w, statue, render.Saturation(0)))
	printPixel(g, 320, 180)
	// Output: {172 72 72 255}
}

func plainPNG(width, height int) *fstest.MapFile {
	return pngFile(width, height, func(int, int) color.NRGBA { return color.NRGBA{B: 200, A: 255} })
}

func ExampleNineSlice() {
	g := yard()
	var here transform.Transform2d
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"panel.png": plainPNG(16, 16), "water.png": plainPNG(64, 64)}
	_, err := g.Spawn("yard", here, render.Sprite{Image: "panel.png", Size: optional.XY(200, 80)}, render.NineSlice{Left: 6, Right: 6, Top: 6, Bottom: 6})
	check(err)
	_, err = g.Spawn("yard", here, render.Sprite{Image: "water.png", Size: optional.XY(2000, 64)}, render.Tiling{})
	check(err)
	printPixel(g, 221, 141)
	printPixel(g, 0, 180)
	// Output:
	// {0 0 200 255}
	// {0 0 200 255}
}

func ExampleShader() {
	g := yard()
	w, ghost := g.World(), square(g, 0, render.RGB(200, 0, 0))
	check(entity.Set(w, ghost, render.Shader{File: "wave.kage"}))
	entity.Get[render.Shader](w, ghost).Set("Strength", 3)

	display := render.DisplayOf(w)
	display.Assets = fstest.MapFS{"wave.kage": {Data: []byte("package main")}}
	list, err := display.Draw(g, 0)
	check(err)
	fmt.Println(list.Batches[0].Shader.File, list.Batches[0].Shader.Uniforms)
	// Output: wave.kage map[Strength:[3]]
}

func ExampleViewport() {
	g := yard()
	one, two := square(g, -5000, render.RGB(200, 0, 0)), square(g, 5000, render.RGB(0, 0, 200))
	half := optional.XY(0.5, 1)
	left, err := g.Spawn("yard", transform.Transform2d{}, render.Camera2d{Follow: one}, render.Viewport{Size: half})
	check(err)
	_, err = g.Spawn("yard", transform.Transform2d{}, render.Camera2d{Follow: two}, render.Viewport{At: mgl32.Vec2{0.5, 0}, Size: half})
	check(err)

	check(g.Step(1))
	printPixel(g, 160, 180)
	printPixel(g, 480, 180)
	fmt.Println(render.ViewOf(g.World(), left, image.Pt(640, 360)).ToWorld(mgl32.Vec2{170, 180}))
	// Output:
	// {200 0 0 255}
	// {0 0 200 255}
	// [-4990 0]
}

func ExampleViewport_minimap() {
	g := yard()
	hero := square(g, 0, render.RGB(200, 0, 0))
	const world, icons = 1, 2
	_, err := g.Spawn("yard", transform.Transform2d{}, render.Camera2d{Follow: hero}, render.Viewport{Sees: optional.OfBits(world)})
	check(err)
	_, err = g.Spawn("yard", transform.Transform2d{}, render.Camera2d{Follow: hero, Zoom: optional.Of(0.1), Priority: 1}, render.Viewport{
		At: mgl32.Vec2{0.75, 0}, Size: optional.XY(0.25, 0.25), Clear: render.RGB(0, 0, 0), Unlit: true,
	})
	check(err)
	_, err = g.Spawn("yard", transform.Transform2d{}, entity.ChildOf(hero), render.Shape{Radius: 40}, render.ViewLayers(icons))
	check(err)

	check(g.Step(1))
	printPixel(g, 320, 180)
	printPixel(g, 560, 45)
	// Output:
	// {200 0 0 255}
	// {255 255 255 255}
}

func ExampleViewport_texture() {
	g := yard()
	square(g, 900, render.RGB(200, 0, 0))
	hall, desk := transform.Transform2d{Position: mgl32.Vec2{900, 0}}, transform.Transform2d{}
	_, err := g.Spawn("yard", hall, render.Camera2d{}, render.Viewport{Texture: "monitor", Width: 96, Height: 64})
	check(err)
	_, err = g.Spawn("yard", desk, render.Sprite{Image: "monitor"})
	check(err)

	printPixel(g, 320, 180)
	// Output: {200 0 0 255}
}

func ExampleShake() {
	g := yard()
	w := g.World()
	camera, err := g.Spawn("yard", transform.Transform2d{}, render.Camera2d{})
	check(err)
	check(entity.Set(w, camera, render.Shake{Strength: 6, Seconds: 0.3}))

	for range 2 {
		_, err = raster.Screenshot(g)
		fmt.Println("the view has moved:", render.DisplayOf(w).View("yard").Centre != mgl32.Vec2{})
		check(err)
		check(g.Step(18))
	}
	// Output:
	// the view has moved: true
	// the view has moved: false
}

func ExampleAddDrawable() {
	type Bar struct{ Width, Share float32 }
	bars := system.New("bars", func(c *system.Context) error {
		render.AddDrawable(c, render.Drawable[Bar]{
			Reach: func(b *Bar) (float32, error) { return b.Width, nil },
			Draw: func(pen *render.Pen, _ *render.Placement, b *Bar) {
				pen.Rect(render.Rect{Max: mgl32.Vec2{b.Width * b.Share, 3}}, render.Paint{Fill: render.RGB(0, 200, 0)})
			},
		})
		return nil
	})

	g := yard()
	check(g.AddSystem("yard", bars))
	_, err := g.Spawn("yard", transform.Transform2d{}, Bar{Width: 40, Share: 0.5})
	check(err)
	printPixel(g, 339, 178)
	printPixel(g, 340, 178)
	// Output:
	// {0 200 0 255}
	// {0 0 0 0}
}
