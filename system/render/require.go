package render

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// requireCompanions fails the game if an entity has a component without another that it needs.
// A Sprite, Shape, Text or Tilemap with no transform only fails the frame, like any fault in what only drawing reads.
func requireCompanions(c *system.Context) {
	r := system.NewRequirements(c, system.In(system.React))
	system.Require[system.Lacking[Animation, SpriteSheet]](r, "an Animation needs a SpriteSheet")
	system.Require[system.Lacking[SpriteSheet, Sprite]](r, "a SpriteSheet needs a Sprite")
	system.Require[system.Lacking[Camera2d, transform.GlobalTransform]](r, "a Camera2d needs a Transform2d")
	system.Require[system.Lacking[Camera3d, transform.Transform3d]](r, "a Camera3d needs a Transform3d")
	system.Require[system.Lacking[Billboard, transform.Transform3d]](r, "a Billboard needs a Transform3d")
}
