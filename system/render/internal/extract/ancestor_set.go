package extract

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// AncestorSet links each active node to at most one entity that it depends on, such as its
// [Info.StyleAncestor], and keeps the distinct entities in a reference-counted sparse set. A stage can then
// evaluate each of them once a frame, and look the result up by entity index for each node. The zero value is empty.
//
// A node is the renderer's copy of one entity, and its slot is its index in the [Store]. The active nodes are those near the view.
type AncestorSet struct {
	// IDs has the entities to which some node is linked, in no particular order.
	IDs []entity.ID

	indexBySlot []uint32      // the entity index to which each node is linked, or 0
	byIndex     []sparseEntry // by entity index
}

type sparseEntry struct {
	refs     int32 // the number of nodes linked to the entity
	position int32 // the entity's index in IDs, while refs is above 0
}

// Link links a node that is not linked yet to an entity, or for the zero ID to none.
func (a *AncestorSet) Link(slot uint32, id entity.ID) {
	grow.To(&a.indexBySlot, int(slot))
	if a.indexBySlot[slot] = uint32(id.Index()); id == 0 {
		return
	}
	grow.To(&a.byIndex, id.Index())
	e := &a.byIndex[id.Index()]
	if e.refs++; e.refs == 1 {
		e.position, a.IDs = int32(len(a.IDs)), append(a.IDs, 0)
	}
	a.IDs[e.position] = id // it may replace a dead entity with the same index
}

// Unlink undoes Link.
func (a *AncestorSet) Unlink(slot uint32) {
	index := a.indexBySlot[slot]
	if index == 0 {
		return
	}
	e := &a.byIndex[index]
	if e.refs--; e.refs == 0 {
		last := a.IDs[len(a.IDs)-1]
		a.IDs[e.position], a.byIndex[last.Index()].position = last, e.position
		a.IDs = a.IDs[:len(a.IDs)-1]
	}
}

// IndexOf returns the index of the entity to which a node is linked, or 0 if that is none.
func (a *AncestorSet) IndexOf(slot uint32) uint32 { return a.indexBySlot[slot] }

// IndexLimit returns a number above the index of every entity in the set.
func (a *AncestorSet) IndexLimit() int { return len(a.byIndex) }

// Clear unlinks every node.
func (a *AncestorSet) Clear() { a.IDs, a.byIndex = a.IDs[:0], a.byIndex[:0] }
