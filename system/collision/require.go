package collision

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// These cache types match entities by two components.
type (
	lacking[Has, Lacks any] struct {
		_ []Has
		_ []Lacks `cache:"without"`
	}
	bodyWith[C any] struct {
		_ []Body
		_ []C
	}
)

func require(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[lacking[Body, transform.Transform2d]](r, "a Body needs a Transform2d")
	system.Require[bodyWith[render.Tilemap]](r, "a Body needs a Collider with a shape, and cannot be a Tilemap")
	system.Require[lacking[Body, Collider]](r, "a Body needs a Collider")
	system.Require[lacking[Body, motion.Velocity]](r, "a Body needs a motion.Velocity")
	system.Require[bodyWith[motion.Velocity3d]](r, "a Body needs a motion.Velocity alone, and would ignore its Velocity3d")
	system.Require[lacking[Collider, transform.GlobalTransform]](r, "a Collider needs a Transform2d or a Transform3d")
	system.Require[lacking[Collider3d, transform.GlobalTransform]](r, "a Collider3d needs a Transform2d or a Transform3d")
}
