package render

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// require fails the game for components that could have no effect as they stand.
// A Sprite, Shape, Text or Tilemap with no transform is an error of the frame, as is all else that only drawing reads.
func require(c *system.Context) {
	r := system.NewRequirements(c, system.In(system.React))
	system.Require[system.Lacking[Animation, SpriteSheet]](r, "an Animation needs a SpriteSheet")
	system.Require[system.Lacking[SpriteSheet, Sprite]](r, "a SpriteSheet needs a Sprite")
	system.Require[system.Lacking[Camera2d, transform.GlobalTransform]](r, "a Camera2d needs a Transform2d")
	system.Require[system.Lacking[Camera3d, transform.Transform3d]](r, "a Camera3d needs a Transform3d")
	system.Require[system.Lacking[Billboard, transform.Transform3d]](r, "a Billboard needs a Transform3d")
}
