package render

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// roster is a set of the entities on which listed nodes depend, so that a frame looks at each once.
type roster struct {
	indexes []uint32 // of those with uses, and until prune of some without
	seats   []seat   // by index
	stale   bool     // some have none
}

type seat struct {
	id    entity.ID
	uses  int32
	taken bool // it is among the indexes
}

// add counts a use of an entity, unless that is none, and returns its index.
func (r *roster) add(id entity.ID) uint32 {
	if id == 0 {
		return 0
	}
	grow.To(&r.seats, id.Index())
	s := &r.seats[id.Index()]
	if !s.taken {
		r.indexes = append(r.indexes, uint32(id.Index()))
	}
	*s = seat{id, s.uses + 1, true}
	return uint32(id.Index())
}

func (r *roster) drop(index uint32) {
	if index != 0 {
		r.seats[index].uses--
		r.stale = r.stale || r.seats[index].uses == 0
	}
}

// prune forgets those that have no use.
func (r *roster) prune() {
	if !r.stale {
		return
	}
	kept := r.indexes[:0]
	for _, i := range r.indexes {
		if s := &r.seats[i]; s.uses > 0 {
			kept = append(kept, i)
		} else {
			s.taken = false
		}
	}
	r.indexes, r.stale = kept, false
}

func (r *roster) clear() {
	clear(r.seats)
	r.indexes = r.indexes[:0]
}
