package motion_test

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func Example() {
	g := game.New(game.TickRate(4))
	ship, err := g.AddEntity(transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{3, 1}})
	err = errors.Join(err,
		g.AddScene(scene.New("sea")),
		g.AddSystem("sea", motion.System()),
		g.RegisterEntity("sea", motion.Name, ship),
		g.ActivateScene("sea"),
		g.Step(8))

	t, _ := entity.Value[transform.Transform2d](g.World(), ship)
	fmt.Println(t.Position, err)
	// Output: [6 2] <nil>
}
