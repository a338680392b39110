package light_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/light"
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

func Example() {
	g := game.New(game.Scenes(scene.New("tomb", scene.Systems(collision.System(), light.System(), render.System()))))
	_, err := g.Spawn("tomb", light.Ambient{Color: render.RGB(30, 30, 60)})
	check(err)
	hero, err := g.Spawn("tomb", transform.Transform2d{}, light.Light{Radius: 90, Color: render.RGB(255, 200, 140), Shadows: true})
	check(err)

	beam := light.Light{Radius: 240, Cone: optional.Of(0.6), Shadows: true}
	_, err = g.Spawn("tomb", transform.Transform2d{Rotation: transform.Degrees(90)}, entity.ChildOf(hero), beam)
	check(err)

	render.DisplayOf(g.World()).Clear = render.RGB(255, 255, 255)
	check(g.Step(1))
	picture, err := raster.Screenshot(g)
	check(err)
	fmt.Println(picture.RGBAAt(320, 182), picture.RGBAAt(10, 10))
	// Output: {255 230 200 255} {30 30 60 255}
}
