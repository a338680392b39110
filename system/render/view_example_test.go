package render_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// The camera keeps a distant crate in the middle of the screen, at four times its size.
func ExampleCamera2d() {
	g := yard()
	crate, err := g.Spawn("yard", transform.Transform2d{Position: mgl32.Vec2{500, 0}},
		render.Sprite{Size: optional.XY(16, 16), Tint: render.RGB(255, 0, 0)})
	check(err)
	_, err = g.Spawn("yard", transform.Transform2d{}, render.Camera2d{Follow: crate, Zoom: optional.Of(4)})
	check(err)
	check(g.Step(1))

	picture, err := raster.Screenshot(g)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.RGBAAt(320+31, 180), picture.RGBAAt(320+32, 180))
	// Output: {255 0 0 255} {0 0 0 0}
}

// Halfway through a fade of one second, the scenes are switched.
func ExampleFadeTo() {
	g := game.New()
	leave := func(c *system.Context) error { return render.FadeTo(c, "tomb", 1, render.Color{}) }
	eventbus.Subscribe(g.EventBus(), func(e scene.Activated) { fmt.Println("tick", g.Engine().Tick(), e.Scene) })
	check(g.Apply(game.Scenes(
		scene.New("desert", scene.Systems(render.System()), scene.Populate(leave)),
		scene.New("tomb", scene.Systems(render.System())))))
	check(g.Step(60))
	// Output:
	// tick 0 desert
	// tick 30 tomb
}
