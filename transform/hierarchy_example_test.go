package transform_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/transform"
)

// A crate that is loaded on a ship stays where it was, and from then on goes with the ship.
func ExampleReparent() {
	w := game.New(
		game.Entity(nil, entity.Name("ship"), transform.Transform2d{Position: mgl32.Vec2{100, 0}}),
		game.Entity(nil, entity.Name("crate"), transform.Transform2d{Position: mgl32.Vec2{110, 5}})).World()
	ship, _ := w.Named("ship")
	crate, _ := w.Named("crate")
	if err := transform.Reparent(w, crate, ship); err != nil {
		log.Fatal(err)
	}
	report := func() {
		local, _ := entity.Value[transform.Transform2d](w, crate)
		global, _ := transform.Global(w, crate)
		fmt.Println("on the ship", local.Position, "in the world", global.Position2d())
	}

	report()
	entity.Get[transform.Transform2d](w, ship).Translate(mgl32.Vec2{50, 0})
	report()
	// Output:
	// on the ship [10 5] in the world [110 5]
	// on the ship [10 5] in the world [160 5]
}
