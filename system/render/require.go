package render

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// lacking is the cache type of the entities that have a C and no Needed.
type lacking[C, Needed any] struct {
	_ []C
	_ []Needed `cache:"without"`
}

// require fails the game for components that could have no effect as they stand.
// A Sprite, Shape, Text or Tilemap with no transform is an error of the frame, as is all else that only drawing reads.
func require(c *system.Context) {
	r := system.NewRequirements(c, system.In(system.React))
	system.Require[lacking[Animation, SpriteSheet]](r, "an Animation needs a SpriteSheet")
	system.Require[lacking[SpriteSheet, Sprite]](r, "a SpriteSheet needs a Sprite")
	system.Require[lacking[Camera2d, transform.GlobalTransform]](r, "a Camera2d needs a Transform2d")
	system.Require[lacking[Camera3d, transform.Transform3d]](r, "a Camera3d needs a Transform3d")
	system.Require[lacking[Billboard, transform.Transform3d]](r, "a Billboard needs a Transform3d")
}
