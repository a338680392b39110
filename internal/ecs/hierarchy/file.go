package hierarchy

import (
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Len is one more than the highest record index for which links are stored.
func (h *Links) Len() int { return len(h.nodes) }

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
// describe a forest of living entities, and that each of those is in the set linkable.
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
