package render_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/sheettest"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func ExampleSheetFile() {
	g := yard()
	render.DisplayOf(g.World()).Assets = sheettest.Hero() // hero.json has the tags idle, run and die

	hero, err := g.Spawn("yard", factories.SpriteSheet2dBundle{Sprite: render.Sprite{Image: "hero.json"}})
	if err != nil {
		log.Fatal(err)
	}
	entity.Get[render.Animation](g.World(), hero).Play("run")

	err = g.Step(7)
	fmt.Println(entity.Get[render.SpriteSheet](g.World(), hero).Frame, err)
	// Output: 3 <nil>
}

func ExampleSheetFile_once() {
	g := yard()
	render.DisplayOf(g.World()).Assets = sheettest.Hero()

	dash := render.Animation{Playing: "run", Clips: []render.Clip{{Name: "run", Once: true}}}
	eventbus.Subscribe(g.EventBus(), func(e render.AnimationFinished) {
		entity.Get[render.Animation](g.World(), e.Entity).Play("idle")
	})

	hero, err := g.Spawn("yard", factories.SpriteSheet2dBundle{Sprite: render.Sprite{Image: "hero.json"}, Animation: dash})
	fmt.Println(err, g.Step(13), entity.Get[render.Animation](g.World(), hero).Playing)
	// Output: <nil> <nil> idle
}

func ExampleSheetFile_frame() {
	g := yard()
	render.DisplayOf(g.World()).Assets = packedFiles()

	_, err := g.Spawn("yard", factories.Sprite2dBundle{Sprite: render.Sprite{Image: "atlas.json#standing"}})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := raster.Screenshot(g)
	fmt.Println(picture.RGBAAt(315, 175), err)
	// Output: {0 0 64 255} <nil>
}

func ExampleLoadSheetFile() {
	g := yard()
	render.DisplayOf(g.World()).Assets = sheettest.Hero()

	file, err := render.LoadSheetFile(g.World(), "hero.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Clips(), len(file.Frames()))
	// Output: [idle run die] 6
}
