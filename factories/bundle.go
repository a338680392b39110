package factories

import (
	"github.com/diorama/diorama/entity"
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
