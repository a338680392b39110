// Package world makes the storage behind an entity.World. It stands apart because
// store cannot import the types of package entity, and no program needs a world without a game.
package world

import (
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// New returns an empty world, whose handlers are those of a hub that no other world uses.
func New(hub *dispatch.Hub, seed uint64) *ecs.World {
	removed := dispatch.TopicOf[entity.Removed](hub)
	return ecs.New(hub, seed, ecs.Vocabulary{
		Bundle:   reflect.TypeFor[entity.Bundle](),
		Private:  reflect.TypeFor[entity.Private](),
		Name:     reflect.TypeFor[entity.Name](),
		ChildOf:  reflect.TypeFor[entity.ChildOf](),
		ID:       reflect.TypeFor[entity.ID](),
		Audience: removed.Audience(),
		Announce: func(id ecs.ID) { removed.Publish(entity.Removed{ID: entity.ID(id)}, nil) },
	})
}
