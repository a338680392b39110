package schedule

import (
	"fmt"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// RequestTransfer is [ChangeQueue.RequestChange] for moving an entity and its descendants to another scene.
func (q *ChangeQueue) RequestTransfer(id entity.ID, from, to string) error {
	w, f := q.runtime.World, &q.forecast
	if err := q.runtime.CheckRunnable(); err != nil {
		return fmt.Errorf("transferring %s: %w", w.Names().Describe(id), err)
	}
	r, err := q.findScenes(Request{Op: transfer, From: from, To: to, entity: id})
	if err != nil {
		return err
	}
	switch err := w.Editable(id); {
	case err != nil:
		return InScene(from, err)
	case f.transfers.get(id).lastRequest == r.Request: // a repeat is dropped
		return nil
	case from == to:
		return InScene(from, w.Names().Errorf(id, "%w: it cannot be transferred to the scene that it leaves", ErrState))
	case f.willBeRemoved(id):
		return InScene(from, w.Names().Errorf(id, "%w: it is about to be removed with its scene", entity.ErrDead))
	case !f.willContain(r.from, id):
		return InScene(from, w.Names().Errorf(id, "%w", ecs.ErrNotMember))
	}
	r.subtree = w.Hierarchy().AppendTree(nil, id)
	for _, id := range r.subtree {
		f.noteTransfer(id, &r, len(q.requests))
	}
	return q.submit(r)
}

// entityForecast says what the requests waiting in a [ChangeQueue] will do to entities, so that a new transfer
// can be checked without replaying them. Where a map has no entry, the world's present state will still hold.
type entityForecast struct {
	world     *ecs.World
	emptyings undoMap[*ecs.Scene, emptying]
	transfers undoMap[entity.ID, pendingTransfer]
	presence  undoMap[sceneEntity, presence]
}

// emptying is a scene's last waiting restart or removal. Either one removes the entities that the scene owns.
type emptying struct {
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

func (f *entityForecast) willContain(s *Scene, id entity.ID) bool {
	if p := f.presence.get(sceneEntity{s, id}); p != unchanged {
		return p == arriving
	}
	return s.Entities.Contains(id)
}

// futureOwner returns the scene that will own an entity after the waiting transfers, or nil for the game.
func (f *entityForecast) futureOwner(id entity.ID) *ecs.Scene {
	if owner := f.transfers.get(id).owner; owner != nil {
		return owner
	}
	return f.world.Scenes().Owner(id)
}

// willBeRemoved reports whether an entity's future owner is restarted or removed after the entity becomes its own.
func (f *entityForecast) willBeRemoved(id entity.ID) bool {
	return f.emptyings.get(f.futureOwner(id)).end > f.transfers.get(id).ownerFrom
}

// noteTransfer records the effect on one entity of its subtree of the transfer at an index of the queue.
// A descendant that is not in the source scene stays where it is.
func (f *entityForecast) noteTransfer(id entity.ID, r *checkedRequest, index int) {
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
