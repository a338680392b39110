package render_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func yard() *game.Game {
	return game.New(game.Scenes(scene.New("yard", scene.Systems(render.System()))))
}

func ExampleAnimation() {
	g := yard()
	hero, err := g.Spawn("yard", factories.SpriteSheet2dBundle{
		Sprite: render.Sprite{Image: "hero.png"},
		Sheet:  render.SpriteSheet{Grid: render.Grid{Width: 16, Height: 24}},
		Animation: render.Animation{Clips: []render.Clip{
			{Name: "walk", Frames: []int{0, 1, 2, 1}},
			{Name: "fall", Frames: []int{3, 4, 5}, FPS: optional.Of(6), Once: true},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	entity.Get[render.Animation](g.World(), hero).Play("fall")

	eventbus.Subscribe(g.EventBus(), func(e render.AnimationFinished) { fmt.Println(e.Clip, "ends on tick", g.Engine().Tick()) })
	if err := g.Step(60); err != nil {
		log.Fatal(err)
	}
	// Output: fall ends on tick 31
}

func ExampleTilemap() {
	g := yard()
	ground := render.Tilemap{
		CellSize: mgl32.Vec2{16, 16},
		Tilesets: []render.Tileset{{Image: "tiles.png", Tiles: []render.Tile{{ID: 1, Solid: true}}}},
	}
	ground.SetRows(0, 0, 3, []render.Cell{
		1, 0, 1,
		2, 2, 2 | render.FlipX,
	})
	ground.Set(-1, 1, 2)
	id, err := g.Spawn("yard", transform.Transform2d{}, ground)
	if err != nil {
		log.Fatal(err)
	}

	tiles := entity.Get[render.Tilemap](g.World(), id)
	x, y := tiles.CellAt(mgl32.Vec2{-1, -20})
	_, tile := tiles.Lookup(tiles.At(x, y))
	fmt.Println(x, y, tile.Solid)
	// Output: -1 1 true
}

func ExampleOnDraw() {
	g := yard()
	err := g.AddSystem("yard", system.New("compass", func(c *system.Context) error {
		render.OnDraw(c, 100, render.Screen, func(pen *render.Pen) {
			arrow := []mgl32.Vec2{{0, 10}, {-8, -10}, {8, -10}}
			pen.Triangles(arrow, render.RGB(0, 255, 0))
		})
		return nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	list, err := render.DisplayOf(g.World()).Draw(g, 0)
	if err != nil {
		log.Fatal(err)
	}
	tip := list.Batches[0].Triangles[0]
	fmt.Println(tip.X, tip.Y)
	// Output: 320 170
}
