package particles_test

import (
	"fmt"
	"log"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func printCount(g *game.Game) {
	list, err := render.DisplayOf(g.World()).Draw(g, 0)
	check(err)
	fmt.Println(len(list.Batches[0].Quads), "particles")
}

func Example() {
	g := game.New(game.Scenes(scene.New("camp", scene.Systems(particles.System(), render.System()))))
	_, err := g.Spawn("camp", transform.Transform2d{}, render.BlendAdd, particles.Emitter{
		Rate: 80, Life: particles.Between(0.4, 0.8), Box: mgl32.Vec2{12, 2},
		Speed: particles.Between(30, 60), Direction: math.Pi / 2, Spread: optional.Of(0.5),
		Round: true, Sizes: []float32{10, 2}, Colors: []render.Color{render.RGB(255, 140, 20), render.RGBA(200, 20, 0, 0)},
	})
	check(err)

	check(g.Step(16))
	printCount(g)
	// Output: 20 particles
}

func ExamplePlay() {
	type Hit struct{ At mgl32.Vec2 }
	effects := system.New("effects", func(c *system.Context) error {
		sparks := particles.Emitter{Burst: 12, Life: particles.Between(0.2, 0.5), Speed: particles.Between(60, 160), Gravity: mgl32.Vec2{0, -300}}
		system.On(c, func(e Hit) {
			particles.Play(c, particles.Burst{Emitter: sparks, At: e.At, Layer: 5, Blend: render.BlendAdd})
		})
		system.On(c, func(system.Computation) { system.Emit(c, Hit{}) })
		return nil
	})
	g := game.New(game.Scenes(scene.New("camp", scene.Systems(effects, particles.System(), render.System()))))
	check(g.Step(2))
	printCount(g)
	// Output: 24 particles
}
