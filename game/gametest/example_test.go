package gametest_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func ExampleScene() {
	setup := gametest.Scene("space",
		gametest.System(motion.System()),
		gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 0}}),
		gametest.Child("ship", "gun", transform.Transform2d{Position: mgl32.Vec2{1, 0}}))

	g := gametest.New() // Run does this and the next line for a Case
	err := setup(g)

	gun, _ := g.World().Named("gun")
	fmt.Println(g.ActiveScenes(), g.World().Name(g.World().Parent(gun)), err)
	// Output: [space] ship <nil>
}
