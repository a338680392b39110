package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// ChangeQueue defers scene changes and entity transfers until no tick or handler is in progress.
//
// The caller gets its error at once, so a request is checked against the state that the earlier requests
// will produce, which futureStack and entities describe. request.go checks requests,
// this file decides when they are applied, and apply.go applies them.
type ChangeQueue struct {
	runtime     *Runtime
	futureStack SceneStack     // Runtime.Stack as it will be once all requests are applied
	entities    futureEntities // the owners and scenes that entities will have by then

	requests       []checkedRequest // applied ones stay until the whole queue is done, so that indexes into it stay valid
	started        int              // how many requests have been applied or are being applied
	appliedToStack int              // how many requests Runtime.Stack reflects; it lags behind started while a scene spawns its entities
	endOfChanges   int              // one more than the index of the last request that is not a transfer, or 0
	draining       bool             // requests are being applied, so a new one only joins the queue

	sceneBuffer []*Scene // for the scenes to pause or resume
}

// submit queues a request, and applies it now if nothing is in progress.
func (q *ChangeQueue) submit(r checkedRequest) error {
	q.requests = append(q.requests, r)
	if !q.canApply() {
		q.runtime.Dispatcher.RequestFlush() // the world calls Drain after each flush, in which it applies its own deferred changes
		return nil
	}
	// The caller is here to take this request's error, so the error need not stop the game.
	q.draining = true
	if err := q.applyNext(); err != nil {
		q.reset()
		return err
	}
	q.applyRest()
	return q.runtime.Dispatcher.Err()
}

func (q *ChangeQueue) canApply() bool {
	return !q.runtime.InTick && !q.draining && q.runtime.World.Idle()
}

// Drain applies the waiting requests, unless a tick or a handler is in progress.
// It is called after each flush of the world, and by the game loop at the end of each tick.
func (q *ChangeQueue) Drain() {
	if !q.canApply() {
		return
	}
	if scenes := &q.runtime.Scenes; len(scenes.failed) > 0 {
		scenes.finishFailedAdds()
	}
	if len(q.requests) > 0 {
		q.applyRest()
	}
}

// applyRest applies the remaining requests, and those that their events' handlers add. No caller is
// there to take an error, so an error fails the game, and a failed game drops the remaining requests.
func (q *ChangeQueue) applyRest() {
	d := q.runtime.Dispatcher
	q.draining = true
	// A round applies the requests that were waiting when it began, so round is the length of the chain of requests that caused one another.
	for round := 0; q.started < len(q.requests) && d.Err() == nil; round++ {
		if r := q.requests[q.started]; round == dispatch.MaxDepth {
			d.Fail(InScene(cmp.Or(r.From, r.To), fmt.Errorf("%w: scene changes keep asking for more", dispatch.ErrEndless)))
		}
		for end := len(q.requests); q.started < end && d.Err() == nil; {
			if err := q.applyNext(); err != nil {
				d.Fail(err)
			}
		}
	}
	q.reset()
}

// reset empties the queue, dropping any requests that have not been applied.
func (q *ChangeQueue) reset() {
	q.rollBackTo(queueCheckpoint{})
	q.started, q.appliedToStack, q.draining = 0, 0, false
}

// queueCheckpoint is a point to which a queue can be rolled back. It holds
// the number of requests, the queue's endOfChanges, and a checkpoint of each undoMap in futureEntities.
type queueCheckpoint struct{ requests, endOfChanges, clears, transfers, presence int }

func (q *ChangeQueue) checkpoint() queueCheckpoint {
	e := &q.entities
	return queueCheckpoint{len(q.requests), q.endOfChanges, e.clears.checkpoint(), e.transfers.checkpoint(), e.presence.checkpoint()}
}

// rollBackTo forgets the requests made since a checkpoint. It does not undo any that have been applied.
func (q *ChangeQueue) rollBackTo(to queueCheckpoint) {
	if q.endOfChanges > max(to.requests, q.appliedToStack) { // futureStack has a change that will now never be made, so rebuild it
		q.futureStack.set(q.runtime.Stack.Entries())
		for i := q.appliedToStack; i < to.requests; i++ {
			q.requests[i].applyToStack(&q.futureStack)
		}
	}
	q.requests, q.endOfChanges = slices.Delete(q.requests, to.requests, len(q.requests)), to.endOfChanges
	q.entities.clears.rollBackTo(to.clears)
	q.entities.transfers.rollBackTo(to.transfers)
	q.entities.presence.rollBackTo(to.presence)
}
