// Package hierarchy holds the parent and child links between entities.
//
// Entities are referred to by record index, which is the low half of an ID (entity.IndexOf). [Links] keeps four
// such indexes for each entity, in one flat array, so a snapshot is one copy and no walk needs recursion or a stack.
// Index 0 means none. Children stay in the order of their attachment.
//
// Only living entities are linked, and there are no cycles. The caller keeps both rules: it
// detaches an entity before killing it, and asks [Links.Contains] before attaching one.
package hierarchy

import (
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
)

// node is one entity's place in the hierarchy. Siblings form a doubly linked
// list in which the first one's prev is the last, so appending takes constant time.
type node struct{ parent, firstChild, next, prev uint32 }

// Links is the hierarchy of one world.
type Links struct {
	entities *entityindex.Index
	nodes    []node // by record index; an entity past the end has no links
	edits    uint64
}

// New returns a hierarchy in which every entity is a root with no children.
func New(entities *entityindex.Index) Links { return Links{entities: entities} }

// CopyFrom replaces the links with a copy of the other's, reusing memory.
func (h *Links) CopyFrom(other *Links) { h.nodes = append(h.nodes[:0], other.nodes...) }

// Edits counts the calls that have attached or detached an entity. It is not game state.
func (h *Links) Edits() uint64 { return h.edits }

func (h *Links) node(index uint32) node {
	if int(index) < len(h.nodes) {
		return h.nodes[index]
	}
	return node{}
}

// Parent returns an entity's parent, or zero if the entity is dead or a root. It is written to be inlined.
func (h *Links) Parent(id entity.ID) entity.ID {
	if i := uint32(id); uint(i) < uint(len(h.nodes)) && h.entities.IDAt(i) == id {
		return h.entities.IDAt(h.nodes[i].parent)
	}
	return 0
}

// ParentOf returns the record index of an entity's parent, or zero.
func (h *Links) ParentOf(index uint32) uint32 { return h.node(index).parent }

// FirstChild returns the record index of an entity's first child, or zero.
func (h *Links) FirstChild(index uint32) uint32 { return h.node(index).firstChild }

// NextSibling returns the record index of the next child of the same parent, or zero.
func (h *Links) NextSibling(index uint32) uint32 { return h.node(index).next }

// NextInTree returns the entity after index in a pre-order walk of root's tree, or zero at the end.
func (h *Links) NextInTree(index, root uint32) uint32 {
	if child := h.FirstChild(index); child != 0 {
		return child
	}
	for ; index != root; index = h.nodes[index].parent {
		if next := h.nodes[index].next; next != 0 {
			return next
		}
	}
	return 0
}

// AppendTree appends a living entity and its descendants in pre-order: each before its children.
func (h *Links) AppendTree(ids []entity.ID, root entity.ID) []entity.ID {
	for i := entity.IndexOf(root); i != 0; i = h.NextInTree(i, entity.IndexOf(root)) {
		ids = append(ids, h.entities.IDAt(i))
	}
	return ids
}

// AppendPostOrder appends a living entity and its descendants, each after its children.
func (h *Links) AppendPostOrder(ids []entity.ID, root entity.ID) []entity.ID {
	for i := h.firstLeaf(entity.IndexOf(root)); i != entity.IndexOf(root); {
		ids = append(ids, h.entities.IDAt(i))
		if n := h.nodes[i]; n.next != 0 {
			i = h.firstLeaf(n.next)
		} else {
			i = n.parent
		}
	}
	return append(ids, root)
}

func (h *Links) firstLeaf(index uint32) uint32 {
	for h.FirstChild(index) != 0 {
		index = h.nodes[index].firstChild
	}
	return index
}

// ChildrenOutside lists the children of a group's entities for which inGroup is false.
func (h *Links) ChildrenOutside(group []entity.ID, inGroup func(entity.ID) bool) (outside []entity.ID) {
	for _, id := range group {
		for i := h.FirstChild(entity.IndexOf(id)); i != 0; i = h.NextSibling(i) {
			if child := h.entities.IDAt(i); !inGroup(child) {
				outside = append(outside, child)
			}
		}
	}
	return outside
}

// Contains reports whether index is root or one of its descendants.
//
// It climbs from index, but for no more steps than root's tree has nodes, which it counts
// by walking that tree in step. So a long chain is quick to build from either end.
func (h *Links) Contains(root, index uint32) bool {
	for walked := root; index != 0 && walked != 0; walked = h.NextInTree(walked, root) {
		if index == root {
			return true
		}
		index = h.ParentOf(index)
	}
	return false
}

// Attach makes child, which must have no parent, the last child of parent. If parent is zero, the child stays a root.
func (h *Links) Attach(child, parent uint32) {
	grow.To(&h.nodes, int(max(child, parent)))
	if parent == 0 {
		return
	}
	h.edits++
	c, p := &h.nodes[child], &h.nodes[parent]
	c.parent = parent
	if p.firstChild == 0 {
		p.firstChild, c.prev = child, child
		return
	}
	first := &h.nodes[p.firstChild]
	c.prev = first.prev
	h.nodes[first.prev].next, first.prev = child, child
}

// Detach makes an entity a root. It keeps its own children.
func (h *Links) Detach(child uint32) {
	c := h.node(child)
	if c.parent == 0 {
		return
	}
	h.edits++
	p := &h.nodes[c.parent]
	if c.next != 0 {
		h.nodes[c.next].prev = c.prev
	} else {
		h.nodes[p.firstChild].prev = c.prev
	}
	if p.firstChild == child {
		p.firstChild = c.next
	} else {
		h.nodes[c.prev].next = c.next
	}
	h.nodes[child] = node{firstChild: c.firstChild}
}

// AllChildren yields every entity that has a parent, with siblings in their order.
// A save file holds this list, and beside it the parent of each.
func (h *Links) AllChildren(yield func(entity.ID) bool) {
	for _, parent := range h.nodes {
		for child := parent.firstChild; child != 0; child = h.nodes[child].next {
			if !yield(h.entities.IDAt(child)) {
				return
			}
		}
	}
}

// Import fills an empty hierarchy from the two lists in a save file. It checks that they
// describe a forest of living entities, and that the index of each is in linkable,
// the set of entities whose archetypes allow a parent or children.
func (h *Links) Import(children, parents []entity.ID, linkable bitset.Set) error {
	if len(children) != len(parents) {
		return binary.Corrupt("there are %d parents for %d children", len(parents), len(children))
	}
	h.nodes = make([]node, min(64*len(linkable), int(h.entities.IndexLimit())))
	valid := func(id entity.ID) bool { return h.entities.Alive(id) && linkable.Has(entity.IndexOf(id)) }
	for i, child := range children {
		if !valid(child) || !valid(parents[i]) || h.Parent(child) != 0 {
			return binary.Corrupt("entity %v cannot be a child of %v", child, parents[i])
		}
		h.Attach(entity.IndexOf(child), entity.IndexOf(parents[i]))
	}
	reached := 0 // a walk from the roots reaches every child, except those in or under a cycle
	for root, n := range h.nodes {
		if n.parent == 0 {
			for i := n.firstChild; i != 0; i = h.NextInTree(i, uint32(root)) {
				reached++
			}
		}
	}
	if reached != len(children) {
		return binary.Corrupt("%w", entity.ErrCycle)
	}
	return nil
}
