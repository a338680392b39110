package mirror_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/jakecoffman/cp/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/mirror"
	"github.com/diorama/diorama/transform"
)

// Crate is the component that describes a rigid body.
type Crate struct{ Side, Mass float64 }

func place(body *cp.Body, t transform.Transform2d) {
	body.SetPosition(cp.Vector{X: float64(t.Position.X()), Y: float64(t.Position.Y())})
	body.SetAngle(float64(t.Rotation.Radians()))
}

func physics(c *system.Context) error {
	space := cp.NewSpace()
	space.SetGravity(cp.Vector{Y: -100})
	space.AddShape(cp.NewSegment(space.StaticBody, cp.Vector{X: -100}, cp.Vector{X: 100}, 0)).SetFriction(1)

	mirror.New(c, mirror.Bridge[Crate, transform.Transform2d, *cp.Shape]{
		Create: func(_ entity.ID, crate Crate, t transform.Transform2d) (*cp.Shape, error) {
			body := space.AddBody(cp.NewBody(crate.Mass, cp.MomentForBox(crate.Mass, crate.Side, crate.Side)))
			place(body, t)
			shape := space.AddShape(cp.NewBox(body, crate.Side, crate.Side, 0))
			shape.SetFriction(1)
			return shape, nil
		},
		Destroy: func(shape *cp.Shape) {
			space.RemoveShape(shape)
			space.RemoveBody(shape.Body())
		},
		Push: func(shape *cp.Shape, t transform.Transform2d) { place(shape.Body(), t) },
		Step: func(delta float32) { space.Step(float64(delta)) },
		Pull: func(shape *cp.Shape, t transform.Transform2d) transform.Transform2d {
			at := shape.Body().Position()
			t.Position, t.Rotation = mgl32.Vec2{float32(at.X), float32(at.Y)}, transform.Radians(float32(shape.Body().Angle()))
			return t
		},
	})
	return nil
}

// Crates of side 10 fall and stack as rigid bodies of github.com/jakecoffman/cp,
// while the game sees and moves only their transforms.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	g := game.New(game.Scenes(scene.New("dock", scene.Systems(system.New("physics", physics)))))
	var crates [3]entity.ID
	for i := range crates {
		var err error
		crates[i], err = g.Spawn("dock", Crate{Side: 10, Mass: 1}, transform.Transform2d{Position: mgl32.Vec2{20, float32(10 + 15*i)}})
		check(err)
	}
	settle := func(what string) {
		check(g.Step(300))
		fmt.Print(what, ":")
		for _, id := range crates {
			if t, ok := entity.Value[transform.Transform2d](g.World(), id); ok {
				fmt.Printf(" (%.0f, %.0f)", t.Position.X(), t.Position.Y())
			}
		}
		fmt.Println()
	}
	settle("stacked")

	entity.Get[transform.Transform2d](g.World(), crates[2]).Position = mgl32.Vec2{60, 20}
	settle("the top one moved")

	check(g.RemoveEntity(crates[0]))
	settle("the bottom one removed")
	// Output:
	// stacked: (20, 5) (20, 15) (20, 25)
	// the top one moved: (20, 5) (20, 15) (60, 5)
	// the bottom one removed: (20, 5) (60, 5)
}
