package mirror

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// binding ties an entity to its outside object.
type binding[T, O any] struct {
	id     entity.ID
	synced T // the value that the component and the object last agreed on
	object O
}

// bindingSet is a sparse set of bindings: a packed list, with an index by entity for lookup in constant time.
type bindingSet[T, O any] struct {
	dense  []binding[T, O]
	sparse []int32 // by an ID's Index, a position in dense; valid only if the binding there has that ID
}

func (s *bindingSet[T, O]) find(id entity.ID) *binding[T, O] {
	if i := id.Index(); i < len(s.sparse) {
		if at := int(s.sparse[i]); at < len(s.dense) && s.dense[at].id == id {
			return &s.dense[at]
		}
	}
	return nil
}

func (s *bindingSet[T, O]) add(b binding[T, O]) {
	grow.To(&s.sparse, b.id.Index())
	s.sparse[b.id.Index()] = int32(len(s.dense))
	s.dense = append(s.dense, b)
}

// pop removes the last binding without using the index. It is for emptying the set after a load, which
// can run hooks before Restored, and so leave bindings for an old and a new entity that have one Index.
func (s *bindingSet[T, O]) pop() binding[T, O] {
	last := len(s.dense) - 1
	b := s.dense[last]
	s.dense = slices.Delete(s.dense, last, last+1)
	return b
}

// remove takes out an entity's binding, and moves the last one into its place.
func (s *bindingSet[T, O]) remove(id entity.ID) (removed binding[T, O], found bool) {
	b := s.find(id)
	if b == nil {
		return removed, false
	}
	removed, *b = *b, s.dense[len(s.dense)-1] // from here on, b is the binding that has moved
	s.sparse[b.id.Index()] = s.sparse[id.Index()]
	s.pop()
	return removed, true
}
