package ecs

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// link places an entity in the hierarchy, by record indexes. Siblings are in
// the order of attachment; the first one's prev is the last.
type link struct{ parent, first, next, prev uint32 }

func (w *World) link(index uint32) link { return linkIn(w.links, index) }

func linkIn(links []link, index uint32) link {
	if int(index) < len(links) {
		return links[index]
	}
	return link{}
}

// ParentOf returns the record index of an entity's parent, or zero.
func (w *World) ParentOf(index uint32) uint32 { return w.link(index).parent }

// Parent returns an entity's parent, or zero. It is written to be inlined.
func (w *World) Parent(id ID) ID {
	if i := uint32(id); int(i) < min(len(w.links), len(w.records)) && w.records[i].gen == uint32(id>>32) {
		if i = w.links[i].parent; i != 0 {
			return ID(w.records[i].gen)<<32 | ID(i)
		}
	}
	return 0
}

// FirstChild returns the record index of an entity's first child, or zero.
func (w *World) FirstChild(index uint32) uint32 { return w.link(index).first }

// NextSibling returns the record index of the child after this one, or zero.
func (w *World) NextSibling(index uint32) uint32 { return w.link(index).next }

// NextInTree returns the entity that follows index in a walk of root's tree, parents first, or zero.
func (w *World) NextInTree(index, root uint32) uint32 {
	if child := w.FirstChild(index); child != 0 {
		return child
	}
	for ; index != root; index = w.links[index].parent {
		if next := w.links[index].next; next != 0 {
			return next
		}
	}
	return 0
}

// AppendTree appends a living entity and its descendants, parents first.
func (w *World) AppendTree(ids []ID, root ID) []ID {
	for i := entity.IndexOf(root); i != 0; i = w.NextInTree(i, entity.IndexOf(root)) {
		ids = append(ids, w.IDAt(i))
	}
	return ids
}

// appendChildrenFirst appends a living entity and its descendants, each after its children.
func (w *World) appendChildrenFirst(ids []ID, root ID) []ID {
	for i := entity.IndexOf(root); ; {
		for w.FirstChild(i) != 0 {
			i = w.links[i].first
		}
		for {
			ids = append(ids, w.IDAt(i))
			if i == entity.IndexOf(root) {
				return ids
			}
			if next := w.links[i].next; next != 0 {
				i = next
				break
			}
			i = w.links[i].parent
		}
	}
}

// CheckSetParent returns the error that SetParent would.
func (w *World) CheckSetParent(child, parent ID) error {
	if !w.editable(child) {
		return w.whyNot(child)
	}
	if parent == 0 {
		return nil
	}
	if !w.adoptive(parent) {
		return w.Errorf(child, "%w", deadParent(parent))
	}
	if w.contains(entity.IndexOf(child), entity.IndexOf(parent)) {
		return w.Errorf(child, "%w: it cannot be a child of %s", ErrCycle, w.Describe(parent))
	}
	return nil
}

// SetParent makes child the last child of parent, or a root if parent is zero.
func (w *World) SetParent(child, parent ID) error {
	if err := w.CheckSetParent(child, parent); err != nil {
		return err
	}
	if w.ParentOf(entity.IndexOf(child)) == entity.IndexOf(parent) {
		return nil
	}
	if parent != 0 {
		w.join(parent)
	}
	w.join(child)
	w.detach(entity.IndexOf(child))
	w.attach(entity.IndexOf(child), entity.IndexOf(parent))
	if loc := w.rowOf(child); w.PageAt(loc).Linked() { // otherwise it is marked on arrival
		w.markRow(w.PageAt(loc), loc&rowMask, DirtyStructure)
	}
	w.Flush()
	return nil
}

func (w *World) adoptive(parent ID) bool {
	return w.Alive(parent) && !slices.Contains(w.leaving, parent)
}

func deadParent(parent ID) error { return fmt.Errorf("parent %v: %w", parent, ErrDead) }

// contains reports whether index is in root's tree. It climbs from one while it
// walks the other, so a long chain is quick to build from either end.
func (w *World) contains(root, index uint32) bool {
	for walked := root; index != 0 && walked != 0; walked = w.NextInTree(walked, root) {
		if index == root {
			return true
		}
		index = w.ParentOf(index)
	}
	return false
}

// join moves an entity to a linked table. It stays in one for life.
func (w *World) join(id ID) {
	if t := w.tableOf(id); !t.linked {
		w.retable(id, w.with(t, w.linked))
	}
}

// attach makes an entity with no parent the last child of one, unless that is zero.
func (w *World) attach(child, parent uint32) {
	grow.To(&w.links, int(max(child, parent)))
	if parent == 0 {
		return
	}
	c, p := &w.links[child], &w.links[parent]
	c.parent = parent
	if p.first == 0 {
		p.first, c.prev = child, child
		return
	}
	first := &w.links[p.first]
	c.prev = first.prev
	w.links[first.prev].next, first.prev = child, child
}

func (w *World) detach(child uint32) {
	c := w.link(child)
	if c.parent == 0 {
		return
	}
	p := &w.links[c.parent]
	if c.next != 0 {
		w.links[c.next].prev = c.prev
	} else {
		w.links[p.first].prev = c.prev
	}
	if p.first == child {
		p.first = c.next
	} else {
		w.links[c.prev].next = c.next
	}
	w.links[child] = link{first: c.first}
}
