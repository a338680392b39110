package propagate_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/transform"
)

// A game propagates transforms with no scene, system or registration.
func Example() {
	g := game.New()
	ship, err := g.AddEntity(transform.Transform2d{Position: mgl32.Vec2{100, 0}, Scale: transform.Scaled(2, 2)})
	if err != nil {
		log.Fatal(err)
	}
	gun, err := g.AddEntity(transform.Transform2d{Position: mgl32.Vec2{10, 5}}, entity.ChildOf(ship))
	if err != nil {
		log.Fatal(err)
	}
	if err := g.Step(1); err != nil {
		log.Fatal(err)
	}

	global, _ := entity.Value[transform.GlobalTransform](g.World(), gun)
	fmt.Println(global.Position2d())
	// Output: [120 10]
}
