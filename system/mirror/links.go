package mirror

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// link is an entity's object, and the value that the two last agreed on.
type link[T, O any] struct {
	id     entity.ID
	last   T
	object O
}

// links is a packed list with an index by entity.
type links[T, O any] struct {
	all    []link[T, O]
	places []int32 // by an ID's Index; good only if the link there has that ID
}

func (s *links[T, O]) find(id entity.ID) *link[T, O] {
	if i := id.Index(); i < len(s.places) {
		if at := int(s.places[i]); at < len(s.all) && s.all[at].id == id {
			return &s.all[at]
		}
	}
	return nil
}

func (s *links[T, O]) add(l link[T, O]) {
	grow.To(&s.places, l.id.Index())
	s.places[l.id.Index()] = int32(len(s.all))
	s.all = append(s.all, l)
}

// pop removes the last link without using the index. A load that runs hooks before Restored can leave two links at one index.
func (s *links[T, O]) pop() link[T, O] {
	last := len(s.all) - 1
	l := s.all[last]
	s.all = slices.Delete(s.all, last, last+1)
	return l
}

func (s *links[T, O]) remove(id entity.ID) (removed link[T, O], had bool) {
	l := s.find(id)
	if l == nil {
		return removed, false
	}
	last := len(s.all) - 1
	removed, *l = *l, s.all[last]
	s.places[l.id.Index()] = s.places[id.Index()]
	s.all[last] = link[T, O]{}
	s.all = s.all[:last]
	return removed, true
}
