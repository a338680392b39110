package collision

import (
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// bodyWith is the cache type of the bodies that have a C.
type bodyWith[C any] struct {
	_ []Body
	_ []C
}

// requireComponents fails the game for an entity that has one of this package's components without the others that it needs.
func requireComponents(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[system.Lacking[Body, transform.Transform2d]](r, "a Body needs a Transform2d")
	system.Require[bodyWith[renderdata.Tilemap]](r, "a Body needs a Collider with a shape, and cannot be a Tilemap")
	system.Require[system.Lacking[Body, Collider]](r, "a Body needs a Collider")
	system.Require[system.Lacking[Body, motion.Velocity]](r, "a Body needs a motion.Velocity")
	system.Require[bodyWith[motion.Velocity3d]](r, "a Body needs a motion.Velocity alone, and would ignore its Velocity3d")
	system.Require[system.Lacking[Collider, transform.GlobalTransform]](r, "a Collider needs a Transform2d or a Transform3d")
	system.Require[system.Lacking[Collider3d, transform.GlobalTransform]](r, "a Collider3d needs a Transform2d or a Transform3d")
}
