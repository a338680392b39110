package factories

import (
	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/transform"
)

// Spatial2dBundle places an entity in a 2D world. Its zero value is at the origin, on layer 0.
type Spatial2dBundle struct {
	entity.Bundle
	Transform transform.Transform2d
	Layer     transform.DrawLayer
}

// Spatial3dBundle places an entity in a 3D world. Its zero value is at the origin, on layer 0.
type Spatial3dBundle struct {
	entity.Bundle
	Transform transform.Transform3d
	Layer     transform.DrawLayer
}

// Sprite2dBundle is a picture in a 2D world.
type Sprite2dBundle struct {
	entity.Bundle
	Transform transform.Transform2d
	Layer     transform.DrawLayer
	Sprite    renderdata.Sprite
}

// SpriteSheet2dBundle is one frame of a picture in a 2D world. With no clips in its Animation, it stays on Sheet's Frame.
type SpriteSheet2dBundle struct {
	entity.Bundle
	Transform transform.Transform2d
	Layer     transform.DrawLayer
	Sprite    renderdata.Sprite
	Sheet     renderdata.SpriteSheet
	Animation renderdata.Animation
}

// Sprite3dBundle is a picture in a 3D world, in the entity's XY plane.
type Sprite3dBundle struct {
	entity.Bundle
	Transform transform.Transform3d
	Layer     transform.DrawLayer
	Sprite    renderdata.Sprite
}

// SpriteSheet3dBundle is [SpriteSheet2dBundle] for a 3D world.
type SpriteSheet3dBundle struct {
	entity.Bundle
	Transform transform.Transform3d
	Layer     transform.DrawLayer
	Sprite    renderdata.Sprite
	Sheet     renderdata.SpriteSheet
	Animation renderdata.Animation
}
