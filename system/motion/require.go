package motion

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// These cache types match the entities that motion could do nothing with.
type (
	velocityAlone[V any] struct {
		_ []V
		_ []transform.GlobalTransform `cache:"without"`
		_ []External                  `cache:"without"`
	}
	gravityAlone struct {
		_ []Gravity
		_ []Velocity   `cache:"without"`
		_ []Velocity3d `cache:"without"`
		_ []External   `cache:"without"`
	}
)

func require(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[velocityAlone[Velocity]](r, "a Velocity needs a Transform2d or a Transform3d")
	system.Require[velocityAlone[Velocity3d]](r, "a Velocity3d needs a Transform2d or a Transform3d")
	system.Require[gravityAlone](r, "Gravity needs a Velocity or a Velocity3d")
	system.Require[system.Lacking[MoveTo, transform.Transform2d]](r, "a MoveTo needs a Transform2d; for a Transform3d, use MoveTo3d")
	system.Require[system.Lacking[TurnTo, transform.Transform2d]](r, "a TurnTo needs a Transform2d; for a Transform3d, use TurnTo3d")
	system.Require[system.Lacking[ScaleTo, transform.Transform2d]](r, "a ScaleTo needs a Transform2d; for a Transform3d, use ScaleTo3d")
	system.Require[system.Lacking[MoveTo3d, transform.Transform3d]](r, "a MoveTo3d needs a Transform3d; for a Transform2d, use MoveTo")
	system.Require[system.Lacking[TurnTo3d, transform.Transform3d]](r, "a TurnTo3d needs a Transform3d; for a Transform2d, use TurnTo")
	system.Require[system.Lacking[ScaleTo3d, transform.Transform3d]](r, "a ScaleTo3d needs a Transform3d; for a Transform2d, use ScaleTo")
}
