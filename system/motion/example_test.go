package motion_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func Example() {
	g := game.New(game.TickRate(4), game.Scenes(scene.New("sea", scene.Systems(motion.System()),
		scene.Entity(entity.Name("ship"), transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 1}}))))
	err := g.Step(8)

	ship, _ := g.World().Named("ship")
	t, _ := entity.Value[transform.Transform2d](g.World(), ship)
	fmt.Println(t.Position, err)
	// Output: [6 2] <nil>
}
