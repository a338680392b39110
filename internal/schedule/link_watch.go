package schedule

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs"
)

// watch runs the OnEnter and OnLeave hooks of an observer's query. The query's own hooks would run in the middle of
// the simulation's tick, again in each rollback, and not for a restore. A watch instead compares the query with
// the entities that it has reported, at each [Link.SyncEntities].
type watch struct {
	observer         *System
	query            *ecs.Query
	onEnter, onLeave []func(ecs.ID)

	entered []entityRef // those for which OnEnter has run, and not yet OnLeave
	byIndex []ecs.ID    // the same, by ID.Index
	due     []ecs.ID    // a buffer
}

// OnEnter implements [QueryHooks]. It calls f at once for the entities that earlier hooks have met.
func (w *watch) OnEnter(f func(ecs.ID)) {
	w.onEnter = append(w.onEnter, f)
	for _, e := range w.entered {
		w.observer.RunLocally(func() { f(e.id) })
	}
}

// OnLeave implements [QueryHooks].
func (w *watch) OnLeave(f func(ecs.ID)) { w.onLeave = append(w.onLeave, f) }

func (w *watch) isClosed() bool {
	return !slices.Contains(w.observer.queries, w.query) || w.observer.closed
}

func (w *watch) simulationRestored() {
	for i := range w.entered {
		w.entered[i].checkAfterRestore(w.observer.Runtime().World)
	}
}

// runOnLeave reports the entities that have left the query, or whose spawn has been undone.
func (w *watch) runOnLeave() {
	w.leave(func(e entityRef) bool { return e.undone || !w.query.Has(e.id) })
}

func (w *watch) leaveAll() { w.leave(func(entityRef) bool { return true }) }

func (w *watch) leave(hasLeft func(entityRef) bool) {
	w.entered = slices.DeleteFunc(w.entered, func(e entityRef) bool {
		if !hasLeft(e) {
			return false
		}
		w.byIndex[e.id.Index()], w.due = 0, append(w.due, e.id)
		return true
	})
	w.run(w.onLeave)
}

// runOnEnter reports the entities that are new to the query. It must follow runOnLeave.
func (w *watch) runOnEnter() {
	if w.query.Len() == len(w.entered) {
		return
	}
	w.query.EachID(func(id ecs.ID) {
		if grow.To(&w.byIndex, id.Index()); w.byIndex[id.Index()] != id {
			w.byIndex[id.Index()], w.due = id, append(w.due, id)
			w.entered = append(w.entered, refTo(w.observer.Runtime().World, id))
		}
	})
	w.run(w.onEnter)
}

// run calls some hooks for each entity that is due.
func (w *watch) run(hooks []func(ecs.ID)) {
	for _, id := range w.due {
		for _, f := range hooks {
			w.observer.RunLocally(func() { f(id) })
		}
	}
	w.due = w.due[:0]
}
