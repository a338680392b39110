package schedule

import (
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// futureEntities says what the requests waiting in a [ChangeQueue] will do to entities, so that a new transfer of
// an entity to another scene can be checked without replaying them. Where a map has no entry, the world's present state will still hold.
//
// An entity has one owner, which is a scene or the game, and is removed with its owner. It can also be in other scenes.
type futureEntities struct {
	world     *ecs.World
	clears    undoMap[*ecs.Scene, pendingClear]
	transfers undoMap[entity.ID, pendingTransfer]
	presence  undoMap[sceneEntity, presence]
}

// pendingClear is a scene's last waiting restart or removal. Either one removes the entities that the scene owns.
type pendingClear struct {
	end     int // one more than the request's index in the queue; 0 if there is none
	removed bool
}

// pendingTransfer is what the waiting transfers will do to one entity.
type pendingTransfer struct {
	lastRequest Request    // the last transfer that moves the entity
	owner       *ecs.Scene // its last new owner; nil if the owner does not change
	ownerFrom   int        // the index in the queue of the request that gives it that owner
}

type sceneEntity struct {
	scene *Scene
	id    entity.ID
}

// presence is what the waiting transfers will do to an entity's membership of one scene.
type presence uint8

const (
	unchanged presence = iota
	leaving
	arriving
)

// willContain reports whether an entity will be in a scene after the waiting transfers.
func (f *futureEntities) willContain(s *Scene, id entity.ID) bool {
	if change := f.presence.get(sceneEntity{s, id}); change != unchanged {
		return change == arriving
	}
	return s.Entities.Contains(id)
}

// futureOwner returns the scene that will own an entity after the waiting transfers, or nil for the game.
func (f *futureEntities) futureOwner(id entity.ID) *ecs.Scene {
	if owner := f.transfers.get(id).owner; owner != nil {
		return owner
	}
	return f.world.Scenes().Owner(id)
}

// willBeRemoved reports whether an entity's future owner will be restarted or removed at a time when it owns the entity.
func (f *futureEntities) willBeRemoved(id entity.ID) bool {
	return f.clears.get(f.futureOwner(id)).end > f.transfers.get(id).ownerFrom
}

// noteTransfer records what a transfer, which has the given index in the queue, will do to one entity of its subtree.
// A descendant that is not in the source scene stays where it is.
func (f *futureEntities) noteTransfer(id entity.ID, r *checkedRequest, index int) {
	if !f.willContain(r.from, id) || f.willBeRemoved(id) {
		return
	}
	t := f.transfers.get(id)
	if f.futureOwner(id) == r.from.Entities {
		t.owner, t.ownerFrom = r.to.Entities, index
	}
	t.lastRequest = r.Request // for a descendant it names the ancestor, so no request for the descendant repeats it
	f.transfers.set(id, t)
	f.presence.set(sceneEntity{r.from, id}, leaving)
	f.presence.set(sceneEntity{r.to, id}, arriving)
}
