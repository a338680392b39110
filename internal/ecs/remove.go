package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// RemoveEntity removes an entity and its descendants, children first.
//
// It has a fast path for an entity with no children whose removal nobody would
// notice: no OnLeave hook applies, and nothing subscribes to entity.Removed.
func (w *World) RemoveEntity(id ID) error {
	if !w.canEdit(id) {
		return w.Editable(id)
	}
	index := entity.IndexOf(id)
	loc := w.entities.Loc(index)
	if loc&deferredBit != 0 || len(w.remover.announcing) > 0 || w.remover.subscribers.Any() {
		return w.remover.remove(id)
	}
	p := w.storage.PageAt(loc)
	// The outer test is the only one that a plain entity pays for. One that is linked (is or was in a hierarchy)
	// or has a label (a given name or UUID) stays on the fast path if it has no children and no hooks.
	if a := p.archetype; a.hookCount > 0 || a.linked || w.names.HasLabel(id) {
		if a.hookCount > 0 || w.hierarchy.FirstChild(index) != 0 {
			return w.remover.remove(id)
		}
		w.remover.unlinkAndUnname(id, a)
	}
	if w.dispatcher.Depth() > 0 { // inside an event handler or a loop, where no row may move
		w.commands.deferRemoval(index)
		return nil
	}
	w.entities.Kill(index)
	w.entities.Recycle(index)
	w.storage.removeRow(p, loc&rowMask)
	return nil
}

// RemoveAll removes those of the entities that still live, with their descendants.
func (w *World) RemoveAll(ids []ID) {
	w.dispatcher.Call(nil, func() {
		for _, id := range ids {
			if w.entities.Alive(id) {
				w.remover.removeTree(id)
			}
		}
	})
}

// remover is the general path of removal. For each entity of a tree it publishes entity.Removed and runs
// the OnLeave hooks while the components can still be read. Those handlers may spawn, reparent and
// remove entities in turn, so the remover is reentrant, and both of its lists are stacks.
type remover struct {
	world       *World
	topic       *dispatch.Topic[entity.Removed]
	subscribers *dispatch.Subscribers // of the topic

	trees      []ID // the entities of each tree that is being removed, children first
	announcing []ID // the entities whose removal handlers are running
}

// reset empties the stacks, in which a handler that panicked may have left entries.
func (r *remover) reset() { r.trees, r.announcing = r.trees[:0], r.announcing[:0] }

// isAnnouncing reports whether an entity's removal handlers are running.
// The entity is still alive then, but can be neither removed again nor given a child.
func (r *remover) isAnnouncing(id ID) bool { return slices.Contains(r.announcing, id) }

func (r *remover) remove(id ID) error {
	if r.isAnnouncing(id) {
		return r.world.names.Errorf(id, "%w: it is being removed", entity.ErrDead)
	}
	// The removal runs as one handler, so that no row moves until the removal handlers of the whole tree have run.
	return r.world.dispatcher.Try(nil, func() { r.removeTree(id) })
}

// removeTree removes root and all that is under it at the time of the call, wherever handlers move those entities.
func (r *remover) removeTree(root ID) {
	w, start := r.world, len(r.trees)
	r.trees = w.hierarchy.AppendPostOrder(r.trees, root)
	for i, end := start, len(r.trees); i < end; i++ {
		switch id := r.trees[i]; {
		case !w.entities.Alive(id): // a handler has removed it already
		case r.isAnnouncing(id): // an outer call will finish removing it
			w.hierarchy.Detach(entity.IndexOf(id))
		default:
			r.announce(id)
			r.unlinkAndUnname(id, w.ArchetypeOf(id))
			w.commands.deferRemoval(entity.IndexOf(id))
		}
	}
	r.trees = r.trees[:start]
}

// announce publishes an entity's removal, and runs the OnLeave hooks of the queries that hold its row.
func (r *remover) announce(id ID) {
	w, index := r.world, entity.IndexOf(id)
	r.announcing = append(r.announcing, id)
	w.dispatcher.RequestFlush()              // so that reset runs even after a panic
	for w.hierarchy.FirstChild(index) != 0 { // handlers have attached these since the removal began
		r.removeTree(w.entities.IDAt(w.hierarchy.FirstChild(index)))
	}
	r.topic.Publish(entity.Removed{ID: id}, nil)
	for _, q := range w.hooks.queriesOf(w.storage.PageAt(w.locOf(id)).archetype) {
		q.runHooks(id, false)
	}
	r.announcing = r.announcing[:len(r.announcing)-1]
}

// unlinkAndUnname takes an entity that has no children out of the hierarchy, and drops its name and UUID.
func (r *remover) unlinkAndUnname(id ID, a *Archetype) {
	w := r.world
	if a.linked {
		w.hierarchy.Detach(entity.IndexOf(id))
		w.changes.nodeRemoved(id)
	}
	if w.names.HasLabel(id) {
		w.names.Remove(id)
	}
}

// removeExactly removes some living entities and no others. Children that are not among them become roots.
func (r *remover) removeExactly(ids []ID) {
	var removing bitset.Set
	for _, id := range ids {
		removing.Put(entity.IndexOf(id), true)
	}
	for _, child := range r.world.hierarchy.ChildrenOutside(ids, func(id ID) bool { return removing.Has(entity.IndexOf(id)) }) {
		_ = r.world.SetParent(child, 0) // it cannot fail: the child lives, and callers know that the world is writable
	}
	r.world.RemoveAll(ids)
}
