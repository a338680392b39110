package motion_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// parallelCount is enough entities for motion to move them in parallel. A quarter of it is not.
const parallelCount = 17_000

func TestMovingInParallelGivesTheSameResultsAsMovingSerially(t *testing.T) {
	in2d := func(x, y, z float32) any { return motion.Velocity{Linear: mgl32.Vec2{x, y}, Angular: z} }
	in3d := func(x, y, z float32) any {
		return motion.Velocity3d{Linear: mgl32.Vec3{x, y, z}, Angular: mgl32.Vec3{z, x, y}}
	}
	for name, c := range map[string]struct {
		transform any
		velocity  func(x, y, z float32) any
	}{
		"2D":       {transform.Transform2d{}, in2d},
		"3D":       {transform.Transform3d{}, in3d},
		"2D by 3D": {transform.Transform2d{}, in3d},
		"3D by 2D": {transform.Transform3d{}, in2d},
	} {
		t.Run(name, func(t *testing.T) {
			type transforms struct {
				in2d transform.Transform2d
				in3d transform.Transform3d
			}
			// simulate shares the same entities among a number of games, and returns their transforms after three ticks.
			simulate := func(games int) (all []transforms) {
				rng := rand.New(rand.NewPCG(1, 2))
				for range games {
					g, ids := game.New(), make([]entity.ID, parallelCount/games)
					err := motionScene()(g)
					for i := 0; i < len(ids) && err == nil; i++ {
						ids[i], err = g.Spawn("main", c.transform, c.velocity(rng.Float32(), rng.Float32(), rng.Float32()),
							motion.Gravity{Acceleration: mgl32.Vec2{0, -rng.Float32()}})
					}
					if err := errors.Join(err, g.Step(3)); err != nil {
						t.Fatal(err)
					}
					for _, id := range ids {
						var p transforms
						p.in2d, _ = entity.Value[transform.Transform2d](g.World(), id)
						p.in3d, _ = entity.Value[transform.Transform3d](g.World(), id)
						all = append(all, p)
					}
				}
				return all
			}
			if parallel := simulate(1); slices.Contains(parallel, transforms{}) || !slices.Equal(parallel, simulate(4)) {
				t.Error("an entity has not moved, or has moved differently from how it does in a smaller game")
			}
		})
	}
}
