package schedule

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Op is the operation that a [Request] asks for.
type Op uint8

// The operations, with the fields of a Request that each uses. The methods of scene.Stage document them.
const (
	Activate   Op = iota // To
	Push                 // To
	Pop                  // none
	Deactivate           // From
	Restart              // From
	Remove               // From
	Switch               // From and To
	transfer             // From, To and entity; see ChangeQueue.RequestTransfer
)

// Request is a scene change or a transfer as the caller gave it, with scenes by name.
type Request struct {
	Op       Op
	From, To string
	entity   entity.ID
}

// checkedRequest is a request that will be valid once those before it in the [ChangeQueue] have been applied.
type checkedRequest struct {
	Request
	from, to *Scene      // nil where the operation has none; for Pop, from is the pushed scene
	subtree  []entity.ID // for a transfer: the entity, and its descendants at the time of the request
	then     func()      // if not nil, it runs once the change has been applied and its events published
}

// RequestChange checks a scene change against the state that the waiting requests will produce, and queues it.
// Outside ticks and handlers, it applies the change before it returns. Unless then is nil, it is called straight after the change.
func (q *ChangeQueue) RequestChange(request Request, then func()) error {
	if err := q.runtime.CheckChangesAllowed(); err != nil {
		return fmt.Errorf("changing scenes: %w", err)
	}
	// A repeat of the last waiting scene change is dropped, so that two handlers may ask for the same one.
	isRepeat := q.endOfChanges > q.started && q.requests[q.endOfChanges-1].Request == request
	// The dispatcher is muted, and delivers no events, while a load reruns a scene's Populate or a system's Setup.
	// The save already reflects the scene changes that those functions request.
	if isRepeat || q.runtime.Dispatcher.Muted() {
		return nil
	}
	r, err := q.findScenes(request)
	r.then = then
	if r.Op == Pop {
		r.from = q.futureStack.lastPushed.scene
	}
	switch {
	case err != nil:
		return err
	case r.from != nil && r.from.half != nil || r.to != nil && r.to.half != nil:
		return InScene(cmp.Or(r.From, r.To), fmt.Errorf("%w: a scene's local half starts and stops only with the scene", ErrState))
	case r.Op == Pop && r.from == nil:
		return fmt.Errorf("%w: no scene is pushed, so none can be popped", ErrState)
	case (r.Op == Deactivate || r.Op == Switch) && q.futureStack.Status(r.from) == Inactive:
		return InScene(r.From, fmt.Errorf("%w: it is not active", ErrState))
	case r.to != nil && q.futureStack.Status(r.to) != Inactive:
		return InScene(r.To, fmt.Errorf("%w: it is active already", ErrState))
	case r.to != nil:
		if err := r.to.order.sort(); err != nil {
			return InScene(r.To, err)
		}
	}
	r.applyToStack(&q.futureStack)
	if r.Op == Restart || r.Op == Remove {
		q.entities.clears.set(r.from.Entities, pendingClear{end: len(q.requests) + 1, removed: r.Op == Remove})
	}
	q.endOfChanges = len(q.requests) + 1
	return q.submit(r)
}

// RequestTransfer is [ChangeQueue.RequestChange] for moving an entity and its descendants to another scene.
func (q *ChangeQueue) RequestTransfer(id entity.ID, from, to string) error {
	w, future := q.runtime.World, &q.entities
	if err := q.runtime.CheckChangesAllowed(); err != nil {
		return fmt.Errorf("transferring %s: %w", w.Names().Describe(id), err)
	}
	r, err := q.findScenes(Request{Op: transfer, From: from, To: to, entity: id})
	if err != nil {
		return err
	}
	switch err := w.Editable(id); {
	case err != nil:
		return InScene(from, err)
	case future.transfers.get(id).lastRequest == r.Request: // a repeat is dropped
		return nil
	case from == to:
		return InScene(from, w.Names().Errorf(id, "%w: it cannot be transferred to the scene that it leaves", ErrState))
	case future.willBeRemoved(id):
		return InScene(from, w.Names().Errorf(id, "%w: it is about to be removed with its scene", entity.ErrDead))
	case !future.willContain(r.from, id):
		return InScene(from, w.Names().Errorf(id, "%w", ecs.ErrNotMember))
	}
	r.subtree = w.Hierarchy().AppendTree(nil, id)
	for _, id := range r.subtree {
		future.noteTransfer(id, &r, len(q.requests))
	}
	return q.submit(r)
}

// findScenes looks up the scenes that a request names.
func (q *ChangeQueue) findScenes(request Request) (r checkedRequest, err error) {
	r.Request = request
	if r.Op != Activate && r.Op != Push && r.Op != Pop {
		if r.from, err = q.findScene(r.From); err != nil {
			return r, err
		}
	}
	if r.Op == Activate || r.Op == Push || r.Op == Switch || r.Op == transfer {
		r.to, err = q.findScene(r.To)
	}
	return r, err
}

// findScene looks up a scene, and fails if a waiting request will remove it.
func (q *ChangeQueue) findScene(name string) (*Scene, error) {
	s, err := q.runtime.Scenes.Find(name)
	if err == nil && q.entities.clears.get(s.Entities).removed {
		return nil, fmt.Errorf("%w %q: it is about to be removed", ecs.ErrNoScene, name)
	}
	return s, err
}

// applyToStack makes the request's change to a stack: to ChangeQueue.futureStack
// when the request is queued, and to Runtime.Stack when it is applied.
func (r *checkedRequest) applyToStack(stack *SceneStack) {
	switch r.Op {
	case Activate, Push:
		stack.add(r.to, r.Op == Push)
	case Pop, Deactivate, Remove, Switch:
		if stack.Status(r.from) != Inactive { // an inactive scene can be removed
			stack.replace(r.from, r.to)
		}
	}
}
